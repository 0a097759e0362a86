"""The baselines in words, with no claim that chance could explain."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ...evaluation.measures import RATES
from .choices import Record
from .wording import shown
from .yardstick import FAIR, FREE, GUESS, MEASURES, SHUFFLED, Trial

HELD_OUT = 0.25
CERTAINTY = 2  # standard errors


def verdict(trials: list[Trial], baselines: pd.DataFrame, record: Record) -> list[str]:
    """A model that is no better than guessing is a warning as well."""
    lines = list(_about_errors(trials, baselines.groupby("model")["error"].mean(), record))
    for attribute, rows in baselines.groupby("attribute", sort=False):
        lines += _about_fairness(trials, attribute, rows.groupby("model")[list(MEASURES)].mean())
    return lines


def _beyond_chance(excess: float, variance: float, n_splits: int) -> bool:
    """``variance`` is that of one split. Two splits share a quarter of their held-out rows."""
    shared = HELD_OUT + (1 - HELD_OUT) / n_splits
    return bool(excess > CERTAINTY * np.sqrt(variance * shared))


def _beats_guessing(trials: list[Trial], model: str) -> bool:
    gains = np.array([trial.losses[GUESS] - trial.losses[model] for trial in trials])
    gains /= np.abs(gains).max() or 1  # so that their squares cannot overflow
    variance = gains.var(axis=1, ddof=1).mean() / gains.shape[1]
    return _beyond_chance(gains.mean(), variance, len(trials))


def _about_errors(trials: list[Trial], error: pd.Series, record: Record) -> Iterator[str]:
    classifies = trials[0].ends.task.classifies
    guess = repr(trials[0].guess) if classifies else "the mean"
    kind = "an error" if classifies else "a root mean squared error"
    where = f"Over {len(trials)} splits" if trials[1:] else "On one split"
    text = error.map(lambda value: shown(value, like=error.max()))
    yield (
        f"{where}, always guessing {guess} has {kind} of {text[GUESS]}, the unconstrained model "
        f"{text[FREE]} and the fair model {text[FAIR]}."
    )
    if _beats_guessing(trials, FAIR) and error[FAIR] < error[GUESS]:
        kept = (error[GUESS] - error[FAIR]) / (error[GUESS] - min(error[FREE], error[FAIR]))
        share = f"{kept:.0%}" if kept < 0.995 else "all"
        lead = f"{share} of the unconstrained one's lead"
        yield f"So the fair model beats guessing, and keeps {lead}."
        return
    cause = "Nor is the unconstrained one: the features tell too little, on these rows."
    if _beats_guessing(trials, FREE):
        cause = "The unconstrained one is: fairness has cost it its clear lead."
    yield f"So the fair model is not clearly better than guessing. {cause}"
    record.warnings.append(
        f"On held-out rows the fair model is not clearly better than always guessing {guess}, "
        "which is perfectly fair and needs no data."
    )


def _about_fairness(trials: list[Trial], attribute: str, mean: pd.DataFrame) -> Iterator[str]:
    by_measure = np.transpose([trial.unfairness[attribute] for trial in trials], (3, 1, 0, 2))
    correlation, gap, weighted = ([_is_real(model) for model in models] for models in by_measure)
    if not mean["correlation"].count():
        yield f"For {attribute!r}, fairness cannot be measured: too few of its groups are held out."
        return
    yield _change(f"For {attribute!r}, the score's correlation", mean["correlation"], *correlation)
    if mean["gap"].count():
        rates = [rate.removesuffix("_rate_gap") for rate in RATES[trials[0].ends.task.criterion]]
        name = f"Its gap in {' or '.join(rates).replace('_', ' ')} rate"
        blurred = weighted[1] and not gap[1]
        yield _change(name, mean["gap"], gap[0] or weighted[0], gap[1], blurred)


def _change(name: str, size: pd.Series, before: bool, after: bool, blurred: bool = False) -> str:
    """``before`` and ``after`` say whether the measure is more than chance."""
    if blurred:
        meaning = "but with each group weighed by its size, what is left is more than chance"
    elif before or after:
        meaning = f"so what is left {'is more than' if after else 'could be'} chance"
    else:
        meaning = "so these rows cannot show a difference between the groups, before or after"
    return (
        f"{name} goes from {size[FREE]:.3f} to {size[FAIR]:.3f}. With the groups shuffled it is "
        f"{size[SHUFFLED]:.3f}, {meaning}."
    )


def _is_real(sizes: np.ndarray) -> bool:
    """``sizes`` has a row for each split: the measure, and then its value in each shuffle."""
    splits = pd.DataFrame(sizes).dropna(subset=[0])
    shuffles = splits.drop(columns=0)
    excess = (splits[0] - shuffles.mean(axis=1)).mean()
    return _beyond_chance(excess, shuffles.var(axis=1).mean(), max(len(splits), 1))
