"""From the parameters of the paper's estimators to a solver's problem."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .._solvers.problem import Problem, Variable
from ..core.checks import Array, Mask, check_choice, check_directions
from ..core.constraints import CONSTRAINTS
from ..core.contrasts import attribute_columns, standardised
from ..core.criteria import ALL_ROWS, centred_columns, on_rows
from ..core.sdr import is_discrete, slice_labels
from ..core.subspaces import orthonormal_basis
from .inputs import TARGET, Attribute, Training, check_groups, per_attribute


@dataclass(frozen=True)
class Reduction:
    """The parameters that say which subspaces to find. They have the estimators' names."""

    n_components: int
    n_protected_components: int | Sequence[int | None] | None
    constraint: str
    geometry: str
    n_slices: int
    fair_on: str

    def problem(self, data: Training) -> Problem:
        check_choice(self.constraint, "constraint", CONSTRAINTS)
        check_choice(self.geometry, "geometry", ("rkhs", "data"))
        ranks = slice_labels(data.y, self.n_slices)
        check_groups(ranks, TARGET)
        check_directions(self.n_components, "n_components", ranks.max() + 1, TARGET)
        J = _basis(centred_columns(ranks, True))
        quantity = None if is_discrete(data.y) else standardised(centred_columns(data.y, False))
        target = Variable(TARGET, ALL_ROWS, J, self.n_components, quantity=quantity)
        counts = per_attribute(
            self.n_protected_components, len(data.attributes), "n_protected_components"
        )
        protected = [
            self._protected(attribute, None if self.constraint == "direct" else m, condition, rows)
            for attribute, m in zip(data.attributes, counts, strict=True)
            for condition, rows in data.conditions.items()
        ]
        rows = {ALL_ROWS: np.ones(len(ranks), dtype=bool)} | data.conditions
        return Problem(rows, target, ranks, protected, self.constraint, self.geometry)

    def _protected(self, a: Attribute, m: int | None, condition: str, rows: Mask) -> Variable:
        name, s = on_rows(a.described, condition), a.values[rows]
        labels = slice_labels(s, self.n_slices, discrete=a.discrete)
        check_directions(1 if m is None else m, "n_protected_components", labels.max() + 1, name)
        if m is not None:
            return Variable(name, condition, _basis(centred_columns(labels, True)), m)
        if self.fair_on == "left_out":  # take every contrast: the stop ignores those of chance
            J = _basis(attribute_columns(a.values, a.discrete, rows, self.n_slices))
            return Variable(name, condition, J, J.shape[1], only_informative=True)
        if self.constraint == "direct":
            return Variable(name, condition, _basis(centred_columns(s, a.discrete)), 0)
        J = _basis(centred_columns(labels, True))
        return Variable(name, condition, J, J.shape[1] if a.discrete else 1, only_informative=True)


def _basis(columns: Array) -> Array:
    Q = orthonormal_basis(columns)
    return Q - Q.mean(axis=0)
