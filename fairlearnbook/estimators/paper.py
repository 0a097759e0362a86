"""What the paper's three estimators share: their parameters, and the fit of the subspaces."""

from collections.abc import Callable, Sequence
from dataclasses import fields
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._solvers.features import choose_features
from .._solvers.kernels import Kernel
from .._solvers.left_out import reduce_alone, solve_on_left_out
from .._solvers.solution import Solution
from .._solvers.training import solve_on_training
from ..core.checks import Array
from .inputs import Training
from .model import FairModel
from .reduction import Reduction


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
        m, for all attributes or for each. None takes all that X can predict. On the training rows
        that means the informative directions of groups, and at most one of a quantity.
    constraint : {"within", "pooled", "direct"}
        What a fair function has zero covariance with; see ``mbasis``. On left-out rows "within"
        leaves no residue, so it differs from "direct" only if m is set.
    geometry : {"rkhs", "data"}
        The inner product in which angles are measured: the kernel's, as in the paper, or
        Cov(f, g) + η⟨f, g⟩.
    kernel : {"rbf", "laplacian", "linear", "cosine", "poly", "sigmoid"} or callable
        A callable ``k(X, Z)`` returns a matrix. The kernel must be positive semi-definite.
    gamma : float, "scale" or "auto"
        For an RBF kernel of width ℓ it is 1/ℓ². "scale" first gives each column its own scale, so
        that units do not matter. With ``fair_on="training"`` it is as in scikit-learn's SVC.
    kernel_params : dict or None
        ``degree`` and ``coef0``, or keyword arguments for a callable kernel.
    eta : float or "auto"
        η, the ridge term of Algorithm 2. "auto" chooses it by left-out error. The paper's is 1e-4.
    fair_on : {"left_out", "training"}
        The rows that say where the turn stops, and how sure the model is. Each row, scored as if it
        had been left out, stands in for a new one. "training" is the paper's exact method, which
        holds on new rows only if the model cannot memorise its own.
    n_slices : int
        How many slices a continuous y or attribute is cut into, at most.
    discrete_sensitive : "auto", bool or list of these
        Whether an attribute names groups. "auto": if it is not numeric or has at most 10 values,
        or on left-out rows at most 25 that recur.
    n_landmarks : int, None or "auto"
        How many rows span the Nyström approximation. None is exact. "auto" is exact up to
        1,000 rows (4,000 with ``fair_on="training"``), and 500 landmarks beyond.
    pos_label : label or None
        The positive class, for equal opportunity and error rates. By default the greatest label,
        but equal opportunity needs it if the labels are text.
    random_state : int, RandomState or None
        Seeds the choice of landmarks.

    Attributes
    ----------
    angles_ : ndarray of shape (d,)
        The canonical angles from 𝓖 to 𝓕, in radians, ascending.
    model_angles_ : ndarray of shape (d,)
        The canonical angles from 𝓜 to 𝓕.
    eta_ : ndarray of shape (2,)
        The η of y, and that of the attributes.
    residual_correlation_ : float
        The largest correlation, at ε = 1 and on the criterion's rows, between an attribute and a
        linear function of the features. It is measured as ``fair_on`` says.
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
        eta: float | str = "auto",
        fair_on: str = "left_out",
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
        self.fair_on = fair_on
        self.n_slices = n_slices
        self.discrete_sensitive = discrete_sensitive
        self.n_landmarks = n_landmarks
        self.pos_label = pos_label
        self.random_state = random_state

    def features(self, X: ArrayLike) -> Array:
        """Return the features Π(x), centred on the training rows.

        Parameters
        ----------
        X : array-like of shape (n, p)
            The rows, with the same columns as in ``fit``.

        Returns
        -------
        ndarray of shape (n, d)
            A column for each basis function of 𝓜.
        """
        return self._features(X)

    def _solve(
        self, data: Training, kernel: Kernel, landmarks: Array | None, eta: float | None
    ) -> Solution:
        settings = {field.name: getattr(self, field.name) for field in fields(Reduction)}
        X, problem = data.X, Reduction(**settings).problem(data)
        if self.fair_on == "left_out":
            features = choose_features(X, kernel, landmarks)
            return solve_on_left_out(features, X, data.person, problem, eta)
        if eta is None:  # Algorithm 1 has one η, so it takes that of y
            features = choose_features(X, kernel, landmarks)
            eta = reduce_alone(features, X, data.person, problem.target, None)[1].eta
        return solve_on_training(X, kernel, landmarks, problem, eta)
