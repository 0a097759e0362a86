"""A fitted model's scores on held-out rows, at each step from unconstrained to fully fair."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core.checks import Array, Labels, Mask, as_columns, as_labels, check_count
from ..estimators.inputs import Attribute, check_indexes, require_numbers
from ..estimators.interface import Scorer, Task, scorer_for

N_POINTS = 30
AS_IN_FIT = "Encode y_test as y was."


@dataclass(frozen=True, eq=False)
class Sweep:
    """``scores`` has a column for each of ``epsilons`` and ``angles``, and a row for each of y.

    A classifier gives the positive label where they are above 0.
    """

    task: Task
    epsilons: Array
    angles: Array
    scores: Array
    y: Labels
    attributes: list[Attribute]
    conditions: dict[str, Mask]


def sweep(
    fitted: Any, X: Any, y: Any, S: Any, epsilons: ArrayLike | None = None, n_points: int = N_POINTS
) -> Sweep:
    """Check the held-out rows and score them. The arguments are those of ``tradeoff``."""
    check_indexes(X_test=X, y_test=y, sensitive_features=S)
    return sweep_with(scorer_for(fitted, X), y, S, epsilons, n_points)


def as_fitted(fitted: Any, X: Any, y: Any, S: Any) -> Sweep:
    """The same, at the model's own ε alone."""
    check_indexes(X_test=X, y_test=y, sensitive_features=S)
    scorer = scorer_for(fitted, X)
    return sweep_with(scorer, y, S, [scorer.epsilon])


def sweep_with(
    scorer: Scorer, y: Any, S: Any, epsilons: ArrayLike | None = None, n_points: int = N_POINTS
) -> Sweep:
    """The same, for rows whose kernel work is done."""
    grid = _grid(scorer.theta, epsilons, n_points)
    task, labels = scorer.task, as_labels(y, "y_test", scorer.n_rows)
    attributes = task.attributes(S, scorer.n_rows)
    scores = task.oriented(scorer.scores(grid))
    if task.classifies:
        check_known_labels(labels, task)
    else:
        require_numbers(labels, "y_test", AS_IN_FIT)
    conditions = task.conditions(labels)
    return Sweep(task, grid, scorer.angles(grid), scores, labels, attributes, conditions)


def _grid(theta: float, epsilons: ArrayLike | None, n_points: int) -> Array:
    if epsilons is not None:
        return as_columns(np.ravel(epsilons), "epsilons")[:, 0]
    check_count(n_points, "n_points", least=2)
    return np.cos(np.linspace(theta, 0, n_points))


def check_known_labels(y: Labels, task: Task) -> None:
    if unknown := sorted(set(np.unique(y).tolist()) - set(task.labels.tolist())):
        raise ValueError(
            f"y_test has the label(s) {unknown[:5]}, but the model knows {task.labels.tolist()}. "
            + AS_IN_FIT
        )
