"""What a solver is asked, and what it must offer in return."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ..core.checks import Array
from ..core.messages import Message, Remedy


class NeedsDenseSolve(Exception):
    """The kernel route cannot reach full accuracy on this problem."""


@dataclass(frozen=True, eq=False)
class Variable:
    """The target or one protected attribute, on one set of rows.

    ``contrasts`` J has orthonormal, centred columns that span the indicators of the slices, so
    that values f have the between-slice variance ‖Jᵀf‖²/n. ``count`` SDR directions are wanted.
    With ``only_informative``, the informative ones among them are wanted, but ``at_least`` this
    many. Where an attribute is protected whole, J spans a quantity's own values too, or under the
    paper's direct constraint those alone.
    """

    name: str
    condition: str
    contrasts: Array
    count: int
    only_informative: bool = False
    at_least: int = 0
    quantity: Array | None = None  # a continuous y, standardised, which its slices only approximate

    @property
    def columns(self) -> Array:
        """The contrasts with the variance 1, and then the quantity."""
        J = self.contrasts * np.sqrt(len(self.contrasts))
        return J if self.quantity is None else np.hstack([J, self.quantity])

    def wanted(self, n_informative: int) -> int:
        """Return how many directions to keep, if this many are informative."""
        if not self.only_informative:
            return self.count
        return max(min(self.count, n_informative), self.at_least)


@dataclass(frozen=True, eq=False)
class Problem:
    """One fit. ``rows`` maps each condition, and ``ALL_ROWS``, to its mask.

    ``trends`` holds the ranks of the numeric attributes, from ``core.contrasts.trends``.
    """

    rows: dict[str, NDArray[np.bool_]]
    target: Variable
    target_ranks: NDArray[np.intp]  # the slice of y that each row is in
    protected: list[Variable]
    trends: list[Array]
    constraint: str
    geometry: str

    @property
    def reduced(self) -> list[Variable]:
        """The variables that go through SDR."""
        return [self.target] if self.constraint == "direct" else [self.target, *self.protected]

    def pad(self, A: Array, condition: str) -> Array:
        """Columns over the rows of a condition, with zeros on the other rows."""
        padded = np.zeros((len(self.target_ranks), A.shape[1]))
        padded[self.rows[condition]] = A
        return padded


class Space(Protocol):
    """A way to hold functions as columns of coefficients."""

    problem: Problem
    eta: float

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


def too_few_directions(variable: Variable, count: int, *more: Remedy) -> Message:
    return Message(
        f"The kernel's functions tell the slices of {variable.name} apart in fewer than "
        f"{count} direction(s).",
        "use features that vary more",
        Remedy("ask for fewer with {}", "n_components"),
        Remedy("choose a richer {}", "kernel"),
        Remedy("raise {}", "n_landmarks"),
        *more,
    )
