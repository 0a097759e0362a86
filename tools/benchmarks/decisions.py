"""How fair decisions do on held-out rows. Run: python tools/benchmarks/decisions.py"""

import warnings
from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd
from methods import Trial, exponentiated_gradient
from new_rows import SEEDS, adult

import fairlearnbook as fb


def decisions(trial: Trial, criterion: str) -> dict[str, float]:
    model = fb.FairRidgeClassifier(equalise="decisions", criterion=criterion)
    chosen = model.fit(trial.X, trial.y, sensitive_features=trial.s).predict(trial.X_test)
    table = fb.audit(
        trial.y_test, chosen, selected=chosen, sensitive_features=trial.s_test, n_bootstrap=0
    )
    return dict(table.set_index("metric")["value"].drop(["correlation", "auc"]))


def small_cell(trial: Trial) -> dict[str, float]:
    *_, (_, chance) = exponentiated_gradient(trial, "equalized_odds")
    ours, theirs = decisions(trial, "equalized_odds")["error"], np.abs(chance - trial.y_test).mean()
    cell = min(np.sum(trial.y[trial.s == group]) for group in (False, True))
    return {"smallest cell": cell, "error": ours, "theirs": theirs, "excess": ours - theirs}


def show(case: str, measure: Callable[[int], dict[str, float]], seeds: Iterable[int]) -> None:
    table = pd.DataFrame(map(measure, seeds))
    means = (f"{name} {column.mean():.3f} (≤ {column.max():.3f})" for name, column in table.items())
    print(f"{case}: {', '.join(means)}", flush=True)


def main() -> None:
    warnings.simplefilter("ignore", fb.FairnessWarning)
    for criterion in ("statistical_parity", "equal_opportunity", "equalized_odds"):
        print(criterion, {k: f"{v:.3f}" for k, v in decisions(adult(None), criterion).items()})
    show("300 rows, sex", lambda i: small_cell(adult(300, i)), SEEDS)
    show("1,000 rows, Black or not", lambda i: small_cell(adult(1000, i, "race", "Black")), SEEDS)


if __name__ == "__main__":
    main()
