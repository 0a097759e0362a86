"""From the features Π(x) to predictions: the function μ + Π(x)β, as a number or as log-odds."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils import Tags
from sklearn.utils.metaestimators import available_if

from .._solvers import gp
from ..core.checks import Array
from .model import FairModel

#: The square of y's range is a variance, which must be a floating-point number with room to spare.
LEAST_RANGE, MOST_RANGE = 1e-100, 1e100
LEAST_COVERAGE = 0.88  # of a 95% band
MOST_EXTRA_LOG_LOSS = 0.25


class Latent(FairModel):
    """A latent function μ + Π(x)β, with the prior β ~ N(0, λI)."""

    def _keep(self, posterior: gp.Posterior) -> None:
        self._posterior: gp.Posterior | None = posterior
        self.intercept_, self.coef_ = posterior.intercept, posterior.mean
        self.coef_covariance_ = posterior.covariance
        self.prior_variance_ = posterior.prior_variance
        self.log_marginal_likelihood_value_ = posterior.log_marginal_likelihood

    def _scores(self, features: Array) -> Array:
        return self.intercept_ + features @ self.coef_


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
        return labels

    def _fit_features(self, features: Array) -> None:
        posterior = self._regress(features, self._y.astype(float))
        self._keep(posterior)
        self.noise_variance_ = posterior.noise_variance

    def _regress(self, features: Array, y: Array) -> gp.Posterior:
        return gp.regress(features, y)

    def _overconfidence(self, seen: Array, unseen: Array) -> str:
        margin = 1.96 * np.sqrt(self.noise_variance_)
        then, now = (np.mean(np.abs(self._y - self._scores(f)) <= margin) for f in (seen, unseen))
        if now >= min(LEAST_COVERAGE, then - max(0.05, 2 / len(seen))):
            return ""
        return f"its 95% bands would cover only about {now:.0%} of them"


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
            The log-odds of ``classes_[1]``, if the estimator gives probabilities.
        """
        return self._scores(self._features(X))

    @available_if(lambda self: self._gives_probabilities())
    def predict_proba(self, X: ArrayLike) -> Array:
        """Return the probability of each of ``classes_``: the logistic function of the score.

        Parameters
        ----------
        X : array-like of shape (n, p)
            The rows, with the same columns as in ``fit``.

        Returns
        -------
        ndarray of shape (n, 2)
            A column for each class.
        """
        score = self.decision_function(X)
        return np.column_stack([expit(-score), expit(score)])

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
        self._second, self._posterior = (labels == classes[1]).astype(float), None
        return labels

    def _fit_features(self, features: Array) -> None:
        self._keep(gp.classify(features, self._second, near=self._posterior))

    def _overconfidence(self, seen: Array, unseen: Array) -> str:
        sign = 1 - 2 * self._second
        then, now = (np.mean(np.logaddexp(0, sign * self._scores(f))) for f in (seen, unseen))
        if now - then <= MOST_EXTRA_LOG_LOSS:
            return ""
        return "its probabilities would be far too sure"

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags
