from .self_check import check_sheet as check_sheet
from .settings import use_fairlearnbook as use_fairlearnbook
