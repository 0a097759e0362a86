"""Theorem 1, judged on left-out rows. It is this book's, and not the paper's.

The theorem uses 𝓕 only through the shadow of 𝓖 on it, G − NΛ, where N holds the normals. The paper
takes Λ from the projection, which closes the gaps of the training rows. Here Λ closes those of the
left-out rows. The pairs and the turn are then the theorem's own.
"""

import numpy as np

from . import multipliers
from .checks import Array, Codes
from .subspaces import InnerProduct, align
from .theorem import PrincipalPairs
from .tolerances import NO_TURN


def left_out_pairs(
    G: Array, N: Array, W: Array, C: Array, gram: Array, person: Codes | None = None
) -> PrincipalPairs:
    """The principal pairs, as mixtures of the functions G, N and W, in that order.

    G, N and W hold left-out values: of the d predictive functions, of the normal to each contrast
    in C, and of each contrast's ridge fit. ``gram`` holds the inner products of them all.
    """
    d, space = G.shape[1], InnerProduct(gram, len(gram))

    # 1. The shadow of 𝓖 that has no gap on left-out rows.
    normals = _usable_normals(N, W, C, person)
    Lambda = multipliers.for_scores(G, W, C, np.hstack([N, W]) @ normals, person)
    predictive, Q = space.orthonormalise(np.eye(len(gram), d))
    shadow, P = space.orthonormalise(np.vstack([np.eye(d), -normals @ Lambda]))

    # 2. A direction of 𝓖 that is itself a normal casts no shadow. Its partner is the function 0,
    #    on an axis of its own, at a right angle to everything.
    lost = d - P.shape[1]
    P = np.block([[P, np.zeros((len(P), lost))], [np.zeros((lost, d - lost)), np.eye(lost)]])
    Q, shadow = np.pad(Q, [(0, lost), (0, 0)]), np.pad(shadow, [(0, 0), (0, lost)])

    # 3. Pair them, as in Theorem 1.
    angles, U, V = align(P, Q)
    return PrincipalPairs(np.where(angles < NO_TURN, 0, angles), shadow @ U, predictive @ V)


def _usable_normals(N: Array, W: Array, C: Array, person: Codes | None) -> Array:
    """A normal for each contrast, as a mixture of N and W.

    In the kernel's geometry a normal is a crude predictor of its contrast. It may do no better than
    chance where the ridge fit does well, and then a huge multiple of it would be needed to close
    the gap. So as far as a normal is not to be trusted, the ridge fit stands in for it.
    """
    directions, _ = multipliers.trusted_directions(W, C, person)
    own = multipliers.trust_in(N, C, directions, person)
    sizes = [np.linalg.norm(each @ directions, axis=0) for each in (N, W)]
    shares = own / sizes[0], (1 - own) / sizes[1]
    return np.vstack([directions * share @ directions.T for share in shares])
