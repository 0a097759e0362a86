"""The fair Gaussian process: a latent function μ + Π(x)β with β ~ N(0, λI). O(nd²) throughout."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.optimize import brentq

from ..core.checks import Array


@dataclass(frozen=True, eq=False)
class Posterior:
    """β is normal with this mean and covariance, given the fitted μ, λ and noise variance."""

    intercept: float
    mean: Array
    covariance: Array
    prior_variance: float
    log_marginal_likelihood: float
    noise_variance: float = np.nan


def constant(y: Array, d: int, classifies: bool) -> Posterior:
    """The fit in which the d features have the prior variance 0, so that μ is all there is."""
    n, mean, nothing = len(y), float(y.mean()), (np.zeros(d), np.zeros((d, d)), 0.0)
    if classifies:
        fit = n * (mean * np.log(mean) + (1 - mean) * np.log(1 - mean))
        return Posterior(float(np.log(mean / (1 - mean))), *nothing, fit)
    return Posterior(mean, *nothing, -0.5 * n * (np.log(2 * np.pi * y.var()) + 1), float(y.var()))


def regress(features: Array, y: Array) -> Posterior:
    """Fit y = μ + Πβ + noise, choosing μ, λ and the noise variance ν by marginal likelihood.

    The features are centred, so μ is the mean of y. In the singular vectors of Π the covariance
    λΠΠᵀ + νI is diagonal, and for a given ratio λ/ν the best ν has a closed form.
    """
    n, unit = len(y), float(np.abs(y - y.mean()).max())  # in this unit no power of y overflows
    centred = (y - y.mean()) / unit
    U, lengths, Vt = np.linalg.svd(features, full_matrices=False)
    inside, power = U.T @ centred, lengths**2
    outside = float(np.sum((centred - U @ inside) ** 2))

    def noise_and_evidence(log_ratio: Array) -> tuple[Array, Array]:
        growth = 1 + np.exp(log_ratio)[:, None] * power
        noise = (outside + np.sum(inside**2 / growth, axis=1)) / n
        return noise, -0.5 * (n * np.log(2 * np.pi * noise) + n + np.log(growth).sum(axis=1))

    def slope(log_ratio: float) -> float:
        shrink = 1 / (1 + np.exp(log_ratio) * power)
        misfit = inside**2 * shrink
        return float(n * misfit @ (1 - shrink) / (outside + misfit.sum()) - np.sum(1 - shrink))

    # With d > 1 there can be several maxima, so look at a grid before refining.
    grid = np.arange(-14.0, 45.0) - np.log(power.max())
    best = grid[np.argmax(noise_and_evidence(grid)[1])]
    log_ratio = _climb(slope, best, grid[0], grid[-1])
    noise, evidence = (float(value[0]) for value in noise_and_evidence(np.array([log_ratio])))
    prior = float(np.exp(log_ratio) * noise)
    variances = 1 / (power / noise + 1 / prior)
    mean = Vt.T @ (variances * lengths * inside / noise)
    return Posterior(
        float(y.mean()),
        unit * mean,
        unit**2 * (Vt.T * variances) @ Vt,
        unit**2 * prior,
        evidence - n * float(np.log(unit)),
        unit**2 * noise,
    )


def classify(features: Array, positive: Array, near: Posterior | None = None) -> Posterior:
    """Fit P(y = 1) = logistic(μ + Πβ) by Laplace's approximation, with a flat prior on μ.

    λ maximises the approximate marginal likelihood.
    A posterior ``near`` the answer, such as that of the last ε, shortens the search.
    """
    n, d = features.shape
    unit = float(np.sqrt(np.mean(features**2)))
    start = np.zeros(d + 1) if near is None else np.r_[near.intercept, near.mean * unit]
    if np.linalg.norm(start) > 8:  # so sure of every label that Newton would see no curvature
        start = np.zeros(d + 1)
    laplace = _Laplace(np.vstack([np.ones(n), features.T / unit]), positive, start)
    # For a d-dimensional β that the data pin down, the best λ is close to ‖β‖²/d.
    laplace.find_mode(0.0)
    guess = np.log(laplace.weights[1:] @ laplace.weights[1:] / d + 1e-6)
    log_prior = _climb(laplace.slope, guess, -14.0 - np.log(n), 14.0, accuracy=1e-6)
    covariance = laplace.find_mode(log_prior)
    beta = laplace.weights[1:]
    evidence = -laplace.loss(laplace.weights, laplace.latent, np.exp(-log_prior)) + 0.5 * (
        np.linalg.slogdet(covariance)[1] - d * log_prior + np.log(2 * np.pi)
    )
    return Posterior(
        float(laplace.weights[0]),
        beta / unit,
        covariance[1:, 1:] / unit**2,
        float(np.exp(log_prior) / unit**2),
        float(evidence),
    )


class _Laplace:
    """The posterior mode of (μ, β) for logistic regression. Each search starts from the last."""

    def __init__(self, design: Array, positive: Array, start: Array) -> None:
        self.design, self.positive = design, positive  # a row for each weight
        self._move(start)

    def _move(self, weights: Array) -> None:
        self.weights, self.latent = weights, weights @ self.design
        self.p = 0.5 + 0.5 * np.tanh(self.latent / 2)  # the logistic function
        self.score = self.design @ (self.positive - self.p)
        self.information = (self.design * (self.p * (1 - self.p))) @ self.design.T

    def loss(self, weights: Array, latent: Array, precision: float) -> float:
        misfit = np.sum(np.maximum(latent, 0) + np.log1p(np.exp(-np.abs(latent))))
        misfit -= self.positive @ latent
        return float(misfit + 0.5 * precision * weights[1:] @ weights[1:])

    def find_mode(self, log_prior: float) -> Array:
        """Newton's method. Returns the posterior covariance at the mode."""
        precision = np.exp(-log_prior)
        penalty = np.r_[0.0, np.full(len(self.weights) - 1, precision)]
        for _ in range(200):
            covariance = np.linalg.inv(self.information + np.diag(penalty))
            gradient = self.score - penalty * self.weights
            step = covariance @ gradient
            if gradient @ step < 1e-14:
                return covariance
            # A step that moves no latent value by more than 1 is sure to go downhill.
            while np.abs(change := step @ self.design).max() > 1 and self.loss(
                self.weights + step, self.latent + change, precision
            ) > self.loss(self.weights, self.latent, precision):
                step = step / 2
            self._move(self.weights + step)
        raise ValueError("The classifier did not converge. Raise eta, or scale the features.")

    def slope(self, log_prior: float) -> float:
        """Twice the derivative of the log marginal likelihood with respect to log λ."""
        covariance = self.find_mode(log_prior)
        precision, beta, p = np.exp(-log_prior), self.weights[1:], self.p
        explicit = precision * (beta @ beta + np.trace(covariance[1:, 1:])) - len(beta)
        # λ also moves the mode, and with it the curvature p(1 − p) of each row.
        drift = precision * (covariance[:, 1:] @ beta) @ self.design
        spread = np.sum(self.design * (covariance @ self.design), axis=0)
        return float(explicit - (spread * drift) @ (p * (1 - p) * (1 - 2 * p)))


def _climb(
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
