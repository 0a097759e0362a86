"""What every solver returns: the two ends of the turn, which serve every ε."""

from dataclasses import dataclass, field, replace

import numpy as np

from ..core.checks import Array, Codes
from ..core.theorem import PrincipalPairs
from .kernels import Expansion


@dataclass(frozen=True, eq=False)
class Solution:
    """The functions f₁…f_d and g₁…g_d, less their ``means``.

    ``fitted`` holds their values on the training rows. ``judged`` holds the values by which the
    model is judged: those of each row when it is left out, or for the paper's method ``fitted``.
    """

    route: str
    functions: Expansion
    means: Array
    fitted: PrincipalPairs
    judged: PrincipalPairs
    etas: Array  # of y, and of the attributes
    #: For each variable that got more SDR directions than have τ > 1: how many do, and it got.
    uninformative: dict[str, tuple[int, int]] = field(default_factory=dict)

    def at(self, X: Array) -> PrincipalPairs:
        """The pairs as values on new rows. ``model_basis`` of the result gives the features Π."""
        return as_pairs(self.fitted.angles, self.functions(X) - self.means)

    def settled(self, target_ranks: Codes) -> "Solution":
        """Settle what the theorem leaves free, so that every route agrees."""
        angles, g = self.fitted.angles, self.fitted.g

        # Pairs with the angle 0 can be rotated at will: make them uncorrelated.
        turn, free = np.eye(len(angles)), int(np.sum(angles == 0))
        turn[:free, :free] = np.linalg.eigh(g[:, :free].T @ g[:, :free])[1][:, ::-1]
        # Each pair can change its sign: make gᵢ rise with y, or at least not fall.
        turn *= np.where(target_ranks @ g @ turn < 0, -1, 1)

        both = np.kron(np.eye(2), turn)
        fitted, judged = (
            PrincipalPairs(angles, p.f @ turn, p.g @ turn) for p in (self.fitted, self.judged)
        )
        functions = replace(self.functions, coefficients=self.functions.coefficients @ both)
        return replace(
            self, functions=functions, means=self.means @ both, fitted=fitted, judged=judged
        )


def as_pairs(angles: Array, values: Array) -> PrincipalPairs:
    """The pairs whose f and then g have these values."""
    return PrincipalPairs(angles, *np.hsplit(values, 2))
