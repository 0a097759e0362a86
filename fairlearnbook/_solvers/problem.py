"""What a solver is asked, and what it must offer in return."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np
from numpy.typing import NDArray

from ..core.checks import Array

N_PROBES = 4


class NeedsDenseSolve(Exception):
    """The kernel route cannot reach full accuracy on this problem."""


@dataclass(frozen=True, eq=False)
class Variable:
    """The target or one protected attribute, on one set of rows.

    ``contrasts`` J has orthonormal, centred columns that span the indicators of the slices, so
    that values f have the between-slice variance ‖Jᵀf‖²/n. Under the direct constraint J spans
    the attribute itself. ``count`` directions are wanted; if ``only_informative``, at most so many.
    """

    name: str
    condition: str
    contrasts: Array
    count: int
    only_informative: bool = False

    def wanted(self, n_informative: int) -> int:
        return min(self.count, n_informative) if self.only_informative else self.count


@dataclass(frozen=True, eq=False)
class Problem:
    """One fit. ``rows`` maps each condition, and ``ALL_ROWS``, to its mask."""

    rows: dict[str, NDArray[np.bool_]]
    target: Variable
    target_ranks: NDArray[np.intp]  # the slice of y that each row is in
    protected: list[Variable]
    constraint: str
    geometry: str
    eta: float

    @property
    def reduced(self) -> list[Variable]:
        """The variables that go through SDR."""
        return [self.target] if self.constraint == "direct" else [self.target, *self.protected]

    def pad(self, A: Array, condition: str) -> Array:
        """Columns over the rows of a condition, with zeros on the other rows."""
        padded = np.zeros((len(self.target_ranks), A.shape[1]))
        padded[self.rows[condition]] = A
        return padded


@dataclass(frozen=True)
class Flexibility:
    """How closely a fit with the ridge η can follow each row.

    ``leverage`` is the mean weight h of a row in its own fitted value. As η grows by a small share,
    h/(1 − h) falls by ``decay`` times that share. ``variance`` is the mean of k(x, x), centred.
    """

    leverage: float
    decay: float
    variance: float

    @classmethod
    def probe(cls, miss: Callable[[Array], Array], size: int, n: int, variance: float) -> Self:
        """``miss`` multiplies by I − H. For random signs z, the mean of zᵀHz is the trace of H."""
        signs = np.random.default_rng(0).choice([-1.0, 1.0], size=(size, N_PROBES))
        missed = miss(signs)
        kept = (signs - missed) / (N_PROBES * n)
        leverage = float(np.clip(np.sum(signs * kept), 1e-12, 1 - 1e-12))
        decay = np.sum(missed * kept) / (leverage * (1 - leverage))
        return cls(leverage, float(np.clip(decay, 0, 1)), float(variance))


class Space(Protocol):
    """A way to hold functions as columns of coefficients."""

    def count_informative(self, variable: Variable) -> int:
        """How many SDR directions have τ > 1.

        Σ_total − (Σ_within + ηI) = Σ_between − ηI, so by Sylvester's law of inertia there is one
        for each eigenvalue of Σ_between above η. That takes only an (H − 1)×(H − 1) matrix.
        """

    def sdr(self, counts: dict[Variable, int]) -> dict[Variable, Array]:
        """So many leading SDR directions of each variable."""

    def normals(self, directions: dict[Variable, Array]) -> Array:
        """Functions that span the complement of 𝓕 in the problem's geometry."""

    def metric(self, B: Array) -> Array:
        """The matrix of the problem's inner product, times B."""

    def flexibility(self) -> Flexibility:
        """How closely a ridge fit on all the rows follows them."""
