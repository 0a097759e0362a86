"""What every estimator shares: reading the data, one fit for every ε, and scoring new rows."""

import copy
from abc import abstractmethod
from collections.abc import Iterable
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, is_classifier
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, column_or_1d

from .._solvers.solve import Solution
from .._solvers.threads import one_thread
from ..core.checks import Array, Labels, as_labels, check_epsilon
from ..core.criteria import positive_label, row_sets
from ..core.theorem import PrincipalPairs
from .inputs import Training, check_indexes, read_attributes, read_features
from .interface import Scorer, Task, Turnable


class FairModel(Turnable, BaseEstimator):
    """A subclass finds the principal pairs in ``_learn``, and hands them to ``_keep_solution``."""

    __metadata_request__fit: ClassVar = {"sensitive_features": True}
    _shared_doc: ClassVar[str] = ""  # it replaces {shared} in a subclass's docstring

    criterion: str
    epsilon: float
    discrete_sensitive: Any
    pos_label: Any = None
    equalise = "scores"

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if cls.__doc__:
            cls.__doc__ = cls.__doc__.replace("{shared}", cls._shared_doc.strip())

    def fit(self, X: ArrayLike, y: ArrayLike, *, sensitive_features: Any = None) -> Self:
        """Find the fair and predictive subspaces, and the model between them.

        Parameters
        ----------
        X : array-like of shape (n, p)
            The features, as finite numbers.
        y : array-like of shape (n,)
            The target.
        sensitive_features : array-like of shape (n,) or (n, n_attributes), or dict of columns
            The protected attributes, as numbers or labels. They are required to fit, and never
            needed to predict.

        Returns
        -------
        self
            The fitted estimator. If the fit fails, it stays as it was.
        """
        before = dict(vars(self))
        try:
            self._fit(X, y, sensitive_features)
        except BaseException:  # a failed or interrupted fit leaves the model as it was
            self.__dict__ = before
            raise
        return self

    def with_epsilon(self, epsilon: float) -> Self:
        """Return a fitted copy for another ε. It does no new work with the kernel.

        Parameters
        ----------
        epsilon : float in [0, 1]
            The least cosine between 𝓜 and 𝓕.

        Returns
        -------
        estimator
            The copy. This estimator is not changed.
        """
        check_is_fitted(self)
        check_epsilon(epsilon)
        other = copy.copy(self)  # it shares the arrays, but no dict, such as set_output's
        for name, value in vars(self).items():
            if isinstance(value, dict):
                setattr(other, name, dict(value))
        other.epsilon = epsilon
        other._settle()
        return other

    def _fit(self, X: Any, y: Any, S: Any) -> None:
        check_epsilon(self.epsilon)
        check_indexes(X=X, y=y, sensitive_features=S)
        X = read_features(self, X, fitting=True)
        if y is None:
            name = type(self).__name__
            raise ValueError(f"{name} requires y to be passed, but the target y is None.")
        if getattr(y, "ndim", 1) == 2:
            y = column_or_1d(y, warn=True)
        self._y = self._read_target(y, as_labels(y, "y", len(X))).copy()
        positive_label(self._y, self.pos_label)
        attributes = read_attributes(S, len(X), self.discrete_sensitive)
        groups = {a.name: np.unique(a.values) if a.discrete else None for a in attributes}
        conditions = row_sets(self._y, self.criterion, self.pos_label)
        kind = np.unique(self._y), is_classifier(self)
        self._task = Task(*kind, self.criterion, self.pos_label, groups, self.equalise)
        self._learn(Training(X, self._y, attributes, conditions))

    @abstractmethod
    def _learn(self, data: Training) -> None:
        """Find and keep the solution, and warn of whatever it does not achieve."""

    def _keep_solution(self, solution: Solution) -> None:
        self._solution = solution
        self.angles_, self.solver_ = solution.train.angles.copy(), solution.route
        self._settle()

    def _scorer(self, X: Any) -> Scorer:
        pairs = self._pairs_at(X)

        def scores(epsilons: Iterable[float]) -> Array:
            model, columns = self, []
            for epsilon in epsilons:
                model = model.with_epsilon(epsilon)  # from the last one, whose fit is a good start
                columns.append(model._scores(pairs.model_basis(epsilon)))
            return np.array(columns).T

        return Scorer(self._task, self.angles_[-1], len(pairs.f), scores, self._epsilon)

    def _settle(self) -> None:
        """Do the part of the fit that depends on ε."""
        self._epsilon = self.epsilon
        self.model_angles_ = self._solution.train.model_angles(self.epsilon)
        with one_thread():
            self._fit_features(self._solution.train.model_basis(self.epsilon))

    def _pairs_at(self, X: Any) -> PrincipalPairs:
        """The values of the principal pairs on X: the kernel work that every ε shares."""
        check_is_fitted(self)
        return self._solution.at(read_features(self, X, fitting=False))

    def _features(self, X: Any) -> Array:
        return self._pairs_at(X).model_basis(self._epsilon)

    def _read_target(self, y: Any, labels: Labels) -> Labels:
        """Check that this estimator can learn y, which ``labels`` holds as numbers or text."""
        return labels

    def _fit_features(self, features: Array) -> None:
        """Fit whatever the estimator puts on top of its training features."""

    def _overconfidence(self, seen: Array, unseen: Array) -> str:
        """What the model claims from the features ``seen``, if it would not hold for ``unseen``."""
        return ""

    @abstractmethod
    def _scores(self, features: Array) -> Array:
        """The score of each row that has these features."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags
