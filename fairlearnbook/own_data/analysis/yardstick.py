"""The fair model beside guessing and beside the unconstrained model, over several splits."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from ...core.checks import Array
from ...core.messages import Message
from ...estimators.diagnostics import NewCategoryWarning
from ...estimators.interface import Scorer, scorer_for
from ...evaluation.measures import RATES
from ...evaluation.sweep import Sweep, sweep_with
from ...evaluation.tables import measure_sweep
from .choices import Record

GUESS, FREE, FAIR, SHUFFLED = MODELS = ("guess", "unconstrained", "fair", "fair, groups shuffled")
N_SHUFFLES = 30
MEASURES = ("correlation", "gap")


@dataclass(frozen=True, eq=False)
class Trial:
    """One split: the training targets, and the held-out scores at ε = 0 and as fitted."""

    seed: int
    y_train: pd.Series
    ends: Sweep

    @property
    def guess(self) -> object:
        return self.y_train.mode().tolist()[0] if self.ends.task.classifies else self.y_train.mean()

    @cached_property
    def unfairness(self) -> dict[str, Array]:
        """For each attribute: by model, then as it is and in each shuffle, then by measure.

        After ``MEASURES`` comes the correlation of the decisions. It weighs each group by its
        size, so it can show a difference that one tiny group would hide from the gap.
        """
        swept = _with_shuffles(self.ends, self.seed)
        decided = replace(swept, scores=(swept.scores > 0).astype(float))
        scores, decisions = _unfairness(swept), _unfairness(decided)
        return {
            name: np.column_stack([sizes, decisions[name][:, 0]]).reshape(2, 1 + N_SHUFFLES, -1)
            for name, sizes in scores.items()
        }

    @cached_property
    def losses(self) -> dict[str, Array]:
        """For each model, each held-out row's error: 0 or 1, or for a number its square."""
        y, scores, task = self.ends.y, self.ends.scores, self.ends.task
        if task.classifies:
            errors = [y != self.guess, *(task.selected(scores).T != (y == task.positive))]
        else:
            errors = [y - self.guess, *(y - scores.T)]
        return dict(zip(MODELS, np.square(np.array(errors, dtype=float)), strict=False))


def held_out(pipeline: Pipeline, test: pd.DataFrame) -> Scorer:
    with warnings.catch_warnings(action="ignore", category=NewCategoryWarning):  # a note has them
        return scorer_for(pipeline, test)


def ends_of(scorer: Scorer, y: pd.Series, S: pd.DataFrame) -> Sweep:
    """The scores with no constraint, and as fitted."""
    return sweep_with(scorer, y, S, [0, scorer.epsilon])


def more_trials(seeds: range, attempt: Callable[[int], Trial], record: Record) -> Iterator[Trial]:
    for seed in seeds:
        try:
            with warnings.catch_warnings(action="ignore"):  # the first split's stand for them
                trial = attempt(seed)
        except ValueError as error:
            lead = f"The split with seed {seed} could not be fitted."
            record.warnings.append(Message.of(error, lead))
        else:
            yield trial


def baselines(trials: list[Trial]) -> pd.DataFrame:
    """A row for each split, attribute and model: its error, and its measures of unfairness."""
    rows = []
    for trial in trials:
        for attribute, (free, fair) in trial.unfairness.items():
            found = [0 * fair[0], free[0], fair[0], fair[1:].mean(axis=0)]  # NaN stays NaN
            for model, sizes in zip(MODELS, found, strict=True):
                loss = trial.losses.get(model, trial.losses[FAIR]).mean()
                error = loss if trial.ends.task.classifies else np.sqrt(loss)
                rows.append((trial.seed, attribute, model, error, *sizes[: len(MEASURES)]))
    return pd.DataFrame(rows, columns=["seed", "attribute", "model", "error", *MEASURES])


def _with_shuffles(ends: Sweep, seed: int) -> Sweep:
    """After each model, copies whose scores are dealt out at random among the criterion's rows.

    That cuts every tie to the groups, so all that is left to measure is chance.
    """
    models, rng = np.repeat([0, 1], 1 + N_SHUFFLES), np.random.default_rng(seed)
    scores, copies = ends.scores[:, models], np.diff(models, prepend=-1) == 0
    for rows in ends.conditions.values():
        block = np.ix_(rows, copies)
        scores[block] = rng.permuted(scores[block], axis=0)
    return replace(ends, scores=scores, epsilons=ends.epsilons[models], angles=ends.angles[models])


def _unfairness(swept: Sweep) -> dict[str, Array]:
    """For each attribute and model, the largest correlation and gap that the criterion is about."""
    with warnings.catch_warnings(action="ignore"):
        table = measure_sweep(swept, n_bootstrap=0)
    chosen = (
        (table["metric"] == "correlation") & table["condition"].isin(list(swept.conditions)),
        table["metric"].isin(RATES[swept.task.criterion]),
    )
    found = {}
    for name in (attribute.name for attribute in swept.attributes):
        values = [table["value"].where(rows & (table["attribute"] == name)) for rows in chosen]
        found[name] = np.fmax.reduce(np.reshape(values, (2, len(swept.angles), -1)), axis=2).T
    return found
