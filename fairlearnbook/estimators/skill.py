"""Whether a model predicts anything, on left-out rows. Guessing is fair too, and needs no data."""

from collections.abc import Iterator

import numpy as np

from ..core.checks import Array, Mask
from .interface import Task
from .leaks import CERTAINTY

TRIFLE = 0.05  # of the errors that the commoner label makes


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
    """By more than a standard error, over the rows on which the two disagree, and not a trifle."""
    gains = np.where(selected == y, 1, -1)[selected != (y.mean() > 0.5)]
    return bool(gains.sum() > max(np.sqrt(len(gains)), TRIFLE * min(y.sum(), np.sum(1 - y))))


def _beats_chance(score: Array, y: Array) -> bool:
    if not np.ptp(score):
        return False
    return bool(np.corrcoef(score, y / np.abs(y).max())[0, 1] > CERTAINTY / np.sqrt(len(y)))
