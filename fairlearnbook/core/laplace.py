"""The same latent function as the log-odds of two classes, by Laplace's approximation."""

import numpy as np

from .checks import Array
from .gaussian_process import Posterior, climb
from .messages import Message, Remedy


def laplace_posterior(features: Array, positive: Array, near: Posterior | None = None) -> Posterior:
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
    log_prior = climb(laplace.slope, guess, -14.0 - np.log(n), 14.0, accuracy=1e-6)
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
        raise ValueError(
            Message(
                "The classifier did not converge.", Remedy("raise {}", "eta"), "scale the features"
            )
        )

    def slope(self, log_prior: float) -> float:
        """Twice the derivative of the log marginal likelihood with respect to log λ."""
        covariance = self.find_mode(log_prior)
        precision, beta, p = np.exp(-log_prior), self.weights[1:], self.p
        explicit = precision * (beta @ beta + np.trace(covariance[1:, 1:])) - len(beta)
        # λ also moves the mode, and with it the curvature p(1 − p) of each row.
        drift = precision * (covariance[:, 1:] @ beta) @ self.design
        spread = np.sum(self.design * (covariance @ self.design), axis=0)
        return float(explicit - (spread * drift) @ (p * (1 - p) * (1 - 2 * p)))
