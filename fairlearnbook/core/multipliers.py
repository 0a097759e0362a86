"""Where the turn stops: the λ for which g − λᵀw has no gap on left-out rows.

Throughout, C holds the contrasts: orthogonal columns of variance 1, so that a function f has the
gaps Cᵀf/n. W holds their left-out fits, and g is the left-out fit of y. ``person`` numbers the
people, if some have several rows. Every estimator that is fair on left-out rows stops here.
"""

import numpy as np
from scipy.optimize import least_squares
from scipy.special import expit

from .checks import Array, Codes

#: A gap in decisions may keep so many standard errors. Closing the rest would chase noise.
SLACK = 0.5


def trusted_directions(W: Array, C: Array, person: Codes | None = None) -> tuple[Array, Array]:
    """The mixtures of contrasts that X can predict, as columns, and a trust in (0, 1] for each.

    The eigenvectors depend on the span of C alone, and so on no choice of a reference group.
    """
    directions = np.linalg.eigh(C.T @ W + W.T @ C)[1]
    trust = trust_in(W, C, directions, person)
    return directions[:, trust > 0], trust[trust > 0]


def trust_in(W: Array, C: Array, directions: Array, person: Codes | None) -> Array:
    """How sure we are, from 0 to 1, that each mixture of W predicts that mixture of C.

    λ divides a gap by the covariance of a contrast with its fit. If X cannot predict the contrast,
    both are chance, and λ explodes. So measure their correlation in standard errors, 1/√n each.
    Chance can give the best of k mixtures about 1 + √k, and trust rises from there over two more.
    A person's rows that agree in the contrast count as one.
    """
    (n, k), c, w = C.shape, C @ directions, W @ directions
    people = np.arange(n) if person is None else person
    repeats = np.maximum([np.sum(np.bincount(people, column) ** 2) / n for column in c.T], 1)
    spread = np.where(w.std(axis=0) > 0, w.std(axis=0), np.inf)
    evidence = np.mean(c * w, axis=0) / spread * np.sqrt(n / repeats)
    return np.clip((evidence - 1 - np.sqrt(k)) / 2, 0, 1)


def for_scores(
    G: Array, W: Array, C: Array, normals: Array | None = None, person: Codes | None = None
) -> Array:
    """Solve Cᵀ(G − NΛ) = 0. A direction that is trusted in part loses that part of its gap.

    G holds one fit of y, or a column for each direction of 𝓖. N holds the ``normals`` of 𝓕, one
    for each contrast. By default they are W, as they are in the data geometry.
    """
    directions, trust = trusted_directions(W, C, person)
    c, N = C @ directions, (W if normals is None else normals) @ directions
    return directions @ np.linalg.solve(c.T @ N, (c * trust).T @ G)


def for_decisions(margin: Array, W: Array, C: Array, person: Codes | None = None) -> Array:
    """Solve Cᵀδ = 0 for δ = 1[margin − Wλ > 0], where the margin is P(y = 1 | x) − ½.

    A gap may keep its slack, and its untrusted part.
    """
    directions, trust = trusted_directions(W, C, person)
    n, spread = len(C), margin.std()
    c, w = C @ directions, W @ directions
    selected = (margin > 0) - np.mean(margin > 0)
    gaps, errors = selected @ c / n, np.std(selected[:, None] * c, axis=0) / np.sqrt(n)
    allowed = SLACK * errors + (1 - trust) * np.abs(gaps)
    if np.all(np.abs(gaps) <= allowed):
        return np.zeros(C.shape[1])

    # A step function has no slope to follow. So smooth it, and sharpen it by stages.
    units, solved = spread / w.std(axis=0), np.zeros(len(trust))
    for width in np.geomspace(0.4, 0.4 / np.sqrt(n), 5):
        solved = _meet(margin / spread, w * units / spread, c, allowed, width, solved)
    return directions @ (units * solved)


def _meet(margin: Array, w: Array, c: Array, allowed: Array, width: float, start: Array) -> Array:
    """Solve gap = allowed × sign(λ), with the threshold and the sign smoothed over this width.

    So either a multiplier is 0 and its gap is allowed, or its gap has just come down to the limit.
    """

    def misses(lam: Array) -> Array:
        return expit((margin - w @ lam) / width) @ c / len(c) - allowed * np.tanh(lam / width)

    def slopes(lam: Array) -> Array:
        chance = expit((margin - w @ lam) / width)
        of_gaps = (c.T * (chance * (1 - chance))) @ w / len(c)
        return -(of_gaps + np.diag(allowed * (1 - np.tanh(lam / width) ** 2))) / width

    return least_squares(misses, start, slopes, method="lm").x
