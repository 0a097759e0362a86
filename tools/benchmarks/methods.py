"""The methods that ``peers.py`` compares. Each gives a curve, from unconstrained to fully fair.

All have the same training rows, and all but the linear one have the same kernel features: the same
width and the same landmarks. Nothing is tuned on the test rows.
"""

# ruff: noqa: SLF001 (Fairlearn gives a randomised rule's chances only through _pmf_predict)

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from fairlearn import reductions
from fairlearn.postprocessing import ThresholdOptimizer
from fairlearn.preprocessing import CorrelationRemover
from scipy import linalg, optimize
from scipy.special import expit
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from fairlearnbook import FairGPClassifier, FairRidgeClassifier

GAMMA = 0.1  # the bandwidth that chapter 9 chooses, on training rows
PAPERS = partial(FairGPClassifier, eta=1e-4, fair_on="training")
SHARES = np.linspace(0, 1, 5)  # of the way to fair
BOUNDS = (0.05, 0.025, 0.01)  # for ExponentiatedGradient, down to its default
CRITERIA = {
    "statistical_parity": (reductions.DemographicParity, "demographic_parity"),
    "equal_opportunity": (reductions.TruePositiveRateParity, "true_positive_rate_parity"),
    "equalized_odds": (reductions.EqualizedOdds, "equalized_odds"),
}
#: The scores of the test rows, and each row's chance of selection, at each point of a curve.
Curve = Iterator[tuple[np.ndarray, np.ndarray]]


@dataclass
class Trial:
    """One split. y and s hold 0 and 1."""

    X: np.ndarray
    y: np.ndarray
    s: np.ndarray
    X_test: np.ndarray
    y_test: np.ndarray
    s_test: np.ndarray

    @property
    def n_landmarks(self) -> int:
        return len(self.X) if len(self.X) <= 1000 else 500

    @cached_property
    def kernel_features(self) -> tuple[np.ndarray, np.ndarray]:
        landmarks = Nystroem(gamma=GAMMA, n_components=self.n_landmarks, random_state=0).fit(self.X)
        return landmarks.transform(self.X), landmarks.transform(self.X_test)

    @cached_property
    def logistic(self) -> Any:
        """Logistic regression on the kernel features, with its penalty cross-validated."""
        grid = {"C": [1, 3, 10, 30]}
        search = GridSearchCV(LogisticRegression(max_iter=2000), grid, scoring="neg_log_loss", cv=3)
        return search.fit(self.kernel_features[0], self.y).best_estimator_

    def fresh_logistic(self) -> Any:
        return LogisticRegression(**self.logistic.get_params())


def majority(trial: Trial, criterion: str) -> Curve:
    yield np.zeros(len(trial.y_test)), np.full(len(trial.y_test), trial.y.mean() > 0.5)


def ours(model: Callable[..., Any], trial: Trial, criterion: str) -> Curve:
    fitted = model(criterion=criterion, gamma=GAMMA).fit(
        trial.X, trial.y, sensitive_features=trial.s
    )
    for share in SHARES:
        turned = fitted.with_epsilon(np.cos((1 - share) * fitted.angles_[-1]))
        score = turned.decision_function(trial.X_test)
        yield score, score > 0


def zero_covariance(trial: Trial, criterion: str, *, kernel: bool) -> Curve:
    """Logistic regression whose score keeps only a share of its training covariance with s."""
    Z, Z_test = trial.kernel_features if kernel else (trial.X, trial.X_test)
    free = trial.logistic if kernel else LogisticRegression(max_iter=2000).fit(Z, trial.y)
    classes = {"statistical_parity": [[0, 1]], "equal_opportunity": [[1]]}.get(
        criterion, [[0], [1]]
    )
    rows = [np.isin(trial.y, each) for each in classes]
    normals = np.array([(trial.s[R] - trial.s[R].mean()) @ Z[R] for R in rows])
    fair = linalg.null_space(normals)
    unfair = free.coef_[0] - fair @ (fair.T @ free.coef_[0])

    def loss(v: np.ndarray, fixed: np.ndarray) -> tuple[float, np.ndarray]:
        score = v[0] + Z @ (fixed + fair @ v[1:])
        miss = expit(score) - trial.y
        value = np.sum(np.logaddexp(0, score) - trial.y * score) + v[1:] @ v[1:] / (2 * free.C)
        return value, np.r_[miss.sum(), fair.T @ (miss @ Z) + v[1:] / free.C]

    v = np.r_[free.intercept_, fair.T @ free.coef_[0]]
    for share in SHARES:
        fixed = (1 - share) * unfair
        v = optimize.minimize(loss, v, args=(fixed,), jac=True, method="L-BFGS-B").x
        score = v[0] + Z_test @ (fixed + fair @ v[1:])
        yield score, score > 0


def correlation_remover(trial: Trial, criterion: str) -> Curve:
    Z, Z_test = trial.kernel_features
    for share in SHARES if criterion == "statistical_parity" else []:
        remover = CorrelationRemover(sensitive_feature_ids=[0], alpha=share)
        model = make_pipeline(remover, trial.fresh_logistic()).fit(np.c_[trial.s, Z], trial.y)
        score = model.decision_function(np.c_[trial.s_test, Z_test])
        yield score, score > 0


# The next two choose at random. They have no score, so their chance of selection stands in for one.


def exponentiated_gradient(trial: Trial, criterion: str) -> Curve:
    Z, Z_test = trial.kernel_features
    chance = trial.logistic.predict(Z_test)
    yield chance, chance
    for bound in BOUNDS:
        moment = CRITERIA[criterion][0](difference_bound=bound)
        model = reductions.ExponentiatedGradient(trial.fresh_logistic(), moment)
        chance = model.fit(Z, trial.y, sensitive_features=trial.s)._pmf_predict(Z_test)[:, 1]
        chance = chance.clip(0, 1)
        yield chance, chance


def threshold_optimizer(trial: Trial, criterion: str) -> Curve:
    """Its curve mixes it, at random, with the unconstrained rule."""
    Z, Z_test = trial.kernel_features
    name = CRITERIA[criterion][1]
    model = ThresholdOptimizer(estimator=trial.logistic, constraints=name, prefit=True)
    model.fit(Z, trial.y, sensitive_features=trial.s)
    fair = model._pmf_predict(Z_test, sensitive_features=trial.s_test)[:, 1]
    for share in SHARES:
        chance = (share * fair + (1 - share) * trial.logistic.predict(Z_test)).clip(0, 1)
        yield chance, chance


METHODS: dict[str, Callable[[Trial, str], Curve]] = {
    "majority": majority,
    "FairGP": partial(ours, PAPERS),
    "FairGP, data geometry": partial(ours, partial(PAPERS, geometry="data")),
    "FairGP, left-out": partial(ours, FairGPClassifier),
    "FairRidge, scores": partial(ours, FairRidgeClassifier),
    "FairRidge, decisions": partial(ours, partial(FairRidgeClassifier, equalise="decisions")),
    "zero covariance, linear": partial(zero_covariance, kernel=False),
    "zero covariance, kernel": partial(zero_covariance, kernel=True),
    "CorrelationRemover": correlation_remover,
    "ExponentiatedGradient": exponentiated_gradient,
    "ThresholdOptimizer": threshold_optimizer,
}
