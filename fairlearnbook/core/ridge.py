"""Kernel ridge regression, and what it predicts for each row when that row is left out."""

from dataclasses import dataclass

import numpy as np

from .checks import Array
from .messages import Message, Remedy

#: The values of η to try, as multiples of the kernel's total variance. The least interpolates, and
#: leaves 1 − leverage about half of its digits. The greatest shrinks every fit below a tenth.
RIDGES = 10 ** np.linspace(-9, 1, 41)


@dataclass(frozen=True, eq=False)
class Fit:
    """Ridge fits to several columns. Each is a departure from its column's mean.

    ``weights`` give the functions. ``left_out`` holds, in row i, their values at xᵢ when row i
    takes no part in the fit or in the mean.
    """

    eta: float
    weights: Array
    left_out: Array


def best_ridge(K: Array, V: Array, eta: float | None) -> Fit:
    """Fit the columns of V with this η, or else with the η of least leave-one-out error."""
    n = len(K)
    K = K - K.mean(axis=0) - K.mean(axis=1, keepdims=True) + K.mean()  # ΓKΓ
    V = V - V.mean(axis=0)
    fits, errors = [], []
    for each in ridges_to_try(np.trace(K) / n, eta):
        # The fit is linear in V: its values are HV, and H's diagonal holds the leverages.
        inverse = np.linalg.inv(K + n * each * np.eye(n))
        H = 1 / n + K @ inverse
        residuals = (V - H @ V) / (1 - np.diag(H))[:, None]
        fits.append(Fit(float(each), inverse @ V, departures(V, residuals)))
        errors.append(np.sum(residuals**2))
    return fits[np.argmin(errors)]


def ridges_to_try(variance: float, eta: float | None) -> Array:
    if not variance > 0:
        raise ValueError(
            Message(
                "The kernel's functions do not vary on these rows.",
                "check that the features vary",
                Remedy("raise {}", "gamma"),
            )
        )
    return variance * RIDGES if eta is None else np.array([float(eta)])


def departures(V: Array, residuals: Array) -> Array:
    """Each left-out prediction of the centred V, less the mean of the other rows.

    That mean is −V/(n − 1). Left in, it would give a useless fit a correlation of −1 with V.
    """
    return V - residuals + V / (len(V) - 1)
