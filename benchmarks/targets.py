"""How the estimators do on held-out rows, by default. Run: python benchmarks/targets.py"""

import warnings
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from methods import Trial, exponentiated_gradient
from sklearn.metrics import log_loss

import fairlearnbook as fb
from fairlearnbook import datasets

SEEDS = range(10)


def simulated(seed: int) -> Trial:
    X, y, s = datasets.make_biased_labels(20_500, random_state=seed)
    return Trial(*(part[rows] for rows in np.s_[:500, 500:] for part in (X, y, s == "B")))


def adult(n: int | None, seed: int = 0, column: str = "sex", group: str = "Male") -> Trial:
    data = datasets.load_adult(n_train=n, random_state=seed)
    train = data.X_train, data.y_train, data.S_train[column] == group
    test = data.X_test, data.y_test, data.S_test[column] == group
    return Trial(*map(np.asarray, (*train, *test)))


def with_a_coin(trial: Trial, seed: int) -> Trial:
    rng = np.random.default_rng(100 + seed)
    trial.s, trial.s_test = (rng.integers(2, size=len(s)) for s in (trial.s, trial.s_test))
    return trial


def scores(model: Any, trial: Trial) -> dict[str, float]:
    model.fit(trial.X, trial.y, sensitive_features=trial.s)
    return {
        "correlation": abs(np.corrcoef(model.decision_function(trial.X_test), trial.s_test)[0, 1]),
        "accuracy": model.score(trial.X_test, trial.y_test),
        "unconstrained": model.with_epsilon(0).score(trial.X_test, trial.y_test),
        "log loss": log_loss(trial.y_test, model.predict_proba(trial.X_test)),
    }


def decisions(trial: Trial, criterion: str) -> dict[str, float]:
    model = fb.FairRidgeClassifier(equalise="decisions", criterion=criterion)
    chosen = model.fit(trial.X, trial.y, sensitive_features=trial.s).predict(trial.X_test)
    table = fb.audit(
        trial.y_test, chosen, selected=chosen, sensitive_features=trial.s_test, n_bootstrap=0
    )
    return dict(table.set_index("metric")["value"].drop("correlation"))


def small_cell(trial: Trial) -> dict[str, float]:
    *_, (_, chance) = exponentiated_gradient(trial, "equalized_odds")
    ours, theirs = decisions(trial, "equalized_odds")["error"], np.abs(chance - trial.y_test).mean()
    cell = min(np.sum(trial.y[trial.s == group]) for group in (False, True))
    return {"smallest cell": cell, "error": ours, "theirs": theirs, "excess": ours - theirs}


def crime(model: Any, seed: int) -> dict[str, float]:
    data, names = datasets.load_communities(random_state=seed), ["racepctblack", "racePctHisp"]
    model.fit(data.X_train, data.y_train, sensitive_features=data.S_train[names])
    guesses = {"RMSE": model.predict(data.X_test), "of the mean": data.y_train.mean()}
    return {name: np.sqrt(np.mean((each - data.y_test) ** 2)) for name, each in guesses.items()}


def show(case: str, measure: Callable[[int], dict[str, float]], seeds: Iterable[int]) -> None:
    table = pd.DataFrame(map(measure, seeds))
    means = (f"{name} {column.mean():.3f} (≤ {column.max():.3f})" for name, column in table.items())
    print(f"{case}: {', '.join(means)}", flush=True)


def compare(classifier: Any) -> None:
    name = type(classifier).__name__
    show(f"{name}, 500 × 20", lambda i: scores(classifier, simulated(i)), SEEDS)
    show(f"{name}, Adult, 500 rows", lambda i: scores(classifier, adult(500, i)), SEEDS)
    show(f"{name}, a coin", lambda i: scores(classifier, with_a_coin(simulated(i), i)), SEEDS)


def main() -> None:
    warnings.simplefilter("ignore", fb.FairnessWarning)
    compare(fb.FairGPClassifier())
    compare(fb.FairRidgeClassifier())
    for model in (fb.FairGPRegressor(), fb.FairRidgeRegressor()):
        print(type(model).__name__, "Communities, the default split:", crime(model, 0))
    show("FairRidgeRegressor, ten splits", lambda i: crime(fb.FairRidgeRegressor(), i), SEEDS)
    for criterion in ("statistical_parity", "equal_opportunity", "equalized_odds"):
        print(criterion, {k: f"{v:.3f}" for k, v in decisions(adult(None), criterion).items()})
    show("300 rows, sex", lambda i: small_cell(adult(300, i)), SEEDS)
    show("1,000 rows, Black or not", lambda i: small_cell(adult(1000, i, "race", "Black")), SEEDS)


if __name__ == "__main__":
    main()
