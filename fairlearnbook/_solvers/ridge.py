"""``core.fair_ridge``, with the ridge fits done fast, as the two ends of a turn."""

import numpy as np

from ..core import multipliers
from ..core.checks import Array, Codes
from ..core.tolerances import SAME_NORMAL
from .features import Features
from .ridges import Ridges
from .solution import Solution, as_pairs
from .threads import one_thread


def solve_ridge(
    features: Features,
    X: Array,
    person: Codes,
    y: Array,
    C: Array,
    eta: float | None,
    equalise: str,
) -> Solution:
    """Find both ends of the turn. For decisions y holds 0 and 1, and each end is cut at 0."""
    size, k = np.abs(y - y.mean()).max() if equalise == "scores" else 1.0, C.shape[1]
    ridges = Ridges(features, X, np.column_stack([(y - y.mean()) / size, C]), person)
    etas = [ridges.best_eta(part) if eta is None else eta for part in np.s_[:1, 1:]]
    fits = ridges.fit(np.eye(1 + k), np.repeat(etas, [1, k]))

    # Each end of the turn, f and then g, is a mixture of the fits plus an offset.
    with one_thread():
        if equalise == "scores":
            mixture, offsets = _ends_for_scores(fits.left_out, C, person, ridges.rank)
        else:
            mixture, offsets = _ends_for_decisions(fits.left_out, C, person, y)
    ends = fits.left_out @ mixture + offsets
    lengths = np.sqrt(np.mean(ends**2, axis=0))
    lengths[lengths == 0] = 1
    mixture, offsets, ends = mixture / lengths, offsets / lengths, ends / lengths
    angles, weights = _angle(*ends.T), fits.weights @ mixture
    return Solution(
        features.route,
        ridges.expand(weights),
        ridges.mean @ weights - offsets,
        as_pairs(angles, fits.fitted @ mixture + offsets),
        as_pairs(angles, ends),
        np.array(etas),
        ridges.freedom(min(etas)),
    )


def _ends_for_scores(left_out: Array, C: Array, person: Codes, rank: int) -> tuple[Array, Array]:
    g, W = left_out[:, 0], left_out[:, 1:]
    mixture = _mixture(multipliers.for_scores(g, W, C, person=person))
    fair, free = (left_out @ mixture).std(axis=0)
    # Nothing is left of a g that is itself a normal, as every function is if the normals are many.
    if fair <= SAME_NORMAL * free or len(multipliers.trusted_directions(W, C, person)[1]) >= rank:
        mixture[:, 0] = 0
    return mixture, -left_out.mean(axis=0) @ mixture


def _ends_for_decisions(left_out: Array, C: Array, person: Codes, y: Array) -> tuple[Array, Array]:
    offset = y.mean() - 0.5
    lam = multipliers.for_decisions(left_out[:, 0] + offset, left_out[:, 1:], C, person)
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
