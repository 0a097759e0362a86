"""From an estimator's parameters and X to a solver's kernel and landmarks."""

from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from .._solvers.kernels import Kernel, chunks
from ..core.checks import Array, check_choice, check_count, check_positive
from ..core.tolerances import EPS

#: Left-out values take an eigendecomposition, which costs about ten times a Cholesky factor.
MOST_EXACT_ROWS = {"left_out": 1000, "training": 4000}
AUTO_LANDMARKS = 500

#: The parameters of each named kernel, with the defaults of scikit-learn's SVC.
KERNELS: dict[str, dict[str, Any]] = {
    "rbf": {"gamma": None},
    "laplacian": {"gamma": None},
    "linear": {},
    "cosine": {},
    "poly": {"gamma": None, "degree": 3, "coef0": 0.0},
    "sigmoid": {"gamma": None, "coef0": 0.0},
}


def make_kernel(X: Array, kernel: Any, gamma: Any, kernel_params: Any, fair_on: str) -> Kernel:
    """``gamma="scale"`` gives each column its own scale.

    The paper's exact method takes X as it comes. So does the cosine, which is about X's own origin.
    """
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
    means, units = origin, None
    squares = [np.sum((X[rows] - origin) ** 2, axis=0) for rows in chunks(*X.shape)]
    variances, scales = (
        np.sum(squares, axis=0) / len(X),
        isinstance(gamma, str) and gamma == "scale",
    )
    if scales and fair_on == "left_out" and kernel != "cosine":
        zeros, units = _own_scales(X, origin, np.sqrt(variances))
        means, variances = (origin - zeros) / units, variances / units**2
    if "gamma" in params:
        params["gamma"] = _gamma(gamma, means, variances)
    return Kernel(kernel, params | given, origin, units)


def _own_scales(X: Array, means: Array, deviations: Array) -> tuple[Array, Array]:
    """The zero and the unit of each column: two values become 0 and 1, and more are standardised.

    Standardising an indicator would let a rare category outweigh every other column.
    """
    low, high = X.min(axis=0), X.max(axis=0)
    between = [np.any((low < X[rows]) & (X[rows] < high), axis=0) for rows in chunks(*X.shape)]
    many = np.any(between, axis=0)
    units = np.where(many, deviations, high - low)
    varies = units > 8 * EPS * np.abs(means)  # by more than rounding
    return np.where(many, means, low), np.where(varies, units, np.inf)


def _gamma(gamma: Any, means: Array, variances: Array) -> float:
    if not isinstance(gamma, str):
        check_positive(gamma, "gamma")
        return float(gamma)
    check_choice(gamma, "gamma, unless it is a number,", ("scale", "auto"))
    if gamma == "auto":
        return 1 / len(means)
    spread = len(means) * (variances.mean() + means.var())  # p × X.var(), as in SVC
    return float(1 / spread) if spread > 0 else 1.0


def choose_landmarks(X: Array, count: Any, random_state: Any, fair_on: str) -> Array | None:
    """A random sample of the rows, or None for an exact fit."""
    if isinstance(count, str) and count == "auto":
        count = None if len(X) <= MOST_EXACT_ROWS[fair_on] else AUTO_LANDMARKS
    if count is None:
        return None
    check_count(count, "n_landmarks, unless it is None or 'auto',")
    return X[check_random_state(random_state).permutation(len(X))[: int(count)]]
