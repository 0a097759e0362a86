"""What fairness costs over the unfair model. Run: python tools/benchmarks/speed.py"""

import tracemalloc
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from fairlearn.reductions import DemographicParity, ExponentiatedGradient
from sklearn.kernel_approximation import Nystroem
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression, Ridge, RidgeCV
from sklearn.pipeline import make_pipeline
from timing import machine, race

from fairlearnbook import (
    FairGPClassifier,
    FairGPRegressor,
    FairnessWarning,
    FairRidgeClassifier,
    datasets,
    tradeoff,
)

ADULT = datasets.load_adult()
X, y, s = (np.array(a, order="C") for a in (ADULT.X_train, ADULT.y_train, ADULT.S_train["sex"]))
X_TEST, Y_TEST, S_TEST = (np.array(a) for a in (ADULT.X_test, ADULT.y_test, ADULT.S_test["sex"]))
GAMMA, ETA = 1 / (X.shape[1] * X.var()), 1e-4
MODELS = {"regressor": FairGPRegressor, "classifier": FairGPClassifier}
PAPER: dict[str, Any] = {"eta": ETA, "fair_on": "training"}


def fit(kind: str, n: int | None = None, **settings: Any) -> Any:
    """The paper's exact method."""
    model = MODELS[kind](gamma=GAMMA, **PAPER, **settings)
    return model.fit(X[:n], y[:n], sensitive_features=s[:n])


def kernel_ridge(n: int) -> Any:
    return KernelRidge(kernel="rbf", gamma=GAMMA, alpha=n * ETA).fit(X[:n], y[:n])


def nystroem_ridge() -> Any:
    landmarks = Nystroem(gamma=GAMMA, n_components=500, random_state=0)
    return make_pipeline(landmarks, Ridge(alpha=len(X) * ETA)).fit(X, y)


def one_epsilon(kind: str, n: int | None) -> Any:
    return fit(kind, n).predict(X_TEST)


def curve(kind: str, n: int | None, n_bootstrap: int = 0) -> Any:
    model = fit(kind, n)
    return tradeoff(model, X_TEST, Y_TEST, sensitive_features=S_TEST, n_bootstrap=n_bootstrap)


def exponentiated_gradient() -> Any:
    peer = ExponentiatedGradient(LogisticRegression(max_iter=1000), DemographicParity())
    return peer.fit(X, y, sensitive_features=s)


def five_groups(n: int, criterion: str) -> Any:
    data = datasets.load_adult(n_train=n)
    model = FairGPClassifier(gamma=GAMMA, criterion=criterion, **PAPER)
    return partial(model.fit, data.X_train, data.y_train, sensitive_features=data.S_train["race"])


def on_all_rows(model: Any, copies: int = 1, *, distinct: bool = True) -> Any:
    """Return a fit to Adult, repeated. Noise in one column keeps the copies from being grouped."""
    rows = [np.concatenate([a] * copies) for a in (X, y, s)]
    if distinct:
        rows[0][len(X) :, 0] += np.random.default_rng(0).normal(0, 0.1, (copies - 1) * len(X))
    return partial(model.fit, *rows[:2], sensitive_features=rows[2])


def on_kernel_features(model: Any, **groups: Any) -> Any:
    Z = Nystroem(gamma=GAMMA, n_components=500, random_state=0).fit_transform(X)
    return model.fit(Z, y, **groups)


def peak(work: str, fit: Callable[[], Any]) -> None:
    tracemalloc.start()
    fit()
    megabytes = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    print(f"{work}, ten times Adult's rows: a peak of {megabytes:.0f} MB beyond the data.")


def report(
    work: str, target: float, ours: Callable[[], Any], rival: Callable[[], Any], rounds: int = 7
) -> None:
    mine, theirs = race(ours, rival, rounds=rounds)
    ratio = mine / theirs
    verdict = "met" if ratio <= target else "**missed**"
    print(f"| {work} | {mine:.2f} | {theirs:.2f} | {ratio:#.3g} | {target:g} | {verdict} |")


def main() -> None:
    warnings.simplefilter("ignore", FairnessWarning)  # such as that of a race with few rows
    print(machine("numpy", "scipy", "scikit-learn", "fairlearn"), end="\n\n")
    print("| Work | Ours (s) | Baseline (s) | Ratio | Target | |\n|---|---|---|---|---|---|")
    for criterion, target in (("statistical_parity", 1.5), ("equalized_odds", 2.0)):
        for n in (2000, 4000):
            work = f"Exact fit, {criterion.replace('_', ' ')}, n = {n:,}, against `KernelRidge`"
            ours = partial(fit, "regressor", n, criterion=criterion)
            report(work, target, ours, partial(kernel_ridge, n))
            work = f"The same with race, five groups, n = {n:,}"
            report(work, 5, five_groups(n, criterion), partial(kernel_ridge, n), 3)
    for kind in MODELS:
        for rows in (4000, None):
            work = f"30 values of ε against one, {kind}, n = {rows or len(X):,}"
            report(work, 1.3, partial(curve, kind, rows), partial(one_epsilon, kind, rows))
        work = f"All of Adult, 500 landmarks, {kind}, against `Nystroem` + `Ridge`"
        report(work, 1.5, partial(fit, kind), nystroem_ridge)

    work = "Fit, 30-point curve and bootstrap against one `ExponentiatedGradient` fit"
    report(work, 1, partial(curve, "classifier", None, 200), exponentiated_gradient, 1)

    ridge_cv = partial(on_kernel_features, RidgeCV())
    decisions = FairRidgeClassifier(equalise="decisions")
    targets = {FairGPClassifier(): 1.0, FairGPRegressor(): 1.0, FairRidgeClassifier(): 1.5}
    for model, target in (targets | {decisions: 1.5}).items():
        work = f"`{model}`, all of Adult, against `Nystroem` + `RidgeCV`"
        report(work, target, on_all_rows(model), ridge_cv)
    peer = ExponentiatedGradient(LogisticRegression(C=10, max_iter=2000), DemographicParity())
    work = "The last, against `ExponentiatedGradient` on the same features"
    rival = partial(on_kernel_features, peer, sensitive_features=s)
    report(work, 0.05, on_all_rows(decisions), rival, 1)
    scaled = [FairGPClassifier(**PAPER), FairGPClassifier(), decisions]
    for model in scaled:
        work = f"`{model}`, ten times Adult's rows against once"
        report(work, 12, on_all_rows(model, 10), on_all_rows(model), 3)

    model = FairGPClassifier()
    grouped, distinct = race(on_all_rows(model, 2, distinct=False), on_all_rows(model, 2), rounds=3)
    print(
        f"\n`{model}`, Adult twice: {grouped:.2f} s as copies, {distinct:.2f} s as distinct rows."
    )
    for model in scaled:
        peak(f"`{model}`", on_all_rows(model, 10))


if __name__ == "__main__":
    main()
