"""Unfairness that a correlation hides: in a small group, or behind an attribute's outliers."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..core.checks import Array
from ..core.criteria import on_rows
from ..core.theorem import PrincipalPairs
from .diagnostics import MOST_CORRELATION, largest_correlation
from .inputs import Attribute, Training

MOST_SCORE_GAP = 0.25  # standard deviations
MOST_RATE_GAP = 0.05
MOST_ERROR = 0.1  # of a gap. That takes about 100 rows for a score, and 25 for a rate
SMALL_SHARE = 0.1  # a larger group with such a gap shows in the correlation
CERTAINTY = 3  # standard errors
FAR_OUT = 10  # times the range of the middle nine tenths, from the median


@dataclass(frozen=True)
class Gap:
    """A group's mean less that of the other rows, with its standard error."""

    group: str
    share: float
    size: float
    error: float

    def exceeds(self, limit: float) -> bool:
        return abs(self.size) > max(limit, CERTAINTY * self.error)

    @property
    def side(self) -> str:
        return "above" if self.size > 0 else "below"


def gaps(values: Array, data: Training, *, standardised: bool) -> Iterator[Gap]:
    """Each group's gap on the criterion's rows. Of two groups, only the smaller has one."""
    for attribute in (a for a in data.attributes if a.discrete):
        for condition, rows in data.conditions.items():
            groups, codes, sizes = np.unique(
                attribute.values[rows], return_inverse=True, return_counts=True
            )
            centred, n = values[rows] - values[rows].mean(), sizes.sum()
            if standardised and centred.std() > 1e-9 * np.ptp(values):
                centred /= centred.std()
            weights = 1 / sizes + 1 / (n - sizes)
            means, errors = np.bincount(codes, centred) * weights, centred.std() * np.sqrt(weights)
            for j in np.argsort(sizes, kind="stable")[: 1 if len(sizes) == 2 else None]:
                where = on_rows(attribute.described, condition)
                group = f"group {groups.tolist()[j]!r} ({sizes[j]:,} rows) of {where}"
                yield Gap(group, sizes[j] / n, means[j], errors[j])


def about_groups(pairs: PrincipalPairs, data: Training, remedy: str) -> Iterator[str]:
    """A correlation weighs a group by its size, so it hardly notices a small one."""
    left, unsure = {}, {}
    for f, g in zip(pairs.f.T, pairs.g.T, strict=True):
        fair, free = (gaps(values, data, standardised=True) for values in (f, g))
        for gap, before in zip(fair, free, strict=True):
            if gap.share > SMALL_SHARE:
                continue
            if gap.exceeds(MOST_SCORE_GAP):
                left[gap.group] = f"scores {abs(gap.size):.2f} standard deviations {gap.side}"
            elif before.exceeds(MOST_SCORE_GAP) and gap.error > MOST_ERROR:
                unsure[gap.group] = f"{abs(before.size):.2f} standard deviations {before.side}"
    if left:
        found = [f"{group} {gap} the other rows" for group, gap in left.items()]
        yield f"Even at epsilon=1, {_first_few(found)}. {remedy}"
    if found := [f"{group} scores {gap} the others" for group, gap in unsure.items()]:
        yield (
            f"With no constraint, {_first_few(found)}. So few rows can close such a gap only "
            f"roughly: {2 * MOST_ERROR} or more may remain on new rows, and no correlation will "
            "show it. Collect more rows of the group, and measure its gap on new ones."
        )


def about_rates(selected: Array, label: object, data: Training, remedy: str) -> Iterator[str]:
    """A turn for decisions may leave a gap half a standard error. More than one is its failure."""
    found = list(gaps(selected, data, standardised=False))
    if left := [
        f"{gap.group} gets the label {label!r} at a rate {abs(gap.size):.2f} {gap.side} that of "
        "the other rows"
        for gap in found
        if abs(gap.size) > max(MOST_RATE_GAP, gap.error)
    ]:
        yield f"Even at epsilon=1, {_first_few(left)}. {remedy}"
    if unsure := [
        f"{gap.group} may differ by {2 * gap.error:.1f}" for gap in found if gap.error > MOST_ERROR
    ]:
        yield (
            f"Some rates rest on too few rows to be made equal. On new rows, {_first_few(unsure)}. "
            "Collect more rows, or merge small groups."
        )


def _first_few(findings: list[str]) -> str:
    more = f"; and so on for {len(findings) - 3} more" if len(findings) > 3 else ""
    return "; ".join(findings[:3]) + more


def about_outliers(features: Array, data: Training) -> Iterator[str]:
    """One wild value can cancel the covariance of all the other rows."""
    for attribute in (a for a in data.attributes if not a.discrete):
        s = attribute.values.astype(float)
        low, middle, high = np.quantile(s, [0.05, 0.5, 0.95])
        wild = np.abs(s - middle) > FAR_OUT * (high - low)
        conditions = {name: rows[~wild] for name, rows in data.conditions.items()}
        if low == high or not wild.any() or not all(map(np.any, conditions.values())):
            continue
        tame = Attribute(attribute.name, s[~wild], discrete=False)
        rest = Training(data.X, data.y[~wild], [tame], conditions)
        found = largest_correlation(features[~wild], rest)
        if found.size > MOST_CORRELATION:
            farthest = s[np.argmax(np.abs(s - middle))]
            yield (
                f"{attribute.described} has {wild.sum():,} extreme value(s), such as {farthest:g}, "
                "which outweigh the other rows. Among those, even at epsilon=1, the model has a "
                f"correlation of {found.size:.3f} with it. Correct or drop those values, or "
                "protect the attribute's ranks."
            )
