"""Correlations of several models' scores with an attribute, with bootstrap intervals.

Each is the length of a vector of signed statistics: for groups, of their standardised means.
Percentiles of a resampled length would never reach zero, even for a fair model. So the interval is
the length, plus or minus the 95th percentile of the length of (resampled vector − vector); the
triangle inequality makes that valid.

The bootstrap is too sure of a group of a few rows. So the margin is never less than it would be for
normal scores with one variance in all the groups.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import chdtri
from sklearn.utils import check_random_state

from ..core.checks import Array, Labels, Mask
from .intervals import LEVEL, Estimate

BATCH_ENTRIES = 2_000_000  # 16 MB of resampling weights at a time


@dataclass(frozen=True)
class Correlation:
    """``statistics`` maps weights (resamples × rows) to an array (entries × resamples × models)."""

    statistics: Callable[[Array], Array]
    chance: float  # what a model that knows nothing of the attribute exceeds one time in twenty

    @classmethod
    def with_groups(cls, centred: Array, squares: Array, groups: Mask) -> Self:
        sizes = np.sum(groups, axis=1)
        statistics = partial(_standardised_means, centred, squares, groups)
        return cls(statistics, _chance(int(np.count_nonzero(sizes)) - 1, sizes.sum()))

    @classmethod
    def with_quantity(cls, centred: Array, squares: Array, values: Labels, rows: Mask) -> Self:
        s = values - values.mean(dtype=float)
        s /= np.abs(s).max() or 1  # so that its squares cannot overflow
        return cls(partial(_correlation, centred, squares, s, rows), _chance(1, rows.sum()))


def estimate(
    correlations: list[Correlation], n: int, n_bootstrap: int, random_state: Any
) -> list[Estimate]:
    """All of them share the resamples of the n rows."""
    rng, batch = check_random_state(random_state), max(BATCH_ENTRIES // n, 1)
    centres = [each.statistics(np.ones((1, n))) for each in correlations]
    shifts = [[np.full(centre.shape[1:], np.nan)] for centre in centres]
    for start in range(0, n_bootstrap, batch):
        draws = range(min(batch, n_bootstrap - start))
        weights = np.array([np.bincount(rng.randint(n, size=n), minlength=n) for _ in draws], float)
        for each, centre, shift in zip(correlations, centres, shifts, strict=True):
            shift.append(_length(each.statistics(weights) - centre))

    found = []
    for each, centre, shift in zip(correlations, centres, shifts, strict=True):
        value, resampled = _length(centre)[0], pd.DataFrame(np.vstack(shift)).quantile(LEVEL)
        margin = np.maximum(resampled.to_numpy(), (1 - value**2) * each.chance)
        found.append((value, np.maximum(value - margin, 0), np.minimum(value + margin, 1)))
    return found


def _chance(freedom: int, n: int) -> float:
    return float(np.sqrt(chdtri(max(freedom, 1), 1 - LEVEL) / max(n, 1)))


def _divide(a: Array, b: Array) -> Array:
    """a / b, and NaN where there is nothing to divide by."""
    return a / np.where(b > 0, b, np.nan)


def _mean(weights: Array, values: Array) -> Array:
    return _divide(weights @ values, weights.sum(axis=1, keepdims=True))


def _group_means(values: Array, groups: Mask, weights: Array) -> Array:
    return np.array([_mean(weights * group, values) for group in groups])


def _deviation(weights: Array, mean: Array, squares: Array) -> Array:
    """The standard deviation, or infinity for a constant, which is correlated with nothing."""
    mean_square = _mean(weights, squares)
    variance = mean_square - mean**2
    return np.sqrt(np.where(variance > 1e-14 * mean_square, variance, np.inf))


def _standardised_means(scores: Array, squares: Array, groups: Mask, weights: Array) -> Array:
    """√(share of group) × (its mean − overall mean) / standard deviation, for each group."""
    kept = weights * np.any(groups, axis=0)
    mean = _mean(kept, scores)
    shares = _mean(kept, np.transpose(groups).astype(float)).T[:, :, None]
    entries = np.sqrt(shares) * (_group_means(scores, groups, weights) - mean)
    comparable = np.sum(shares > 0, axis=0) > 1
    return np.where(comparable, entries / _deviation(kept, mean, squares), np.nan)


def _correlation(scores: Array, squares: Array, s: Array, rows: Mask, weights: Array) -> Array:
    kept, column = weights * rows, s[:, None]
    mean, mean_s = _mean(kept, scores), _mean(kept, column)
    covariance = _divide((kept * s) @ scores, kept.sum(axis=1, keepdims=True)) - mean * mean_s
    spread_s = _deviation(kept, mean_s, column**2)
    spread_s[np.isinf(spread_s)] = np.nan  # with a constant attribute there is nothing to compare
    return (covariance / _deviation(kept, mean, squares) / spread_s)[None]


def _length(vectors: Array) -> Array:
    known = np.isfinite(vectors).any(axis=0)
    return np.where(known, np.sqrt(np.nansum(vectors**2, axis=0)), np.nan)
