"""Evaluating a kernel, and refusing one that is not a kernel."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import linalg
from scipy.spatial.distance import cdist
from sklearn import config_context
from sklearn.metrics.pairwise import pairwise_kernels

from ..core.checks import Array

CHUNK_ENTRIES = 1_000_000  # 8 MB of kernel values at a time


def chunks(n_rows: int, n_columns: int, size: int = 1) -> Iterator[slice]:
    """Blocks of rows that are small enough to hold an n_columns-wide matrix for.

    With a ``size``, each row stands for so many.
    """
    step = max(max(CHUNK_ENTRIES // max(n_columns, 1), 256) // size, 1)
    return (slice(start, start + step) for start in range(0, n_rows, step))


@dataclass(frozen=True, eq=False)
class Kernel:
    """A kernel with its parameters fixed. With ``units`` it sees each column on its own scale."""

    function: str | Callable[..., Any]
    params: dict[str, Any]
    origin: Array  # the mean of the training rows
    units: Array | None = None

    def centred(self, X: Array) -> Array:
        return X - self.origin if self.units is None else (X - self.origin) / self.units

    def __call__(self, X: Array, Z: Array) -> Array:
        if self.function == "rbf":
            return _rbf(self.centred(X), self.centred(Z), self.params["gamma"])
        if self.units is not None:
            X, Z = self.centred(X), self.centred(Z)
        if callable(self.function):
            K = np.array(self.function(X, Z, **self.params), dtype=float)
            if K.shape != (len(X), len(Z)):
                raise ValueError(
                    f"kernel(X, Z) must return a matrix of shape {(len(X), len(Z))}, with a value "
                    f"for each pair of rows, but it returned shape {K.shape}."
                )
        else:
            with config_context(assume_finite=True), np.errstate(over="ignore"):
                K = pairwise_kernels(X, Z, metric=self.function, **self.params)
        if not np.isfinite(K).all():
            raise ValueError("kernel gave NaN or infinite values. Scale X, or change the kernel.")
        return K

    def matrix(self, X: Array) -> Array:
        """The kernel matrix of X, checked to be symmetric and positive semi-definite."""
        K = self(X, X)
        if self.function in ("rbf", "laplacian", "linear", "cosine"):
            return K
        if not np.allclose(K, K.T, rtol=0, atol=1e-8 * np.abs(K).max()):
            raise ValueError("kernel is not symmetric. Use one with k(x, z) = k(z, x).")
        shifted = K.copy()
        shifted.flat[:: len(K) + 1] += 1e-10 * np.abs(np.diag(K)).sum() + np.finfo(float).tiny
        try:
            linalg.cholesky(shifted.T, overwrite_a=True, check_finite=False)
        except linalg.LinAlgError:
            raise ValueError(
                "kernel is indefinite on these rows, so it defines no lengths or angles. "
                "Use a positive semi-definite kernel, such as 'rbf'."
            ) from None
        return K


def _rbf(X: Array, Z: Array, gamma: float) -> Array:
    """exp(−gamma ‖x − z‖²), from one matrix product where ‖x‖² − 2xᵀz + ‖z‖² keeps its digits."""
    x2, z2 = gamma * np.sum(X**2, axis=1), gamma * np.sum(Z**2, axis=1)
    if min(x2.max(), z2.max()) > 1e4:
        exponent = cdist(X, Z, "sqeuclidean")
        exponent *= -gamma
    else:
        left = np.column_stack([X, x2, np.ones(len(X))])
        exponent = left @ np.column_stack([2 * gamma * Z, -np.ones(len(Z)), -z2]).T
    return np.exp(exponent, out=exponent)


@dataclass(frozen=True, eq=False)
class Expansion:
    """Functions Σ aᵢ k(cᵢ, ·) over the rows c of ``centres``; with no centres, linear functions."""

    kernel: Kernel
    centres: Array | None
    coefficients: Array

    def __call__(self, X: Array) -> Array:
        values = np.empty((len(X), self.coefficients.shape[1]))
        for rows in chunks(len(X), len(self.coefficients)):
            if self.centres is None:
                values[rows] = self.kernel.centred(X[rows]) @ self.coefficients
            else:
                values[rows] = self.kernel(X[rows], self.centres) @ self.coefficients
        return values
