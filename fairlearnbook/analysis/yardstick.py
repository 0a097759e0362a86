"""The fair model beside guessing and beside the unconstrained model, over several splits."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from ..core.checks import Array
from ..evaluation.measures import RATES
from ..evaluation.sweep import Sweep, sweep
from ..evaluation.tables import measure_sweep
from .choices import Record
from .wording import shown

GUESS, FREE, FAIR, SHUFFLED = MODELS = ("guess", "unconstrained", "fair", "fair, groups shuffled")
N_SHUFFLES = 40
HELD_OUT = 0.25
CERTAINTY = 2  # standard errors


@dataclass(frozen=True, eq=False)
class Trial:
    """One split: the training targets, and the held-out scores at ε = 0 and as fitted."""

    seed: int
    y_train: pd.Series
    ends: Sweep

    @property
    def guess(self) -> object:
        return self.y_train.mode().tolist()[0] if self.ends.task.classifies else self.y_train.mean()

    def losses(self) -> dict[str, Array]:
        """For each model, each held-out row's error: 0 or 1, or for a number its square."""
        y, scores, task = self.ends.y, self.ends.scores, self.ends.task
        if task.classifies:
            errors = [y != self.guess, *(task.selected(scores).T != (y == task.positive))]
        else:
            errors = [y - self.guess, *(y - scores.T)]
        return dict(zip(MODELS, np.square(np.array(errors, dtype=float)), strict=False))


def held_out(
    pipeline: Pipeline, test: pd.DataFrame, target: str, S: list[str], epsilons: Any = None
) -> Sweep:
    with warnings.catch_warnings(action="ignore"):  # measuring the curve gave them already
        return sweep(pipeline, test, test[target], test[S], epsilons)


def more_trials(seeds: range, attempt: Callable[[int], Trial], record: Record) -> Iterator[Trial]:
    for seed in seeds:
        try:
            with warnings.catch_warnings(action="ignore"):  # the first split's stand for them
                trial = attempt(seed)
        except ValueError as error:
            record.warnings.append(f"The split with seed {seed} could not be fitted. {error}")
        else:
            yield trial


def baselines(trials: list[Trial]) -> pd.DataFrame:
    """A row for each split and model: its error, and the worst of each measure of unfairness."""
    rows = []
    for trial in trials:
        errors, sizes = trial.losses(), _unfairness(_with_shuffles(trial))
        found = [0 * sizes[1], sizes[0], sizes[1], sizes[2:].mean(axis=0)]  # NaN stays NaN
        for model, unfairness in zip(MODELS, found, strict=True):
            loss = errors.get(model, errors[FAIR]).mean()
            error = loss if trial.ends.task.classifies else np.sqrt(loss)
            rows.append((trial.seed, model, error, *unfairness))
    return pd.DataFrame(rows, columns=["seed", "model", "error", "correlation", "gap"])


def _with_shuffles(trial: Trial) -> Sweep:
    """More columns, with the fair scores dealt out at random among the criterion's rows.

    That cuts every tie to the groups, so all that is left to measure is chance.
    """
    ends, rng = trial.ends, np.random.default_rng(trial.seed)
    models = [0, *[1] * (1 + N_SHUFFLES)]
    scores = ends.scores[:, models]
    for rows in ends.conditions.values():
        scores[rows, 2:] = rng.permuted(scores[rows, 2:], axis=0)
    return replace(ends, scores=scores, epsilons=ends.epsilons[models], angles=ends.angles[models])


def _unfairness(swept: Sweep) -> Array:
    """For each model, the largest correlation and the largest gap that the criterion is about."""
    with warnings.catch_warnings(action="ignore"):
        table = measure_sweep(swept, n_bootstrap=0)
    chosen = (
        (table["metric"] == "correlation") & table["condition"].isin(list(swept.conditions)),
        table["metric"].isin(RATES[swept.task.criterion]),
    )
    values = [table["value"].where(rows).to_numpy() for rows in chosen]
    return np.fmax.reduce(np.reshape(values, (2, len(swept.angles), -1)), axis=2).T


def beats_guessing(trials: list[Trial], model: str) -> bool:
    """Whether the mean gain is clear of chance. Two splits share a quarter of their test rows."""
    gains = np.array([losses[GUESS] - losses[model] for losses in map(Trial.losses, trials)])
    shared = HELD_OUT + (1 - HELD_OUT) / len(trials)
    gains /= np.abs(gains).max() or 1  # so that their squares cannot overflow
    variance = gains.var(axis=1, ddof=1).mean() / gains.shape[1] * shared
    return bool(gains.mean() > CERTAINTY * np.sqrt(variance))


def verdict(trials: list[Trial], table: pd.DataFrame, record: Record) -> list[str]:
    """The table in words. A model that is no better than guessing is a warning as well."""
    mean, task = table.groupby("model").mean(), trials[0].ends.task
    error, guess = mean["error"], f"{trials[0].guess!r}" if task.classifies else "the mean"
    kind = "an error" if task.classifies else "a root mean squared error"
    where = f"Over {len(trials)} splits" if trials[1:] else "On one split"
    lines = [
        f"{where}, always guessing {guess} has {kind} of "
        f"{shown(error[GUESS])}, the unconstrained model {shown(error[FREE])} and the fair "
        f"model {shown(error[FAIR])}."
    ]
    if beats_guessing(trials, FAIR):
        kept = (error[GUESS] - error[FAIR]) / (error[GUESS] - min(error[FREE], error[FAIR]))
        share = f"{kept:.0%}" if kept < 0.995 else "all"
        lines.append(
            f"So the fair model beats guessing, and keeps {share} of the unconstrained one's lead."
        )
    else:
        cause = "Nor is the unconstrained one: the features tell too little, on these rows."
        if beats_guessing(trials, FREE):
            cause = (
                "The unconstrained one is: much of what it knows is tied to the protected columns."
            )
        lines.append(f"So the fair model is not clearly better than guessing. {cause}")
        record.warnings.append(
            f"On held-out rows the fair model is not clearly better than always guessing {guess}, "
            "which is perfectly fair and needs no data."
        )
    rates = " or ".join(rate.removesuffix("_gap") for rate in RATES[task.criterion])
    names = {"correlation": "score's correlation", "gap": f"gap in {rates.replace('_', ' ')}"}
    return lines + [_change(name, mean[key]) for key, name in names.items() if mean[key].count()]


def _change(name: str, size: pd.Series) -> str:
    return (
        f"The {name} goes from {size[FREE]:.3f} to {size[FAIR]:.3f}. With the groups shuffled, "
        f"chance alone gives {size[SHUFFLED]:.3f}."
    )
