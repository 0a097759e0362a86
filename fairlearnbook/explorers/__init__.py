"""The book's live pictures. Each function returns an explorer that owns its own state."""

from ._angles import angles
from ._bands import bands
from ._criteria import criteria
from ._decisions import decisions
from ._extremes import extremes
from ._features import features
from ._functions import functions
from ._gaussian_process import gaussian_process
from ._inner_product import inner_product
from ._laplace import laplace
from ._left_out import left_out
from ._own_data import own_data
from ._paths import paths
from ._peers import peers
from ._probe import probe
from ._rayleigh import rayleigh
from ._slicing import slicing
from ._space import angles_3d, swing
from ._svd import svd
from ._theorem import bounds, clipping
from ._tradeoff import tradeoff
from ._uncorrelated import uncorrelated
from .frame import Explorer

__all__ = [
    "Explorer",
    "angles",
    "angles_3d",
    "bands",
    "bounds",
    "clipping",
    "criteria",
    "decisions",
    "extremes",
    "features",
    "functions",
    "gaussian_process",
    "inner_product",
    "laplace",
    "left_out",
    "own_data",
    "paths",
    "peers",
    "probe",
    "rayleigh",
    "slicing",
    "svd",
    "swing",
    "tradeoff",
    "uncorrelated",
]
