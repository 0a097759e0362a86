"""Error, correlation and gaps of several models at once, with bootstrap intervals.

Every measure is the size of a vector of signed statistics: a gap is the range of the groups' rates,
and the correlation ratio is the length of their standardised means. Percentiles of a resampled size
would never reach zero, even for a fair model. So the interval is the size, plus or minus the 95th
percentile of the size of (resampled vector − vector); the triangle inequality makes that valid.

A small group whose decisions all agree looks certain to the bootstrap. So a gap's margin is never
less than the normal margin of its two least certain rates, each given one more yes and one more no.
So does an error rate with few wrong labels. Then the margin also covers Wilson's interval.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import check_random_state

from ..core.checks import Array, Mask, check_count
from ..core.criteria import ALL_ROWS
from ..estimators.diagnostics import warn
from ..estimators.inputs import Attribute

LEVEL, Z = 0.95, 1.96
FEWEST_ROWS = 5
FEW_ERRORS = 30  # with more, the margins of Wilson and of the bootstrap are much the same
#: The gaps in decisions that each criterion is about.
RATES = {
    "statistical_parity": ("selection_rate_gap",),
    "equal_opportunity": ("true_positive_rate_gap",),
    "equalized_odds": ("true_positive_rate_gap", "false_positive_rate_gap"),
}
BATCH_ENTRIES = 2_000_000  # 16 MB of resampling weights at a time


@dataclass(frozen=True)
class Measure:
    """``statistics`` maps weights (resamples × rows) to an array (entries × resamples × models)."""

    metric: str
    attribute: str
    condition: str
    statistics: Callable[[Array], Array]
    size: Callable[[Array], Array]
    least_margin: Array | float = 0.0


def measure(
    y: NDArray[Any],
    scores: Array,
    selected: Array | None,
    positive: Mask | None,
    attributes: list[Attribute],
    conditions: dict[str, Mask],
    n_bootstrap: int,
    random_state: Any,
) -> pd.DataFrame:
    """Measure each column of ``scores``. The result has a row per model and measure.

    For classifiers, ``selected`` is the chance that a row gets the positive label, and
    ``positive`` marks the rows that have it. For regressors both are None.
    """
    check_count(n_bootstrap, "n_bootstrap", least=0)
    measures = list(_measures(y, scores, selected, positive, attributes, conditions))
    n, rng = len(y), check_random_state(random_state)
    centres = [m.statistics(np.ones((1, n))) for m in measures]
    shifts: list[list[Array]] = [[] for _ in measures]
    batch = max(BATCH_ENTRIES // n, 1)
    for start in range(0, n_bootstrap, batch):
        draws = range(min(batch, n_bootstrap - start))
        weights = np.array([np.bincount(rng.randint(n, size=n), minlength=n) for _ in draws], float)
        for m, centre, shift in zip(measures, centres, shifts, strict=True):
            shift.append(m.size(m.statistics(weights) - centre))

    value = np.array([m.size(centre)[0] for m, centre in zip(measures, centres, strict=True)])
    margin = np.full_like(value, np.nan)
    if n_bootstrap:
        for row, m, shift in zip(margin, measures, shifts, strict=True):
            row[:] = np.maximum(pd.DataFrame(np.vstack(shift)).quantile(LEVEL), m.least_margin)
    most = np.array([[np.inf if m.metric == "error" and positive is None else 1] for m in measures])
    n_models = scores.shape[1]
    return pd.DataFrame(
        {
            "model": np.repeat(np.arange(n_models), len(measures)),
            "metric": [m.metric for m in measures] * n_models,
            "attribute": [m.attribute for m in measures] * n_models,
            "condition": [m.condition for m in measures] * n_models,
            "value": value.T.ravel(),
            "low": np.maximum(value - margin, 0).T.ravel(),
            "high": np.minimum(value + margin, most).T.ravel(),
        }
    )


def _measures(
    y: NDArray[Any],
    scores: Array,
    selected: Array | None,
    positive: Mask | None,
    attributes: list[Attribute],
    conditions: dict[str, Mask],
) -> Iterator[Measure]:
    everyone = np.ones(len(y), dtype=bool)
    if selected is None or positive is None:
        squared = (scores - y.astype(float)[:, None]) ** 2
        yield Measure("error", "", ALL_ROWS, lambda w: np.sqrt(_mean(w, squared))[None], _length)
        rates = {}
    else:
        wrong = np.abs(selected - positive[:, None])
        least = _wilson_margin(wrong.sum(axis=0), len(y))
        yield Measure("error", "", ALL_ROWS, lambda w: _mean(w, wrong)[None], _length, least)
        rates = {"selection": everyone, "true_positive": positive, "false_positive": ~positive}

    centred = scores - scores.mean(axis=0)
    squares = centred**2
    for attribute in attributes:
        if len(np.unique(attribute.values)) < 2:
            _warn(f"{attribute.described} has one value in these rows, so its measures are NaN.")
        row_sets = {ALL_ROWS: everyone} | conditions
        if attribute.discrete:
            purposes = {f"the correlation ({name})": rows for name, rows in row_sets.items()}
            purposes |= {f"the {name.replace('_', ' ')} rate": r for name, r in rates.items()}
            _warn_of_small_groups(attribute, purposes)
        for condition, rows in row_sets.items():
            if attribute.discrete:
                groups = list(_groups(attribute, rows).values())
                statistics = partial(_standardised_means, centred, squares, groups)
            else:
                s = attribute.values - attribute.values.mean(dtype=float)
                s /= np.abs(s).max() or 1  # so that its squares cannot overflow
                statistics = partial(_correlation, centred, squares, s, rows)
            yield Measure("correlation", attribute.name, condition, statistics, _length)
        if selected is None or not attribute.discrete:
            continue
        for rate, rows in rates.items():
            groups = list(_groups(attribute, rows).values())
            statistics = partial(_group_means, selected, groups)
            least = _least_margin(selected, groups)
            yield Measure(f"{rate}_rate_gap", attribute.name, ALL_ROWS, statistics, _range, least)


def _groups(attribute: Attribute, rows: Mask) -> dict[Any, Mask]:
    return {g: rows & (attribute.values == g) for g in np.unique(attribute.values).tolist()}


def _warn_of_small_groups(attribute: Attribute, purposes: dict[str, Mask]) -> None:
    """One warning for all the measures in which the same groups have too few rows."""
    affected: dict[tuple[Any, ...], list[str]] = {}
    for purpose, rows in purposes.items():
        masks = _groups(attribute, rows)
        if small := tuple(group for group, mask in masks.items() if mask.sum() < FEWEST_ROWS):
            affected.setdefault(small, []).append(purpose)
    for small, names in affected.items():
        _warn(
            f"Group(s) {list(small[:5])} of {attribute.described} have fewer than {FEWEST_ROWS} "
            f"rows from which to measure {' or '.join(names)}; a group with none is left out."
        )


def _warn(problem: str) -> None:
    advice = "Use more test rows, or merge small groups."
    warn(f"{problem} {advice}")


def _least_margin(selected: Array, groups: list[Mask]) -> Array:
    sizes = np.sum(groups, axis=1, keepdims=True)
    rates = (np.array(groups, dtype=float) @ selected + 1) / (sizes + 2)
    variances = np.where(sizes > 0, rates * (1 - rates) / (sizes + 2), 0)
    return Z * np.sqrt(np.sort(variances, axis=0)[-2:].sum(axis=0))


def _wilson_margin(count: Array, n: int) -> Array:
    """How far from the rate count/n the farther end of Wilson's interval lies."""
    centre = (count + Z**2 / 2) / (n + Z**2)
    half = Z * np.sqrt(count * np.maximum(n - count, 0) / n + Z**2 / 4) / (n + Z**2)
    return np.where(np.minimum(count, n - count) < FEW_ERRORS, abs(centre - count / n) + half, 0)


def _divide(a: Array, b: Array) -> Array:
    """a / b, and NaN where there is nothing to divide by."""
    return a / np.where(b > 0, b, np.nan)


def _mean(weights: Array, values: Array) -> Array:
    return _divide(weights @ values, weights.sum(axis=1, keepdims=True))


def _group_means(values: Array, groups: list[Mask], weights: Array) -> Array:
    return np.array([_mean(weights * group, values) for group in groups])


def _deviation(weights: Array, mean: Array, squares: Array) -> Array:
    """The standard deviation, or infinity for a constant, which is correlated with nothing."""
    mean_square = _mean(weights, squares)
    variance = mean_square - mean**2
    return np.sqrt(np.where(variance > 1e-14 * mean_square, variance, np.inf))


def _standardised_means(scores: Array, squares: Array, groups: list[Mask], weights: Array) -> Array:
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


def _range(vectors: Array) -> Array:
    comparable = np.isfinite(vectors).sum(axis=0) > 1
    return np.where(comparable, np.fmax.reduce(vectors) - np.fmin.reduce(vectors), np.nan)
