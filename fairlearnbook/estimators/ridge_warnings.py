"""What a fit on left-out rows can still fail to do. Each is measured on those rows."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.neighbors import NearestNeighbors

from .._solvers.ridge import RidgeSolution
from ..core.checks import Array, Mask
from ..core.criteria import on_rows
from ..core.theorem import PrincipalPairs
from . import leaks
from .diagnostics import MOST_CORRELATION, NO_TURN, correlations
from .inputs import Training
from .interface import Task

TOO_FEW = "X predicts the attribute too weakly, on so few rows, to remove more."
FEW_ROWS = 100
N_NEIGHBOURS = 10
NEAR = 0.05  # of the distance to the last of those neighbours, or of the spread of y
MORE_ROWS = "Use more rows, or merge small groups."


def about_scores(pairs: PrincipalPairs, data: Training) -> Iterator[str]:
    # A gap that is trusted closes exactly. So whatever is left, the fit has chosen to leave.
    for found in correlations(pairs.f, data):
        if found.size > MOST_CORRELATION and pairs.angles[0] >= NO_TURN:
            yield (
                f"Even at epsilon=1 the model has a correlation of {found.size:.3f} with "
                f"{found.where}, on left-out rows, where chance alone could give "
                f"{found.chance:.2f}. {TOO_FEW} {MORE_ROWS}"
            )
    condition, rows = min(data.conditions.items(), key=lambda item: item[1].sum())
    if rows.sum() < FEW_ROWS:
        yield (
            f"{on_rows('Fairness', condition)} is learnt from only {rows.sum()} rows, so by chance "
            f"a correlation of up to {2 / np.sqrt(rows.sum()):.1f} can remain on new ones. Use "
            "more rows."
        )
    yield from leaks.about_groups(pairs, data, f"{TOO_FEW} {MORE_ROWS}")
    yield from leaks.about_outliers(pairs.f, data)


def about_decisions(solution: RidgeSolution, label: object, data: Training) -> Iterator[str]:
    # Left out, rows with the same features get slightly different scores, and a threshold can
    # part them. A new row cannot be parted from its twins, so give them all their mean.
    twins = solution.fitted.f[:, 0].round(9)
    score = pd.Series(solution.train.f[:, 0]).groupby(twins).transform("mean").to_numpy()
    remedy = f"{TOO_FEW} {MORE_ROWS}"
    if 4 * len(np.unique(twins)) < len(twins):
        remedy = "Many rows have the same features, and so the same decision. Add features."
    return leaks.about_rates((score > 0).astype(float), label, data, remedy)


def about_skill(model: Array, free: Array, y: Array, task: Task) -> Iterator[str]:
    """Compare the left-out scores of the model, and of the unconstrained one, with guessing."""
    cause = "What X tells about y is tied to the attributes. Compare with epsilon=0."
    if not _beats_chance(free, y):
        cause = "X tells too little about y, even with no constraint. Use more rows or features."
    if task.classifies and not _beats_majority(model > 0, y):
        if task.equalise == "scores" and _beats_chance(model, y):
            cause = "Its scores still rank the rows, so try a threshold of your own."
        elif task.equalise == "decisions" and not _beats_majority(free > 0, y):
            cause = "Nor are those of the unconstrained model. Use more rows or features."
        yield (
            "On left-out rows the model's labels are hardly better than giving everyone the "
            f"commoner one, which has an error of {min(y.mean(), 1 - y.mean()):.3f}. {cause}"
        )
    elif not _beats_chance(model, y):
        yield f"On left-out rows the model predicts y no better than chance would. {cause}"


def _beats_majority(selected: Mask, y: Array) -> bool:
    """By more than a standard error, over the rows on which the two disagree."""
    gains = np.where(selected == y, 1, -1)[selected != (y.mean() > 0.5)]
    return bool(gains.sum() > np.sqrt(len(gains)))


def _beats_chance(score: Array, y: Array) -> bool:
    if not np.ptp(score):
        return False
    return bool(np.corrcoef(score, y / np.abs(y).max())[0, 1] > leaks.CERTAINTY / np.sqrt(len(y)))


def about_copies(solution: RidgeSolution, y: Array, X: Array) -> Iterator[str]:
    """A row that has a copy is never really left out. That matters if the fit can memorise it."""
    n = len(y)
    if solution.freedom < n / (2 * N_NEIGHBOURS) or n <= N_NEIGHBOURS:
        return
    distances, rows = NearestNeighbors(n_neighbors=N_NEIGHBOURS).fit(X).kneighbors()
    twins = (distances < NEAR * distances[:, [-1]]) & (np.abs(y[rows].T - y).T < NEAR * y.std())
    distinct = np.sum(1 / (1 + twins.sum(axis=1)))
    if distinct < 0.9 * n and solution.freedom > distinct / 2:
        yield (
            f"About {n - distinct:,.0f} of the {n:,} rows are copies of other rows, or nearly so. "
            "Leaving a row out leaves its copy in, so the model has memorised them, and neither "
            "its fairness nor its confidence will hold on new rows. Keep one row for each person."
        )
