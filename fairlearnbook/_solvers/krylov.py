"""SDR from one Cholesky factor: a block Krylov iteration with a Rayleigh–Ritz solve.

Let P = (ΓKΓ + nηI)⁻¹, and let Hat = I − nηP be the smoother of kernel ridge regression. With the
centred values f = ΓKa and the slice contrasts J, Algorithm 2's equation becomes

    Hat⁻¹ f = f/τ + JJᵀf,    a = P (f/τ + JJᵀf).

An f with τ > 1 is a ridge regression on J with the penalty ητ/(τ − 1) in place of η, so it lies
close to the span of J, Hat J, Hat² J, …, and the closer the larger τ is. A rare group has a τ
near 1, and so a large penalty. Its f lies close to the span of J, KJ, K²J, … instead. So an
iteration that is slow goes on with both kinds of power.
"""

from functools import partial

import numpy as np
from scipy import linalg

from ..core.checks import Array
from .problem import NeedsDenseSolve

TOLERANCE = 1e-11  # on the residual of the equation, relative to f
PLAIN_STEPS = 12  # with powers of Hat alone, which is all that two large groups need
MOST_STEPS = 80
MOST_COLUMNS = 600


class RidgeInverse:
    """Multiplies centred vectors by P = (ΓKΓ + nηI)⁻¹. It overwrites K."""

    def __init__(self, K: Array, eta: float) -> None:
        self.shift = len(K) * eta
        K.flat[:: len(K) + 1] += self.shift
        try:
            self.L, _ = linalg.cho_factor(K.T, lower=True, overwrite_a=True, check_finite=False)
        except linalg.LinAlgError:
            raise NeedsDenseSolve from None
        self.ones = self._solve(np.ones((len(K), 1)))[:, 0]

    def __call__(self, B: Array) -> Array:
        # Centring K changes the solution by a multiple of (K + nηI)⁻¹1: the one that centres it.
        solved = self._solve(B)
        return solved - np.outer(self.ones, solved.sum(axis=0) / self.ones.sum())

    def kernel_times(self, B: Array) -> Array:
        """KB, from the factor."""
        trmm = partial(linalg.blas.dtrmm, 1.0, self.L, lower=True)
        return trmm(trmm(B, trans_a=True)) - self.shift * B

    def _solve(self, B: Array) -> Array:
        if B.shape[1] > 4:
            return linalg.cho_solve((self.L, True), B, check_finite=False)
        trsv = partial(linalg.blas.dtrsv, self.L, lower=True)  # a few columns go faster one by one
        return np.column_stack([trsv(trsv(b), trans=True) for b in B.T])


def krylov_sdr(P: RidgeInverse, contrasts: list[Array], counts: list[int]) -> list[Array]:
    """The coefficients of the leading directions, for several variables on the same rows."""
    Q = PQ = np.empty((len(contrasts[0]), 0))
    QPQ = np.empty((0, 0))
    block = smooth = _new_directions(np.hstack(contrasts), Q)
    width = block.shape[1]  # so many of the block's columns are powers of Hat
    for step in range(1, MOST_STEPS + 1):
        if block.shape[1] == 0 or Q.shape[1] + block.shape[1] > MOST_COLUMNS:
            break
        solved = P(block)
        overlap = Q.T @ solved
        QPQ = np.block([[QPQ, overlap], [overlap.T, block.T @ solved]])
        Q, PQ = np.hstack([Q, block]), np.hstack([PQ, solved])

        # Rayleigh–Ritz: the same equation, with Hat replaced by QᵀHatQ.
        hat = np.eye(Q.shape[1]) - P.shift * QPQ
        sources = _ritz(hat, [Q.T @ J for J in contrasts], counts)

        # The residual is the part of Hat Qb that escapes from the span of Q.
        b = np.hstack(sources)
        residuals = P.shift * np.linalg.norm(PQ @ b - Q @ (QPQ @ b), axis=0)
        if np.all(residuals <= TOLERANCE * np.linalg.norm(hat @ b, axis=0)):
            return [PQ @ source for source in sources]
        block = _new_directions(P.shift * solved[:, :width], Q)
        width = block.shape[1]
        if step >= PLAIN_STEPS and smooth.shape[1]:
            power = P.kernel_times(smooth)
            smooth = _new_directions(power / np.linalg.norm(power), np.hstack([Q, block]))
            block = np.hstack([block, smooth])
    raise NeedsDenseSolve


def _new_directions(B: Array, Q: Array) -> Array:
    """An orthonormal basis of what B, whose columns have length at most 1, adds to Q."""
    for least in (1e-13, 0.5):  # the second round removes what normalising has magnified
        B = B - B.mean(axis=0) - Q @ (Q.T @ B)
        U, lengths, _ = np.linalg.svd(B, full_matrices=False)
        B = U[:, lengths > least]
    return B


def _ritz(hat: Array, contrasts: list[Array], counts: list[int]) -> list[Array]:
    """The vectors f/τ + JJᵀf of the m largest τ. With f = Hat^(1/2) x the problem is symmetric."""
    eigenvalues, vectors = np.linalg.eigh(hat)
    root = vectors * np.sqrt(np.maximum(eigenvalues, 0))
    sources = []
    for J, m in zip(contrasts, counts, strict=True):
        smoothed = root.T @ J
        try:
            tau, x = linalg.eigh(root.T @ root, np.eye(len(hat)) - smoothed @ smoothed.T)
        except linalg.LinAlgError:
            raise NeedsDenseSolve from None
        f = root @ x[:, ::-1][:, :m]
        sources.append(f / tau[::-1][:m] + J @ (J.T @ f))
    return sources
