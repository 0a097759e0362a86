"""Choose a route, find the principal pairs, and keep what serves every ε."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from ..core.checks import Array
from ..core.theorem import PrincipalPairs
from .feature_space import FeatureSpace
from .features import choose_features, is_linear
from .kernel_space import KernelSpace
from .kernels import Expansion, Kernel, check_memory
from .pairs import NoFairDirection, pairs_from_normals
from .problem import Flexibility, NeedsDenseSolve, Problem, Space, Variable
from .threads import one_thread


@dataclass(frozen=True, eq=False)
class Solution:
    """The functions f₁…f_d, g₁…g_d, centred on the training rows, and their angles."""

    route: str
    functions: Expansion
    means: Array
    train: PrincipalPairs  # the pairs as values on the training rows

    def at(self, X: Array) -> PrincipalPairs:
        """The pairs as values on new rows. ``model_basis`` of the result gives the features Π."""
        return PrincipalPairs(self.train.angles, *np.hsplit(self.functions(X) - self.means, 2))


@dataclass(frozen=True, eq=False)
class Findings:
    """What the warnings need: each SDR variable's number of informative directions, and more."""

    informative: dict[Variable, int]
    flexibility: Flexibility


def solve(
    X: Array, kernel: Kernel, landmarks: Array | None, problem: Problem
) -> tuple[Solution, Findings]:
    if landmarks is None and not is_linear(X, kernel, landmarks):
        with suppress(NeedsDenseSolve, NoFairDirection):
            return _solve_with_kernel_matrix(X, kernel, problem)
    route, features = choose_features(X, kernel, landmarks, 6 + len(problem.rows))
    space = FeatureSpace(features, X, problem)
    with one_thread(features.size):
        pairs, findings = _pairs(space, problem, least_cos=1e-9)
    functions = features.expand(np.hstack([pairs.f, pairs.g]))
    return _finish(route, pairs.angles, functions, functions(X), problem), findings


def _solve_with_kernel_matrix(
    X: Array, kernel: Kernel, problem: Problem
) -> tuple[Solution, Findings]:
    check_memory(len(X), 3)
    space = KernelSpace(kernel.matrix(X), problem)
    # Lengths come from aᵀKa here, too coarse to tell a small σ from none: leave that to "dense".
    pairs, findings = _pairs(space, problem, least_cos=1e-2)
    coefficients = np.hstack([pairs.f, pairs.g])
    space.check_accuracy(coefficients)
    functions = Expansion(kernel, X.copy(), coefficients)
    return _finish("krylov", pairs.angles, functions, space.K @ coefficients, problem), findings


def _pairs(space: Space, problem: Problem, least_cos: float) -> tuple[PrincipalPairs, Findings]:
    informative = {v: space.count_informative(v) for v in problem.reduced}
    directions = space.sdr({v: m for v, count in informative.items() if (m := v.wanted(count))})
    A = directions.pop(problem.target)
    pairs = pairs_from_normals(space.normals(directions), A, space.metric, least_cos)
    return pairs, Findings(informative, space.flexibility())


def _finish(
    route: str, angles: Array, functions: Expansion, values: Array, problem: Problem
) -> Solution:
    """Centre the pairs, and settle what the theorem leaves free so that every route agrees."""
    means = values.mean(axis=0)
    f, g = np.hsplit(values - means, 2)

    # Pairs with the angle 0 can be rotated at will: make them uncorrelated.
    turn, free = np.eye(len(angles)), int(np.sum(angles == 0))
    turn[:free, :free] = np.linalg.eigh(g[:, :free].T @ g[:, :free])[1][:, ::-1]
    # Each pair can change its sign: make gᵢ rise with y, or at least not fall.
    turn *= np.where(problem.target_ranks @ g @ turn < 0, -1, 1)

    both = np.kron(np.eye(2), turn)
    functions = replace(functions, coefficients=functions.coefficients @ both)
    return Solution(route, functions, means @ both, PrincipalPairs(angles, f @ turn, g @ turn))
