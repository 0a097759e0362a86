"""From the features Π(x) to predictions: the function μ + Π(x)β, as a number or as log-odds."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils import Tags
from sklearn.utils.metaestimators import available_if

from .._solvers import gp
from .._solvers.link import Link, fit_link
from ..core.checks import Array
from ..core.theorem import PrincipalPairs
from .model import FairModel
from .skill import about_skill

#: The square of y's range is a variance, which must be a floating-point number with room to spare.
LEAST_RANGE, MOST_RANGE = 1e-100, 1e100


class Latent(FairModel):
    """A latent function μ + Π(x)β, with the prior β ~ N(0, λI). It is fitted to judged features."""

    _target: Array  # y as numbers: for two classes, 1 marks the second

    def _fit_output(self) -> None:
        posterior = self._posterior(self.epsilon)
        self.intercept_, self.coef_ = posterior.intercept, posterior.mean
        self.coef_covariance_ = posterior.covariance
        self.prior_variance_ = posterior.prior_variance
        self.log_marginal_likelihood_value_ = posterior.log_marginal_likelihood
        self._finish(posterior)

    def _posterior(self, epsilon: float, near: gp.Posterior | None = None) -> gp.Posterior:
        """Leaving a row out pushes a useless fit against that row's y. Turned around, such a fit
        would pass for skill. It gives itself away on the training rows, and yields to a constant.
        """
        solution, y = self._solution, self._target
        features = solution.judged.model_basis(epsilon)
        if features.any():
            posterior = self._fit_latent(features, near)
            if (y - y.mean()) @ solution.fitted.model_basis(epsilon) @ posterior.mean >= 0:
                return posterior
        return gp.constant(y, features.shape[1], self._task.classifies)

    @abstractmethod
    def _fit_latent(self, features: Array, near: gp.Posterior | None) -> gp.Posterior:
        """``near`` is the posterior of a nearby ε, if one is known."""

    @abstractmethod
    def _finish(self, posterior: gp.Posterior) -> None:
        """Keep what leads from the latent function to a y."""

    def _scores(self, features: Array) -> Array:
        return self.intercept_ + features @ self.coef_

    def _scores_along(self, pairs: PrincipalPairs, epsilons: Iterable[float]) -> Iterator[Array]:
        posterior = None
        for epsilon in epsilons:
            posterior = self._posterior(epsilon, near=posterior)
            yield posterior.intercept + pairs.model_basis(epsilon) @ posterior.mean

    def _about_skill(self) -> Iterable[str]:
        if not self._left_out:
            return ()
        judged = self._solution.judged
        (free,) = self._scores_along(judged, [0])
        scores = self._scores(judged.model_basis(self.epsilon))
        return about_skill(scores, free, self._target, self._task)


class Regression(RegressorMixin, Latent):
    def predict(self, X: ArrayLike, return_std: bool = False) -> Array | tuple[Array, Array]:
        """Return the posterior mean, and optionally the standard deviation of the latent function.

        For the spread of a new y, add ``noise_variance_`` to the square of that deviation.

        Parameters
        ----------
        X : array-like of shape (n, p)
            The rows, with the same columns as in ``fit``.
        return_std : bool
            Whether to return the standard deviation too.

        Returns
        -------
        mean : ndarray of shape (n,)
            The posterior mean.
        std : ndarray of shape (n,)
            Only with ``return_std``.
        """
        features = self._features(X)
        if not return_std:
            return self._scores(features)
        variance = np.sum(features @ self.coef_covariance_ * features, axis=1)
        return self._scores(features), np.sqrt(np.maximum(variance, 0))

    def _read_target(self, y: Any, labels: NDArray[Any]) -> NDArray[Any]:
        if labels.dtype.kind not in "iufb":
            raise ValueError(
                "y must be numeric for regression. For labels use FairGPClassifier or "
                "FairRidgeClassifier."
            )
        spread = float(labels.max()) - float(labels.min())
        if spread and not LEAST_RANGE < spread < MOST_RANGE:
            raise ValueError(
                f"y has a range of {spread:.1e}, too extreme to compute its variance. "
                "Change its units, so that the range is nearer to 1."
            )
        self._target = labels.astype(float)
        return labels

    def _fit_latent(self, features: Array, near: gp.Posterior | None) -> gp.Posterior:
        return gp.regress(features, self._target)

    def _finish(self, posterior: gp.Posterior) -> None:
        self.noise_variance_ = posterior.noise_variance


class Classification(ClassifierMixin, Latent):
    def _gives_probabilities(self) -> bool:
        return True

    def decision_function(self, X: ArrayLike) -> Array:
        """Return the score, which is positive where the prediction is ``classes_[1]``.

        Parameters
        ----------
        X : array-like of shape (n, p)
            The rows, with the same columns as in ``fit``.

        Returns
        -------
        ndarray of shape (n,)
            μ + Π(x)β. The probability of ``classes_[1]`` rises with it, and is ½ at 0.
        """
        return self._scores(self._features(X))

    @available_if(lambda self: self._gives_probabilities())
    def predict_proba(self, X: ArrayLike) -> Array:
        """Return the probability of each of ``classes_``.

        It is the logistic function of the score. Where the left-out rows show that to be too sure
        or too timid, the score is first bent by a rising link, which keeps its sign.

        Parameters
        ----------
        X : array-like of shape (n, p)
            The rows, with the same columns as in ``fit``.

        Returns
        -------
        ndarray of shape (n, 2)
            A column for each class.
        """
        scores = self.decision_function(X)
        log_odds = self._link(scores)
        return np.column_stack([expit(-log_odds), expit(log_odds)])

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return ``classes_[1]`` where the score is positive, and ``classes_[0]`` elsewhere.

        Parameters
        ----------
        X : array-like of shape (n, p)
            The rows, with the same columns as in ``fit``.

        Returns
        -------
        ndarray of shape (n,)
            The labels.
        """
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(int)]

    def _read_target(self, y: Any, labels: NDArray[Any]) -> NDArray[Any]:
        classes, first = np.unique(labels, return_index=True)
        if len(classes) == 1:
            raise ValueError("y has only one class. Give rows of both classes.")
        if len(classes) > 2:
            continuous = labels.dtype.kind == "f" and np.any(classes % 1)
            raise ValueError(
                f"Only binary classification is supported. y has {len(classes)} values"
                f"{' and looks continuous' if continuous else ''}: "
                "merge them into two classes, or use FairGPRegressor or FairRidgeRegressor."
            )
        given = np.asarray(y).ravel()[first]
        self.classes_ = classes if labels.dtype.kind in "iufb" else given
        self._target = (labels == classes[1]).astype(float)
        return labels

    def _fit_latent(self, features: Array, near: gp.Posterior | None) -> gp.Posterior:
        return gp.classify(features, self._target, near)

    def _finish(self, posterior: gp.Posterior) -> None:
        scores = self._scores(self._solution.judged.model_basis(self.epsilon))
        bends = self._left_out and self._gives_probabilities()
        self._link = fit_link(scores, self._target) if bends else Link()

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags
