"""The exact route: a function φa is held as its n coefficients a."""

import numpy as np

from ..core.checks import Array
from ..core.criteria import ALL_ROWS
from ..core.tolerances import EPS
from .krylov import RidgeInverse, krylov_sdr
from .problem import NeedsDenseSolve, Problem, Variable
from .threads import one_thread


class KernelSpace:
    """A ``Space`` that costs one Cholesky factorisation for each set of rows."""

    def __init__(self, K: Array, problem: Problem, eta: float) -> None:
        # Past this ratio the rounding errors of K swamp the ridge term nηI.
        if np.diag(K).mean() > 1e8 * eta:
            raise NeedsDenseSolve
        self.K, self.problem, self.eta = K, problem, eta
        self.inverse = RidgeInverse(K.copy(), eta)
        contrasts = [problem.pad(v.contrasts, v.condition) for v in problem.reduced]
        self.between = {
            v: J.T @ KJ / len(v.contrasts)
            for v, J, KJ in zip(problem.reduced, contrasts, self._values(contrasts), strict=True)
        }

    def count_informative(self, variable: Variable) -> int:
        return int(np.sum(np.linalg.eigvalsh(self.between[variable]) > self.eta))

    def sdr(self, counts: dict[Variable, int]) -> dict[Variable, Array]:
        if any(m > self.count_informative(v) for v, m in counts.items()):
            raise NeedsDenseSolve  # a direction with τ ≤ 1 is not in the Krylov space
        directions = {}
        for condition, rows in self.problem.rows.items():
            variables = [v for v in counts if v.condition == condition]
            if not variables:
                continue
            if condition == ALL_ROWS:
                inverse = self.inverse
            else:
                inverse = RidgeInverse(self.K[np.ix_(rows, rows)], self.eta)
            contrasts, wanted = [v.contrasts for v in variables], [counts[v] for v in variables]
            with one_thread():
                found = krylov_sdr(inverse, contrasts, wanted)
            for v, a in zip(variables, found, strict=True):
                directions[v] = self.problem.pad(a, condition)
        return directions

    def normals(self, directions: dict[Variable, Array]) -> Array:
        problem = self.problem
        if problem.constraint == "direct":
            V = [problem.pad(v.contrasts, v.condition) for v in problem.protected]
        else:
            V = []
            for v, values in zip(directions, self._values(list(directions.values())), strict=True):
                over = v.condition if problem.constraint == "within" else ALL_ROWS
                kept = values[problem.rows[over]]
                V.append(problem.pad(kept - kept.mean(axis=0), over))
        normals = np.hstack([np.empty((len(self.K), 0)), *V])
        # In the data geometry the normal φu solves (ΓK/n + ηI) u = v.
        return self.inverse(normals) if problem.geometry == "data" and V else normals

    def metric(self, B: Array) -> Array:
        values = self.K @ B
        if self.problem.geometry == "rkhs":
            return values
        return self.K @ (values - values.mean(axis=0)) / len(values) + self.eta * values

    def check_accuracy(self, B: Array) -> None:
        """Refuse functions of unit length whose coefficients are so large that aᵀKa is noise."""
        weight = 1.0 if self.problem.geometry == "rkhs" else self.eta
        noise = EPS * np.sqrt(len(B)) * np.diag(self.K).mean() * weight * np.sum(B**2, axis=0)
        if noise.max() > 1e-8:
            raise NeedsDenseSolve

    def _values(self, blocks: list[Array]) -> list[Array]:
        """K times each block, in one pass over K."""
        if not blocks:
            return []
        ends = np.cumsum([block.shape[1] for block in blocks])
        return np.hsplit(self.K @ np.hstack(blocks), ends[:-1])
