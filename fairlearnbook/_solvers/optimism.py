"""An estimate of what the paper's f and g would be at each training row, had it been left out.

It costs no second fit. Both g and the normal e = g − σf are weighted sums of a bump at each row,
so we take away each row's own part. The row's leverage is replaced by the mean leverage, as in
generalised cross-validation, and the weights of e by those of the direct constraint. That is
accurate enough to warn by, and nothing else uses it.
"""

import numpy as np

from ..core.checks import Array
from ..core.subspaces import orthonormal_basis
from ..core.theorem import PrincipalPairs
from .problem import Flexibility, Problem


def estimate_left_out(
    train: PrincipalPairs, problem: Problem, flexibility: Flexibility
) -> PrincipalPairs:
    """``train`` holds the centred values of the pairs on the training rows."""
    g, n, J = train.g, len(train.g), problem.target.contrasts
    odds = flexibility.leverage / (1 - flexibility.leverage)

    # By Algorithm 2, g is a ridge fit with the residuals JJᵀg − κg, where κ = 1 − 1/τ. Their
    # product with g is nη⟨g, g⟩, which gives κ. It is a fit to JJᵀg/κ, with the ridge η/κ.
    total, between = g.T @ g, J @ (J.T @ g)
    unit = np.eye(len(total))
    penalty = n * problem.eta * unit if problem.geometry == "rkhs" else n * unit - total
    kappa = np.linalg.lstsq(total, g.T @ between - penalty)[0]
    rescale = np.clip(np.diag(kappa), 0.1, 1) ** (flexibility.decay - 1)
    new_g = g - odds * rescale * (between - g @ kappa)

    # e is fitted to some mixture v of the contrasts, and mean(v e) is its squared length, sin²θ.
    e = g - np.cos(train.angles) * train.f
    C = _contrasts(problem)
    v = C @ (C.T @ e)
    overlap = np.mean(v * e, axis=0)
    v *= np.sin(train.angles) ** 2 / np.where(overlap > 0, overlap, np.inf)
    own = flexibility.variance / n * v if problem.geometry == "rkhs" else odds * (v - e)
    return PrincipalPairs(train.angles, (new_g - (e - own)) / np.cos(train.angles), new_g)


def _contrasts(problem: Problem) -> Array:
    return orthonormal_basis(
        np.hstack([problem.pad(v.contrasts, v.condition) for v in problem.protected])
    )
