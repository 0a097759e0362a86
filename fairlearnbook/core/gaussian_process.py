"""The fair Gaussian process: a latent function μ + Π(x)β with β ~ N(0, λI). O(nd²) throughout."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq

from .checks import Array, as_columns


@dataclass(frozen=True, eq=False)
class Posterior:
    """β is normal with this mean and covariance, given μ, λ and the noise variance ν."""

    intercept: float
    mean: Array
    covariance: Array
    prior_variance: float
    log_marginal_likelihood: float
    noise_variance: float = np.nan

    def latent(self, features: Array) -> Array:
        """The mean μ + Π(x)β̂ of the latent function, for each row of features."""
        return self.intercept + features @ self.mean

    def variance(self, features: Array) -> Array:
        """Its variance Π(x) J⁻¹ Π(x)ᵀ."""
        return np.maximum(np.sum(features @ self.covariance * features, axis=1), 0)


def gp_posterior(features: ArrayLike, y: ArrayLike) -> Posterior:
    """Fit y = μ + Πβ + noise, with the likeliest λ and ν. μ is the mean of y.

    Parameters
    ----------
    features : array-like of shape (n, d) or (n,)
        Π, with centred columns.
    y : array-like of shape (n,)
        The target.

    Returns
    -------
    Posterior
        It holds μ as ``intercept``, the ``mean`` and ``covariance`` of β, λ as ``prior_variance``,
        ν as ``noise_variance``, and the ``log_marginal_likelihood``.

    Examples
    --------
    The target has the square 4 along the feature, and 4 in the other 3 dimensions. So ν = 4/3, and
    4λ + ν = 4 gives λ = 2/3. Then J = 4/ν + 1/λ = 4.5, and β̂ = (4/ν)/J = 2/3.

    >>> import fairlearnbook as fb
    >>> fit = fb.gp_posterior([1, -1, 1, -1], [2, 0, 0, -2])
    >>> round(fit.noise_variance, 3), round(fit.prior_variance, 3), fit.mean.round(3)
    (1.333, 0.667, array([0.667]))
    """
    Pi = as_columns(features, "features")
    target = as_columns(np.ravel(y), "y", len(Pi))[:, 0]
    mu = float(target.mean())
    unit = float(np.abs(target - mu).max())  # in this unit no power of y overflows
    if not (unit and Pi.any()):
        raise ValueError("y is constant or the features are all zero, so there is nothing to fit.")
    centred = (target - mu) / unit

    # Chapter 8, Step 4. Along the singular vectors of Π, the covariance λΠΠᵀ + νI is diagonal.
    U, lengths, Vt = np.linalg.svd(Pi, full_matrices=False)
    q, t = lengths**2, U.T @ centred
    lam, nu, evidence = likeliest_variances(q, t, float(np.sum((centred - U @ t) ** 2)), len(Pi))

    # Step 3. J = ΠᵀΠ/ν + I/λ has the eigenvalues q/ν + 1/λ, and β̂ = J⁻¹Πᵀỹ/ν.
    J = q / nu + 1 / lam
    beta, covariance = Vt.T @ (lengths * t / nu / J), (Vt.T / J) @ Vt
    evidence -= len(Pi) * float(np.log(unit))
    return Posterior(mu, unit * beta, unit**2 * covariance, unit**2 * lam, evidence, unit**2 * nu)


def likeliest_variances(q: Array, t: Array, rest: float, n: int) -> tuple[float, float, float]:
    """λ, ν and the log marginal likelihood. ``rest`` is ‖ỹ‖² − Σt², which is noise alone.

    The coordinate tⱼ has the variance ν(1 + rqⱼ), with r = λ/ν. For a given r the best ν is a mean
    square, so the search is over log r alone.
    """

    def noise_and_evidence(log_r: float) -> tuple[float, float]:
        growth = 1 + np.exp(log_r) * q
        nu = (rest + np.sum(t**2 / growth)) / n
        return float(nu), float(-(n * np.log(2 * np.pi * nu) + n + np.log(growth).sum()) / 2)

    def slope(log_r: float) -> float:
        """Twice the derivative of that evidence."""
        shrink = 1 / (1 + np.exp(log_r) * q)
        misfit = t**2 * shrink
        return float(n * misfit @ (1 - shrink) / (rest + misfit.sum()) - np.sum(1 - shrink))

    # With d > 1 there can be several maxima, so look at a grid before refining.
    grid = np.arange(-14.0, 45.0) - np.log(q.max())
    start = max(grid, key=lambda log_r: noise_and_evidence(log_r)[1])
    log_r = climb(slope, start, grid[0], grid[-1])
    nu, evidence = noise_and_evidence(log_r)
    return float(np.exp(log_r) * nu), nu, evidence


def climb(
    slope: Callable[[float], float], start: float, low: float, high: float, accuracy: float = 1e-10
) -> float:
    """Walk uphill from start to a maximum, or to the end of [low, high]."""
    slope = cache(slope)
    here = float(np.clip(start, low, high))
    direction = 1.0 if slope(here) > 0 else -1.0
    step = float(np.clip(2 * abs(slope(here)), accuracy, 0.5))  # the curvature is about 1
    while abs((there := float(np.clip(here + direction * step, low, high))) - here) > 0:
        if slope(there) * direction <= 0:
            return float(brentq(slope, here, there, xtol=accuracy))
        here, step = there, 2 * step
    return here
