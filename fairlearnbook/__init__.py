"""Fairness as geometry: the verified code behind the book's notebooks.

Every name loads when it is first used. So importing the package loads neither matplotlib nor
ipywidgets, and ``fairlearnbook doctor`` runs even where numpy is broken.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .analysis.result import Analysis
    from .analysis.run import analyse_table
    from .core.fair_ridge import fair_ridge
    from .core.mbasis import mbasis
    from .core.proposition import uncorrelated_directions
    from .core.sdr import sdr, slice_labels
    from .core.subspaces import canonical_angles, orthonormal_basis, projector
    from .core.theorem import PrincipalPairs, principal_pairs
    from .estimators.diagnostics import FairnessWarning
    from .estimators.encoder import CategoryEncoder
    from .estimators.gp import FairGPClassifier, FairGPRegressor
    from .estimators.ridge import FairRidgeClassifier, FairRidgeRegressor
    from .estimators.transformer import FairKernelTransformer
    from .evaluation.scoring import fair_scorer
    from .evaluation.tables import audit, tradeoff

__version__ = "0.2.0"

__all__ = [
    "Analysis",
    "CategoryEncoder",
    "FairGPClassifier",
    "FairGPRegressor",
    "FairKernelTransformer",
    "FairRidgeClassifier",
    "FairRidgeRegressor",
    "FairnessWarning",
    "PrincipalPairs",
    "analyse_table",
    "audit",
    "canonical_angles",
    "fair_ridge",
    "fair_scorer",
    "mbasis",
    "orthonormal_basis",
    "principal_pairs",
    "projector",
    "sdr",
    "slice_labels",
    "tradeoff",
    "uncorrelated_directions",
]

_MODULES = ("datasets", "exercises", "explorers", "plotting")
_HOMES = {
    "analysis.result": ("Analysis",),
    "analysis.run": ("analyse_table",),
    "core.fair_ridge": ("fair_ridge",),
    "core.mbasis": ("mbasis",),
    "core.proposition": ("uncorrelated_directions",),
    "core.sdr": ("sdr", "slice_labels"),
    "core.subspaces": ("canonical_angles", "orthonormal_basis", "projector"),
    "core.theorem": ("PrincipalPairs", "principal_pairs"),
    "estimators.diagnostics": ("FairnessWarning",),
    "estimators.encoder": ("CategoryEncoder",),
    "estimators.gp": ("FairGPClassifier", "FairGPRegressor"),
    "estimators.ridge": ("FairRidgeClassifier", "FairRidgeRegressor"),
    "estimators.transformer": ("FairKernelTransformer",),
    "evaluation.scoring": ("fair_scorer",),
    "evaluation.tables": ("audit", "tradeoff"),
}


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return import_module(f"{__name__}.{name}")
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted([*__all__, *_MODULES, "__version__"])
