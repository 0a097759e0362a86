"""How the estimators do on held-out rows. Run: python tools/benchmarks/new_rows.py

Each case is fitted by the paper's exact method, and by both families with default settings.
"""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from methods import Trial
from scipy.special import expit
from sklearn.base import is_classifier
from sklearn.metrics import log_loss

import fairlearnbook as fb
from fairlearnbook import datasets

SEEDS = range(10)
PAPER: dict[str, Any] = {"eta": 1e-4, "fair_on": "training"}
CLASSIFIERS = [partial(fb.FairGPClassifier, **PAPER), fb.FairGPClassifier, fb.FairRidgeClassifier]
REGRESSORS = [partial(fb.FairGPRegressor, **PAPER), fb.FairGPRegressor, fb.FairRidgeRegressor]
TRANSFORMERS = [partial(fb.FairKernelTransformer, **PAPER), fb.FairKernelTransformer]
Figures = dict[str, float]


def split(n: int, *parts: np.ndarray) -> Trial:
    return Trial(*(part[rows] for rows in np.s_[:n, n:] for part in parts))


def simulated(seed: int, p: int = 20) -> Trial:
    X, y, s = datasets.make_biased_labels(20_500, p, random_state=seed)
    return split(500, X, y, s == "B")


def adult(n: int | None, seed: int = 0, column: str = "sex", group: str = "Male") -> Trial:
    data = datasets.load_adult(n_train=n, random_state=seed)
    train = data.X_train, data.y_train, data.S_train[column] == group
    test = data.X_test, data.y_test, data.S_test[column] == group
    return Trial(*map(np.asarray, (*train, *test)))


def fitted(kind: Any, trial: Trial) -> Any:
    return kind().fit(trial.X, trial.y, sensitive_features=trial.s)


def classified(kind: Any, trial: Trial) -> Figures:
    model = fitted(kind, trial)
    return {
        "\\|correlation\\|": abs(
            np.corrcoef(model.decision_function(trial.X_test), trial.s_test)[0, 1]
        ),
        "accuracy": model.score(trial.X_test, trial.y_test),
        "log loss": log_loss(trial.y_test, model.predict_proba(trial.X_test)),
    }


def lost(kind: Any, trial: Trial) -> float:
    model, new = fitted(kind, trial), (trial.X_test, trial.y_test)
    return float(model.with_epsilon(0).score(*new) - model.score(*new))


def coin_labels(kind: Any, seed: int) -> Figures:
    trial, rng = simulated(seed), np.random.default_rng(100 + seed)
    trial.y, trial.y_test = (rng.integers(2, size=len(y)) for y in (trial.y, trial.y_test))
    return {"log loss": log_loss(trial.y_test, fitted(kind, trial).predict_proba(trial.X_test))}


def coin_attribute(kind: Any, seed: int) -> Figures:
    trial = simulated(seed)
    trial.s = np.random.default_rng(100 + seed).integers(2, size=500)
    return {"accuracy lost": lost(kind, trial)}


def unpredictable(kind: Any, seed: int) -> Figures:
    """X knows only the product of the two attributes."""
    rng = np.random.default_rng(seed)
    S = rng.choice([-1, 1], size=(7000, 2))
    X = np.column_stack([S.prod(axis=1), np.zeros(7000)]) + rng.normal(size=(7000, 2))
    return {"R² lost": lost(kind, split(2000, X, X.sum(axis=1), S))}


def shifted(seed: int, n: int, p: int, shift: float) -> Trial:
    """The attribute shifts the first of p features, which also predicts the target."""
    rng = np.random.default_rng(seed)
    s, X = rng.integers(2, size=n + 5000), rng.normal(size=(n + 5000, p))
    X[:, 0] += shift * s
    return split(n, X, X[:, 0] + 0.6 * X[:, 1] + 0.3 * rng.normal(size=len(s)), s)


def weak_attribute(kind: Any, seed: int, *, n: int, p: int, shift: float) -> Figures:
    """The test correlation in standard errors, and the R² or accuracy, at ε = 0 and ε = 1."""
    trial = shifted(seed, n, p, shift)
    classifies = is_classifier(kind())
    if classifies:
        trial.y, trial.y_test = trial.y > shift / 2, trial.y_test > shift / 2
    model = fitted(kind, trial)
    figures = {}
    for epsilon in (0, 1):
        at_epsilon = model.with_epsilon(epsilon)
        score = (at_epsilon.decision_function if classifies else at_epsilon.predict)(trial.X_test)
        correlation = abs(np.corrcoef(score, trial.s_test)[0, 1]) if np.ptp(score) else 0.0
        figures[f"√n × \\|correlation\\| at ε = {epsilon}"] = np.sqrt(n) * correlation
        quality = "accuracy" if classifies else "R²"
        figures[f"{quality} at ε = {epsilon}"] = at_epsilon.score(trial.X_test, trial.y_test)
    return dict(sorted(figures.items()))


def independent_attribute(kind: Any, seed: int) -> Figures:
    return {"R² lost": lost(kind, shifted(seed, n=600, p=3, shift=0))}


def repeated_rows(kind: Any, seed: int, *, bootstrap: bool) -> Figures:
    trial = adult(400, seed)
    rows = np.random.default_rng(seed).integers(400, size=400) if bootstrap else np.r_[:400, :400]
    trial.X, trial.y, trial.s = trial.X[rows], trial.y[rows], trial.s[rows]
    return classified(kind, trial)


def group_codes(kind: Any, seed: int) -> Figures:
    """Thirty groups, coded from 1 to 30, each with a random mean in X."""
    rng = np.random.default_rng(seed)
    code = rng.integers(1, 31, size=23_000)
    X = rng.normal(size=(23_000, 40)) + 0.5 * rng.normal(size=(31, 40))[code]
    trial = split(3000, X, X[:, 0] + X[:, 1] + rng.normal(size=23_000), code)
    score = pd.Series(fitted(kind, trial).predict(trial.X_test))
    return {"correlation ratio": score.groupby(trial.s_test).transform("mean").std() / score.std()}


def bands(kind: Any, seed: int) -> Figures:
    trial, rng = simulated(seed), np.random.default_rng(100 + seed)
    trial.y, y = (X[:, 0] + X[:, 1] + rng.normal(size=len(X)) for X in (trial.X, trial.X_test))
    model = fitted(kind, trial)
    mean, std = model.predict(trial.X_test, return_std=True)
    return {"coverage": np.mean(np.abs(mean - y) < 1.96 * np.sqrt(std**2 + model.noise_variance_))}


def three_groups(kind: Any, seed: int) -> Figures:
    rng = np.random.default_rng(seed)
    S, X = np.eye(3, 4)[rng.integers(3, size=10_500)], rng.normal(size=(10_500, 20))
    X[:, :2] += 1.5 * S[:, :2]
    y = np.argmax(X[:, :4] + S + 0.7 * rng.normal(size=S.shape), axis=1)
    trial = split(500, X, y, S.argmax(axis=1))
    features = fitted(partial(kind, n_components=3), trial).transform(trial.X_test)
    angles = fb.canonical_angles(*(A - A.mean(axis=0) for A in (features, S[500:, :2])))
    return {"largest canonical correlation": np.cos(angles[0])}


def age(kind: Any, seed: int, unknown: float = 0) -> Figures:
    data, table = datasets.load_adult(n_train=3000, random_state=seed), datasets.load_adult_table()
    years = table["age"][data.X_train.index].mask(
        np.random.default_rng(seed).random(3000) < unknown, -999
    )
    model = kind().fit(data.X_train.drop(columns="age"), data.y_train, sensitive_features=years)
    score = model.decision_function(data.X_test.drop(columns="age"))
    options = {"selected": score > 0, "sensitive_features": data.X_test["age"], "n_bootstrap": 0}
    found = fb.audit(data.y_test, score, **options).set_index("metric")["value"]
    return {
        "correlation ratio with its tenths": found["correlation_ratio"],
        "error": found["error"],
    }


def calibration(kind: Any, seed: int) -> Figures:
    rng = np.random.default_rng(seed)
    s, X = rng.integers(2, size=45_000), rng.normal(size=(45_000, 5))
    X[:, :2] += np.outer(s - 0.5, [1.5, 0.7])
    trial = split(5000, X, rng.random(45_000) < expit(1.5 * X[:, :4] @ [1, 0.5, 1, 0.5]), s)
    chance = fitted(kind, trial).predict_proba(trial.X_test)[:, 1]
    misses = pd.Series(trial.y_test - chance).groupby(pd.qcut(chance, 10, labels=False)).mean()
    return {"worst tenth's miss in probability": misses.abs().max()}


def crime(kind: Any, seed: int) -> Figures:
    data, names = datasets.load_communities(random_state=seed), ["racepctblack", "racePctHisp"]
    model = kind().fit(data.X_train, data.y_train, sensitive_features=data.S_train[names])
    guesses = {"RMSE": model.predict(data.X_test), "the mean's RMSE": data.y_train.mean()}
    return {name: np.sqrt(np.mean((each - data.y_test) ** 2)) for name, each in guesses.items()}


def show(
    case: str, measure: Callable[[Any, int], Figures], kinds: list[Any], seeds: range = SEEDS
) -> None:
    tables = [pd.DataFrame(measure(kind, seed) for seed in seeds) for kind in kinds]
    for name in tables[0]:
        cells = (
            f"{t[name].mean():.3f} ({t[name].min():.3f} to {t[name].max():.3f})" for t in tables
        )
        print(f"| {case}: {name} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    warnings.simplefilter("ignore", fb.FairnessWarning)
    print("| Case | The paper's exact method | Its estimators | Ridge |\n|---|---|---|---|")
    show("500 × 20", lambda kind, i: classified(kind, simulated(i)), CLASSIFIERS)
    show("500 × 200", lambda kind, i: classified(kind, simulated(i, 200)), CLASSIFIERS)
    show("Labels that are coin flips", coin_labels, CLASSIFIERS)
    show("Protecting a coin flip", coin_attribute, CLASSIFIERS)
    show("Adult, 500 rows", lambda kind, i: classified(kind, adult(500, i)), CLASSIFIERS)
    show("Two attributes that X cannot predict", unpredictable, REGRESSORS)
    show("An attribute that is independent of X", independent_attribute, REGRESSORS, range(200))
    for n, p, shift in [(400, 20, 0.4), (1000, 40, 0.25)]:
        weak = partial(weak_attribute, n=n, p=p, shift=shift)
        show(f"A shift of {shift}, {n:,} × {p}, regression", weak, REGRESSORS, range(40))
        show(f"A shift of {shift}, {n:,} × {p}, classification", weak, CLASSIFIERS, range(40))
    show("Adult, 400 rows, each twice", partial(repeated_rows, bootstrap=False), CLASSIFIERS)
    show("Adult, 400 rows, a bootstrap sample", partial(repeated_rows, bootstrap=True), CLASSIFIERS)
    show("30 groups as integer codes", group_codes, REGRESSORS)
    show("95% bands, 500 rows", bands, REGRESSORS)
    show("d = 3, three groups, 500 rows", three_groups, TRANSFORMERS)
    show("Age, on 3,000 rows of Adult", age, CLASSIFIERS)
    show("The same with 8% at −999", partial(age, unknown=0.08), CLASSIFIERS)
    show("5,000 rows with logistic labels", calibration, CLASSIFIERS)
    show("Communities and Crime, the default split", crime, REGRESSORS, range(1))
    show("The same, ten splits", crime, REGRESSORS)


if __name__ == "__main__":
    main()
