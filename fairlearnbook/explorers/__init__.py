"""The book's live pictures. Each function returns an explorer that owns its own state."""

from ._angles import angles
from ._criteria import criteria
from ._extremes import extremes
from ._functions import functions
from ._own_data import own_data
from ._paths import paths
from ._peers import peers
from ._probe import probe
from ._slicing import slicing
from ._space import angles_3d, swing
from ._theorem import bounds, clipping
from ._tradeoff import tradeoff
from ._uncorrelated import uncorrelated
from .frame import Explorer

__all__ = [
    "Explorer",
    "angles",
    "angles_3d",
    "bounds",
    "clipping",
    "criteria",
    "extremes",
    "functions",
    "own_data",
    "paths",
    "peers",
    "probe",
    "slicing",
    "swing",
    "tradeoff",
    "uncorrelated",
]
