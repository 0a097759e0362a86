"""What the paper's three estimators share: their parameters, and the fit of the subspaces."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import is_classifier

from .._solvers.optimism import estimate_left_out
from .._solvers.solve import solve
from . import diagnostics, paper_warnings, settings
from .diagnostics import warn
from .inputs import Training
from .model import FairModel


class PaperModel(FairModel):
    _shared_doc = """
    Parameters
    ----------
    criterion : {"statistical_parity", "equal_opportunity", "equalized_odds"}
        Remove covariance with the attributes over all rows, over the rows of the positive class,
        or within each class.
    epsilon : float in [0, 1]
        The least cosine between the model subspace 𝓜 and the fair subspace 𝓕: 1 is fully fair,
        and 0 unconstrained. Only values above ``cos(angles_[-1])``, often 0.99, do anything.
    n_components : int
        d, the dimension of the predictive subspace 𝓖 and of 𝓜. A binary y allows only 1.
    n_protected_components : int, list of int or None
        m, for all attributes or for each. None takes the informative directions of a discrete
        attribute, and at most one of a continuous attribute.
    constraint : {"within", "pooled", "direct"}
        What a fair function has zero covariance with; see ``mbasis``.
    geometry : {"rkhs", "data"}
        The inner product in which angles are measured: the kernel's, as in the paper, or
        Cov(f, g) + η⟨f, g⟩.
    kernel : {"rbf", "laplacian", "linear", "cosine", "poly", "sigmoid"} or callable
        A callable ``k(X, Z)`` returns a matrix. The kernel must be positive semi-definite.
    gamma : float, "scale" or "auto"
        As in scikit-learn's SVC. For an RBF kernel of width ℓ it is 1/ℓ².
    kernel_params : dict or None
        ``degree`` and ``coef0``, or keyword arguments for a callable kernel.
    eta : float
        η, the ridge term of Algorithm 2.
    n_slices : int
        How many slices a continuous y or attribute is cut into.
    discrete_sensitive : "auto", bool or list of these
        Whether an attribute names groups. "auto": if it is not numeric or has at most 10 values.
    n_landmarks : int, None or "auto"
        How many rows span the Nyström approximation. None is exact. "auto" is exact up to
        4,000 rows, and 500 landmarks beyond.
    pos_label : label or None
        The positive class, for equal opportunity and error rates. By default the greatest label.
    random_state : int, RandomState or None
        Seeds the choice of landmarks.

    Attributes
    ----------
    angles_ : ndarray of shape (d,)
        The canonical angles from 𝓖 to 𝓕, in radians, ascending.
    model_angles_ : ndarray of shape (d,)
        The canonical angles from 𝓜 to 𝓕.
    residual_correlation_ : float
        The largest training correlation, at ε = 1 and on the criterion's rows, between an
        attribute and a linear function of the features. Above 0.05, ``fit`` warns.
    solver_ : {"krylov", "dense", "landmarks", "linear"}
        The route that the fit took.
    """

    def __init__(
        self,
        *,
        criterion: str = "statistical_parity",
        epsilon: float = 1.0,
        n_components: int = 1,
        n_protected_components: int | Sequence[int | None] | None = None,
        constraint: str = "within",
        geometry: str = "rkhs",
        kernel: str | Callable[..., ArrayLike] = "rbf",
        gamma: float | str = "scale",
        kernel_params: dict[str, Any] | None = None,
        eta: float = 1e-4,
        n_slices: int = 10,
        discrete_sensitive: str | bool | Sequence[bool | str] = "auto",
        n_landmarks: int | str | None = "auto",
        pos_label: Any = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.criterion = criterion
        self.epsilon = epsilon
        self.n_components = n_components
        self.n_protected_components = n_protected_components
        self.constraint = constraint
        self.geometry = geometry
        self.kernel = kernel
        self.gamma = gamma
        self.kernel_params = kernel_params
        self.eta = eta
        self.n_slices = n_slices
        self.discrete_sensitive = discrete_sensitive
        self.n_landmarks = n_landmarks
        self.pos_label = pos_label
        self.random_state = random_state

    def _learn(self, data: Training) -> None:
        problem = self._reduction().problem(data.y, data.attributes, data.conditions)
        kernel = settings.make_kernel(data.X, self.kernel, self.gamma, self.kernel_params)
        landmarks = settings.choose_landmarks(data.X, self.n_landmarks, self.random_state)
        warn(*diagnostics.about_data(data))
        solution, findings = solve(data.X, kernel, landmarks, problem)
        warn(*paper_warnings.about_directions(problem, findings.informative))
        self._keep_solution(solution)

        seen, leverage = solution.train, findings.flexibility.leverage
        unseen = estimate_left_out(seen, problem, findings.flexibility)
        worst = diagnostics.largest_correlation(seen.f, data)
        self.residual_correlation_ = worst.size
        advice = paper_warnings.Advice(problem, leverage, is_classifier(self))
        claim = self._overconfidence(*(pairs.model_basis(self.epsilon) for pairs in (seen, unseen)))
        warn(
            *paper_warnings.about_training_rows(seen, worst, data, advice, self.epsilon),
            *paper_warnings.about_new_rows(unseen.f, worst, claim, data, advice, self.epsilon),
            *diagnostics.about_epsilon(self.epsilon, self.angles_[-1], worst, advice.nothing_found),
        )

    def _reduction(self) -> settings.Reduction:
        return settings.Reduction(
            self.n_components,
            self.n_protected_components,
            self.constraint,
            self.geometry,
            self.eta,
            self.n_slices,
        )
