"""The warnings that keep a fit from being unfair in silence: those that every estimator gives."""

import inspect
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtri

from ..core.checks import Array
from ..core.criteria import centred_columns, on_rows
from ..core.sdr import is_discrete
from ..core.subspaces import canonical_angles, orthonormal_basis
from .inputs import Training

MOST_CORRELATION = 0.05
NEAR_COPY = 0.99  # the R² of y on an attribute
NO_TURN = 1e-7  # radians; the cosine of a smaller angle differs from 1 by little more than rounding


class FairnessWarning(UserWarning):
    """The fit succeeded, but it may be less fair or less useful than its settings suggest."""


def warn(*messages: str) -> None:
    """Give a ``FairnessWarning`` for each, at the line that called into this package."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith("fairlearnbook."):
        frame, level = frame.f_back, level + 1
    for message in messages:
        warnings.warn(message, FairnessWarning, stacklevel=level)


def about_data(data: Training) -> Iterator[str]:
    target = orthonormal_basis(centred_columns(data.y, is_discrete(data.y)))
    for attribute in data.attributes:
        s = orthonormal_basis(centred_columns(attribute.values, attribute.discrete))
        if np.sum((s.T @ target) ** 2) > NEAR_COPY * target.shape[1]:
            yield (
                f"{attribute.described} all but determines y, so a model that is fair to it can "
                "predict nothing. Check that you did not pass the target as an attribute."
            )
        if not attribute.discrete:
            continue
        for condition, rows in data.conditions.items():
            groups, sizes = np.unique(attribute.values[rows], return_counts=True)
            if lonely := groups[sizes == 1].tolist():
                yield (
                    f"{on_rows(attribute.described, condition)} has only one row in group(s) "
                    f"{lonely[:5]}, too few to learn or check fairness. Merge small groups."
                )


@dataclass(frozen=True)
class Correlation:
    """Its size, with what, and the size that chance alone exceeds one time in twenty."""

    size: float
    where: str
    chance: float


def correlations(features: Array, data: Training) -> Iterator[Correlation]:
    """The most that a linear function of the features correlates with each attribute.

    A correlation is the cosine of an angle between centred columns, so the largest is the cosine
    of the smallest canonical angle. For groups it is the correlation ratio.
    """
    for attribute in data.attributes:
        for condition, rows in data.conditions.items():
            centred = features[rows] - features[rows].mean(axis=0)
            varies = np.ptp(centred, axis=0) > 1e-9 * np.ptp(features, axis=0)
            s = centred_columns(attribute.values[rows], attribute.discrete)
            size = np.cos(canonical_angles(centred[:, varies], s)).max(initial=0)
            chance = np.sqrt(chdtri(s.shape[1] * features.shape[1], 0.05) / len(s))
            yield Correlation(float(size), on_rows(attribute.described, condition), float(chance))


def largest_correlation(features: Array, data: Training) -> Correlation:
    return max(correlations(features, data), key=lambda found: found.size)


def about_epsilon(epsilon: float, theta: float, worst: Correlation, remedy: str) -> Iterator[str]:
    """``remedy`` is for a fit that found nothing to turn away from."""
    if epsilon > 0 and theta < NO_TURN:
        yield (
            f"epsilon={epsilon:g} does nothing, and nor would any other: the fit found nothing to "
            f"remove, so this is the unconstrained model. Its correlation with {worst.where} is "
            f"{worst.size:.3f}, and chance alone could give {worst.chance:.2f}. {remedy}"
        )
    elif 0 < epsilon <= (sigma := np.cos(theta)):
        digits = max(6, 2 - int(np.log10(1 - sigma)))  # enough to tell σ from 1
        yield (
            f"epsilon={epsilon:g} does nothing: it is at most σ_min = {sigma:.{digits}f}, so this "
            "is the unconstrained model. Choose epsilon between σ_min and 1, or 0 for no "
            "constraint."
        )
