"""Estimators that are fair on new rows, because they judge themselves on left-out ones."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._solvers.features import choose_features
from .._solvers.kernels import Kernel
from .._solvers.ridge import solve_ridge
from .._solvers.solution import Solution
from ..core.checks import Array, check_choice, check_directions
from ..core.contrasts import contrasts
from ..core.fair_ridge import EQUALISE
from .inputs import TARGET, Training
from .model import FairModel
from .predictors import Classifier, Regressor


class RidgeModel(FairModel):
    _shared_doc = """
    criterion : {"statistical_parity", "equal_opportunity", "equalized_odds"}
        Close the gaps over all rows, over the rows of the positive class, or within each class.
    epsilon : float in [0, 1]
        The least cosine between the model and the end of the turn: 1 is the whole turn, and 0
        unconstrained. Only values above ``cos(angles_[0])`` do anything.
    kernel : {"rbf", "laplacian", "linear", "cosine", "poly", "sigmoid"} or callable
        A callable ``k(X, Z)`` returns a matrix. The kernel must be positive semi-definite.
    gamma : float, "scale" or "auto"
        For an RBF kernel of width ℓ it is 1/ℓ². "scale" first gives each column its own scale, so
        that units do not matter.
    kernel_params : dict or None
        ``degree`` and ``coef0``, or keyword arguments for a callable kernel.
    eta : float or "auto"
        η, the ridge term. "auto" chooses one for y and one for the attributes, by leave-one-out
        error.
    discrete_sensitive : "auto", bool or list of these
        Whether an attribute names groups. "auto": if it is not numeric, or has at most 10 values,
        or at most 25 that recur. Any other is protected together with its slices.
    n_landmarks : int, None or "auto"
        How many rows span the Nyström approximation. None is exact. "auto" is exact up to
        1,000 rows, and 500 landmarks beyond.
    random_state : int, RandomState or None
        Seeds the choice of landmarks.

    Attributes
    ----------
    angles_ : ndarray of shape (1,)
        The angle from g to g − λᵀw on left-out rows, in radians, and at most π/2. Both are measured
        from their mean, so that the cosine is a correlation, or for decisions from the threshold.
    model_angles_ : ndarray of shape (1,)
        The angle from the model to the end of the turn.
    eta_ : ndarray of shape (2,)
        The η of y, and that of the attributes.
    residual_correlation_ : float
        The largest correlation, at ε = 1 and on the criterion's rows, between an attribute and the
        left-out scores.
    solver_ : {"dense", "landmarks", "linear"}
        The route that the fit took.
    """

    def __init__(
        self,
        *,
        criterion: str = "statistical_parity",
        epsilon: float = 1.0,
        kernel: str | Callable[..., ArrayLike] = "rbf",
        gamma: float | str = "scale",
        kernel_params: dict[str, Any] | None = None,
        eta: float | str = "auto",
        discrete_sensitive: str | bool | Sequence[bool | str] = "auto",
        n_landmarks: int | str | None = "auto",
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.criterion = criterion
        self.epsilon = epsilon
        self.kernel = kernel
        self.gamma = gamma
        self.kernel_params = kernel_params
        self.eta = eta
        self.discrete_sensitive = discrete_sensitive
        self.n_landmarks = n_landmarks
        self.random_state = random_state

    def _solve(
        self, data: Training, kernel: Kernel, landmarks: Array | None, eta: float | None
    ) -> Solution:
        check_choice(self.equalise, "equalise", EQUALISE)
        check_directions(1, "d", len(np.unique(data.y)), TARGET)
        named = {a.described: (a.values, a.discrete) for a in data.attributes}
        C, features = contrasts(named, data.conditions), choose_features(data.X, kernel, landmarks)
        return solve_ridge(features, data.X, data.person, self._target, C, eta, self.equalise)


class FairRidgeRegressor(RidgeModel, Regressor):
    """Kernel ridge regression whose predictions have no gap on left-out rows.

    It fits y and the contrasts between the groups, giving g and w, and predicts with g − λᵀw. The
    ridge, λ, the final slope and the noise variance all come from leave-one-out predictions.

    Parameters
    ----------
    {shared}
    intercept_ : float
        The mean of y.
    coef_ : ndarray of shape (1,)
        The slope of y on the standardised score.
    noise_variance_ : float
        The mean squared error to expect on new rows.

    Examples
    --------
    Thirty people at each corner of a square, with s = x₁ and y = x₁ + x₂. Under a linear kernel
    g = x₁ + x₂ and w = x₁. The fair score is x₂, which is 45° from g and misses y by 1.

    >>> import numpy as np
    >>> import fairlearnbook as fb
    >>> X = np.tile([[1, 1], [1, -1], [-1, 1], [-1, -1]], (30, 1))
    >>> s, y = X[:, 0], X[:, 0] + X[:, 1]
    >>> model = fb.FairRidgeRegressor(kernel="linear").fit(X, y, sensitive_features=s)
    >>> np.degrees(model.angles_).round(), round(model.noise_variance_, 1)
    (array([45.]), 1.0)
    >>> model.predict([[10, 1], [-10, 1]]).round(1)
    array([1., 1.])
    """


class FairRidgeClassifier(RidgeModel, Classifier):
    """A classifier of two classes whose scores, or decisions, have no gap on left-out rows.

    It fits the label and the contrasts between the groups by kernel ridge regression, giving g and
    w. Its score is g − λᵀw, rescaled. The ridge, λ and the logistic link all come from
    leave-one-out predictions. It never needs the attributes to predict.

    Parameters
    ----------
    equalise : {"scores", "decisions"}
        What is to have no gap. "scores": the groups' mean scores. "decisions": the rates at which
        they are given each label, to within half a standard error. That leaves the model without
        ``predict_proba``.
    pos_label : label or None
        The positive class, for equal opportunity and error rates. By default the greatest label,
        but equal opportunity needs it if the labels are text.
    {shared}
    classes_ : ndarray of shape (2,)
        The labels, sorted.

    Examples
    --------
    Group "a" has x₁ = −1 and group "b" has x₁ = 1. The label is the sign of x₁ + x₂, so "b" has
    twice as many "yes" as "a". The fair score depends on x₂ alone.

    >>> import numpy as np
    >>> import fairlearnbook as fb
    >>> X = np.tile([[-1, -2], [-1, 0], [-1, 2], [1, -2], [1, 0], [1, 2]], (30, 1))
    >>> s, y = np.where(X[:, 0] < 0, "a", "b"), np.where(X.sum(axis=1) > 0, "yes", "no")
    >>> model = fb.FairRidgeClassifier(kernel="linear").fit(X, y, sensitive_features=s)
    >>> model.predict([[9, -2], [-9, 2]]).tolist()
    ['no', 'yes']
    >>> model.with_epsilon(0).predict([[9, -2], [-9, 2]]).tolist()
    ['yes', 'no']
    """

    def __init__(
        self,
        *,
        equalise: str = "scores",
        pos_label: Any = None,
        criterion: str = "statistical_parity",
        epsilon: float = 1.0,
        kernel: str | Callable[..., ArrayLike] = "rbf",
        gamma: float | str = "scale",
        kernel_params: dict[str, Any] | None = None,
        eta: float | str = "auto",
        discrete_sensitive: str | bool | Sequence[bool | str] = "auto",
        n_landmarks: int | str | None = "auto",
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        super().__init__(
            criterion=criterion,
            epsilon=epsilon,
            kernel=kernel,
            gamma=gamma,
            kernel_params=kernel_params,
            eta=eta,
            discrete_sensitive=discrete_sensitive,
            n_landmarks=n_landmarks,
            random_state=random_state,
        )
        self.equalise = equalise
        self.pos_label = pos_label
