"""``core.fair_ridge``, fast: one eigendecomposition serves y, every contrast and every η."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import linalg

from ..core import multipliers
from ..core.checks import Array
from ..core.ridge import Fit, departures, ridges_to_try
from ..core.theorem import PrincipalPairs
from ..core.tolerances import SAME_NORMAL
from .features import Features, choose_features, rough_mean
from .kernels import Kernel, chunks
from .solve import Solution
from .threads import one_thread


@dataclass(frozen=True, eq=False)
class RidgeSolution(Solution):
    """Here ``train`` holds left-out values. ``fitted`` holds the ordinary ones."""

    fitted: PrincipalPairs
    etas: Array  # of y, and of the contrasts
    freedom: float  # the sum of the leverages, for the looser of the two fits


def solve_ridge(
    X: Array,
    kernel: Kernel,
    landmarks: Array | None,
    y: Array,
    C: Array,
    eta: float | None,
    equalise: str,
) -> RidgeSolution:
    """Find both ends of the turn. For decisions y holds 0 and 1, and each end is cut at 0."""
    route, features = choose_features(X, kernel, landmarks, n_matrices=7)
    size = np.abs(y - y.mean()).max() if equalise == "scores" else 1.0
    ridges = _Ridges(features, X, np.column_stack([(y - y.mean()) / size, C]), eta)
    (g, w), fitted = ridges.best()

    # Each end of the turn, f and then g, is a mixture of the fits plus an offset.
    left_out = np.hstack([g.left_out, w.left_out])
    with one_thread():
        if equalise == "scores":
            mixture, offsets = _ends_for_scores(left_out, C)
        else:
            mixture, offsets = _ends_for_decisions(left_out, C, y)
    ends = left_out @ mixture + offsets
    lengths = np.sqrt(np.mean(ends**2, axis=0))
    lengths[lengths == 0] = 1
    mixture, offsets, ends = mixture / lengths, offsets / lengths, ends / lengths
    angles = _angle(*ends.T)
    weights = np.hstack([g.weights, w.weights]) @ mixture
    return RidgeSolution(
        route,
        features.expand(weights),
        ridges.mean @ weights - offsets,
        PrincipalPairs(angles, *np.hsplit(ends, 2)),
        PrincipalPairs(angles, *np.hsplit(fitted @ mixture + offsets, 2)),
        np.array([g.eta, w.eta]),
        float(np.sum(ridges.variances / (ridges.variances + min(g.eta, w.eta)))),
    )


def _ends_for_scores(left_out: Array, C: Array) -> tuple[Array, Array]:
    mixture = _mixture(multipliers.for_scores(left_out[:, 0], left_out[:, 1:], C))
    fair, free = (left_out @ mixture).std(axis=0)
    if fair <= SAME_NORMAL * free:  # g is itself a normal, and only rounding is left of it
        mixture[:, 0] = 0
    return mixture, -left_out.mean(axis=0) @ mixture


def _ends_for_decisions(left_out: Array, C: Array, y: Array) -> tuple[Array, Array]:
    offset = y.mean() - 0.5
    lam = multipliers.for_decisions(left_out[:, 0] + offset, left_out[:, 1:], C)
    mixture, offsets = _mixture(lam), np.array([offset, offset])
    if np.mean((left_out @ mixture[:, 0] + offset > 0) != y) >= 0.5 - abs(offset):
        # Giving everyone the commoner label has no gap at all, and no more error.
        mixture[:, 0], offsets[0] = 0, 1 if offset > 0 else -1
    return mixture, offsets


def _mixture(lam: Array) -> Array:
    """The weights of g and w in g − λᵀw, and in g."""
    return np.column_stack([np.r_[1, -lam], np.r_[1, 0 * lam]])


def _angle(f: Array, g: Array) -> Array:
    """The angle between two vectors of one length, or a right angle if f is 0 or beyond it.

    ε cannot name a larger angle. The turn still runs from one vector to the other. Scores are
    centred, so their cosine is a correlation. Decisions are not, so moving the threshold counts.
    """
    angle = 2 * np.arctan2(np.linalg.norm(f - g), np.linalg.norm(f + g))
    return np.minimum([angle], np.pi / 2)


class _Ridges:
    """Ridge fits to the centred columns V, from three passes over the rows, in chunks.

    Along the principal axes of the features, a ridge divides each coordinate of Cov(Z, V) by its
    variance + η. The first column of V has one η, and the others share another.
    """

    def __init__(self, features: Features, X: Array, V: Array, eta: float | None) -> None:
        self.features, self.X, self.V = features, X, V
        n, r = len(X), features.size
        covariance, cross, total = np.zeros((r, r)), np.zeros((r, V.shape[1])), np.zeros(r)
        shift = rough_mean(features, X)
        for rows in chunks(n, r):
            Z = features(X[rows])
            Z -= shift
            covariance += Z.T @ Z
            cross += Z.T @ V[rows]
            total += Z.sum(axis=0)
        self.mean = shift + total / n
        covariance = (covariance - np.outer(total, total / n)) / n
        varies = np.trace(covariance) > SAME_NORMAL**2 * (self.mean @ self.mean)
        self.etas = ridges_to_try(np.trace(covariance) if varies else 0, eta)
        with one_thread(r):
            variances, self.axes = linalg.eigh(covariance, driver="evd", check_finite=False)
        self.variances, self.cross = np.maximum(variances, 0), self.axes.T @ cross / n

    def best(self) -> tuple[list[Fit], Array]:
        """The fit of the first column and that of the others, and the values of both."""
        n, V = len(self.X), self.V
        shrink = 1 / (self.variances[:, None] + self.etas)
        leverages, errors = np.empty((n, len(self.etas))), np.zeros((V.shape[1], len(self.etas)))
        for rows, Z in self._principal_coordinates():
            leverages[rows] = (1 + Z**2 @ shrink) / n
            for j, column in enumerate(V[rows].T):
                residuals = column[:, None] - Z @ (self.cross[:, [j]] * shrink)
                errors[j] += np.sum((residuals / _free(leverages[rows])) ** 2, axis=0)

        parts = [slice(0, 1), slice(1, None)]
        best = [int(np.argmin(errors[part].sum(axis=0))) for part in parts]
        chosen = np.repeat(best, [1, V.shape[1] - 1])
        weights = self.axes @ (self.cross * shrink[:, chosen])
        fitted = self.features.expand(weights)(self.X) - self.mean @ weights
        left_out = departures(V, (V - fitted) / _free(leverages[:, chosen]))
        fits = [
            Fit(float(self.etas[i]), weights[:, part], left_out[:, part])
            for i, part in zip(best, parts, strict=True)
        ]
        return fits, fitted

    def _principal_coordinates(self) -> Iterator[tuple[slice, Array]]:
        along_axes, mean = self.features.expand(self.axes), self.mean @ self.axes
        for rows in chunks(len(self.X), self.features.size):
            Z = along_axes(self.X[rows])
            Z -= mean
            yield rows, Z


def _free(leverages: Array) -> Array:
    """1 − leverage, which only rounding can bring to zero."""
    return np.maximum(1 - leverages, SAME_NORMAL**2)
