"""The three fairness criteria. Each is a choice of rows on which covariance must vanish."""

from typing import Any

import numpy as np

from .checks import Array, Labels, Mask, check_choice
from .messages import Message, Remedy
from .sdr import is_discrete

CRITERIA = ("statistical_parity", "equal_opportunity", "equalized_odds")
ALL_ROWS, CLASS = "all", "y = "  # a row set is named by the first, or by the second and a label


def positive_label(y: Labels, pos_label: Any) -> Any:
    """The positive class: ``pos_label`` if given, else the greatest label."""
    classes = np.unique(y).tolist()
    if pos_label is not None and pos_label not in classes:
        raise ValueError(f"pos_label={pos_label!r} is not in y. Choose one of {classes[:10]}.")
    return classes[-1] if pos_label is None else classes[classes.index(pos_label)]


def stated_positive_label(y: Labels, pos_label: Any, needed_by: str) -> Any:
    """The same, where the result turns on it. The alphabet does not know which word is good."""
    if pos_label is None and y.dtype.kind not in "iufb":
        raise ValueError(
            f"{needed_by} needs to know the positive class, and the labels are text. "
            f"Set pos_label to one of {np.unique(y).tolist()[:10]}."
        )
    return positive_label(y, pos_label)


def row_sets(
    y: Labels, criterion: str, pos_label: Any, rows_of: Labels | None = None
) -> dict[str, Mask]:
    """The rows that the criterion conditions on, as masks, under names such as "y = 1".

    The classes are those of y. The masks are over y too, or over the labels ``rows_of``.
    """
    labels = y if rows_of is None else rows_of
    check_choice(criterion, "criterion", CRITERIA)
    if criterion == "statistical_parity":
        return {ALL_ROWS: np.ones(len(labels), dtype=bool)}
    if not is_discrete(y):
        raise ValueError(
            Message(
                "This criterion compares rows within classes, but the target is continuous.",
                "cut it into classes",
                Remedy("use {}", "criterion", "statistical_parity"),
            )
        )
    classes = np.unique(y).tolist()
    if criterion == "equal_opportunity":
        classes = [stated_positive_label(y, pos_label, "criterion='equal_opportunity'")]
    return {f"{CLASS}{label}": labels == label for label in classes}


def on_rows(name: str, condition: str) -> str:
    """How a message refers to an attribute on one row set."""
    return name if condition == ALL_ROWS else f"{name} in the class {condition.removeprefix(CLASS)}"


def centred_columns(s: Labels, discrete: bool) -> Array:
    """s as centred columns: itself if continuous, else an indicator for each group but the last."""
    columns = s[:, None] == np.unique(s)[:-1] if discrete else s[:, None]
    return columns - columns.mean(axis=0, dtype=float)
