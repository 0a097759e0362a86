"""From an estimator's parameters and data to a solver's kernel, landmarks and problem."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from .._solvers.kernels import Kernel, chunks
from .._solvers.problem import Problem, Variable
from ..core.checks import (
    Array,
    Labels,
    Mask,
    check_choice,
    check_count,
    check_directions,
    check_positive,
)
from ..core.constraints import CONSTRAINTS
from ..core.criteria import ALL_ROWS, centred_columns, on_rows
from ..core.sdr import slice_labels
from .inputs import Attribute, per_attribute

MOST_EXACT_ROWS = 4000
AUTO_LANDMARKS = 500
MOST_GROUPS = 500

#: The parameters of each named kernel, with the defaults of scikit-learn's SVC.
KERNELS: dict[str, dict[str, Any]] = {
    "rbf": {"gamma": None},
    "laplacian": {"gamma": None},
    "linear": {},
    "cosine": {},
    "poly": {"gamma": None, "degree": 3, "coef0": 0.0},
    "sigmoid": {"gamma": None, "coef0": 0.0},
}


def make_kernel(X: Array, kernel: Any, gamma: Any, kernel_params: Any) -> Kernel:
    if not isinstance(kernel_params, dict | None):
        raise ValueError(f"kernel_params must be a dict or None; got {kernel_params!r}.")
    given, origin = dict(kernel_params or {}), X.mean(axis=0)
    if callable(kernel):
        return Kernel(kernel, given, origin)
    check_choice(kernel, "kernel, unless it is a callable k(X, Z),", KERNELS)
    params = dict(KERNELS[kernel])
    if unknown := sorted(set(given) - (set(params) - {"gamma"})):
        raise ValueError(
            f"kernel_params has {unknown}, which kernel={kernel!r} does not take there. "
            "Only degree and coef0 go in kernel_params; gamma is an argument of its own."
        )
    if "gamma" in params:
        params["gamma"] = _gamma(gamma, X, float(origin.mean()))
    return Kernel(kernel, params | given, origin)


def _gamma(gamma: Any, X: Array, mean: float) -> float:
    if not isinstance(gamma, str):
        check_positive(gamma, "gamma")
        return float(gamma)
    check_choice(gamma, "gamma, unless it is a number,", ("scale", "auto"))
    if gamma == "auto":
        return 1 / X.shape[1]
    spread = sum(np.sum((X[rows] - mean) ** 2) for rows in chunks(*X.shape)) / len(X)
    return float(1 / spread) if spread > 0 else 1.0  # 1 / (p × X.var()), without a copy of X


def choose_landmarks(
    X: Array, count: Any, random_state: Any, most_exact: int = MOST_EXACT_ROWS
) -> Array | None:
    """A random sample of the rows, or None for an exact fit."""
    if isinstance(count, str) and count == "auto":
        count = None if len(X) <= most_exact else AUTO_LANDMARKS
    if count is None:
        return None
    check_count(count, "n_landmarks, unless it is None or 'auto',")
    return X[check_random_state(random_state).permutation(len(X))[: int(count)]]


@dataclass(frozen=True)
class Reduction:
    """The parameters that say which subspaces to find. They have the estimators' names."""

    n_components: int
    n_protected_components: int | Sequence[int | None] | None
    constraint: str
    geometry: str
    eta: float
    n_slices: int

    def problem(
        self, y: Labels, attributes: list[Attribute], conditions: dict[str, Mask]
    ) -> Problem:
        check_choice(self.constraint, "constraint", CONSTRAINTS)
        check_choice(self.geometry, "geometry", ("rkhs", "data"))
        check_positive(self.eta, "eta")
        ranks = slice_labels(y, self.n_slices)
        check_directions(self.n_components, "n_components", ranks.max() + 1, "y")
        target = Variable("y", ALL_ROWS, _contrasts(ranks, True, "y"), self.n_components)
        counts = per_attribute(
            self.n_protected_components, len(attributes), "n_protected_components"
        )
        protected = [
            self._protected(attribute, m, condition, rows)
            for attribute, m in zip(attributes, counts, strict=True)
            for condition, rows in conditions.items()
        ]
        rows = {ALL_ROWS: np.ones(len(y), dtype=bool)} | conditions
        return Problem(rows, target, ranks, protected, self.constraint, self.geometry, self.eta)

    def _protected(
        self, attribute: Attribute, m: int | None, condition: str, rows: Mask
    ) -> Variable:
        name, s = on_rows(attribute.described, condition), attribute.values[rows]
        labels = slice_labels(s, self.n_slices, discrete=attribute.discrete)
        n_slices, direct = int(labels.max()) + 1, self.constraint == "direct"
        check_directions(1 if m is None or direct else m, "n_protected_components", n_slices, name)
        if direct:
            return Variable(name, condition, _contrasts(s, attribute.discrete, name), 0)
        contrasts = _contrasts(labels, True, name)
        if m is not None:
            return Variable(name, condition, contrasts, m)
        most = n_slices - 1 if attribute.discrete else 1
        return Variable(name, condition, contrasts, most, only_informative=True)


def check_groups(s: Labels, discrete: bool, name: str) -> None:
    if discrete and (n_groups := len(np.unique(s))) > MOST_GROUPS:
        raise ValueError(
            f"{name} has {n_groups:,} groups, and at most {MOST_GROUPS} are allowed. "
            "If it is an ID, leave it out; otherwise merge its rare groups."
        )


def _contrasts(s: Labels, discrete: bool, name: str) -> Array:
    check_groups(s, discrete, name)
    Q = np.linalg.qr(centred_columns(s, discrete))[0]
    return Q - Q.mean(axis=0)
