"""Where the paper's method misleads: SDR misses the attribute, or the fit memorises its rows."""

from collections.abc import Iterator
from dataclasses import dataclass

from .._solvers.problem import Problem, Variable
from ..core.checks import Array
from ..core.theorem import PrincipalPairs
from . import leaks
from .diagnostics import MOST_CORRELATION, Correlation, largest_correlation
from .inputs import Training

#: Above this mean leverage the training rows mislead, and a tighter constraint on them can do harm.
LITTLE_LEVERAGE = 0.1
#: How much of a correlation on new rows may be due to the fit's following its own rows.
MOST_OPTIMISM = 0.08


@dataclass(frozen=True)
class Advice:
    """The remedies that help this fit."""

    problem: Problem
    leverage: float
    classifies: bool

    @property
    def ridge(self) -> str:
        name = "FairRidgeClassifier" if self.classifies else "FairRidgeRegressor"
        return f"{name}, which judges itself on left-out rows"

    @property
    def for_a_miss(self) -> str:
        """What to do if the constraint does not reach the attribute."""
        if self.leverage > LITTLE_LEVERAGE or self.problem.constraint == "direct":
            return f"Use {self.ridge}."
        if self.pooled:
            return 'Use constraint="within" or constraint="direct".'
        return f'Use constraint="direct", or {self.ridge}.'

    @property
    def nothing_found(self) -> str:
        return f"If it is larger than that: {self.for_a_miss[0].lower()}{self.for_a_miss[1:]}"

    @property
    def pooled(self) -> bool:
        return self.problem.constraint == "pooled" and len(self.problem.rows) > 1


def about_directions(problem: Problem, informative: dict[Variable, int]) -> Iterator[str]:
    for variable, count in informative.items():
        if variable.wanted(count) > count:
            setting = "n_components" if variable is problem.target else "n_protected_components"
            lower = f", or lower {setting}" if count else ""
            yield (
                f"{variable.name} has {count} informative direction(s) (τ > 1), but {setting} is "
                f"{variable.count}, so a direction that merely has high variance is used. Scale X, "
                f"try another gamma or a smaller eta{lower}."
            )


def about_training_rows(
    pairs: PrincipalPairs, worst: Correlation, data: Training, advice: Advice, epsilon: float
) -> Iterator[str]:
    if worst.size > MOST_CORRELATION:
        cause = "the protected directions miss it"
        if advice.pooled:
            cause = "the pooled covariance misses this criterion"
        yield (
            f"Even at epsilon=1 the model has a training correlation of {worst.size:.3f} with "
            f"{worst.where}: {cause}. {advice.for_a_miss}"
        )
    if epsilon > 0:
        yield from leaks.about_outliers(pairs.f, data)
        remedy = f"The protected directions miss it. {advice.for_a_miss}"
        yield from leaks.about_groups(pairs, data, remedy)


def about_new_rows(
    fair: Array, seen: Correlation, claim: str, data: Training, advice: Advice, epsilon: float
) -> Iterator[str]:
    """``fair`` estimates the fair features of left-out rows. ``claim`` is one that fails there."""
    failures = [claim] if claim else []
    unseen = largest_correlation(fair, data)
    leaks_more = unseen.size > max(seen.size + MOST_OPTIMISM, unseen.chance)
    if epsilon > 0 and leaks_more and advice.leverage > LITTLE_LEVERAGE:
        failures.append(
            f"even at epsilon=1 it would have a correlation of roughly {unseen.size:.1f} with "
            f"{unseen.where}, perhaps with the bias reversed"
        )
    if failures:
        n = len(data.y)
        yield (
            f"The model follows its {n:,} training rows too closely, with about "
            f"{advice.leverage * n:,.0f} effective parameters. On new rows "
            f"{', and '.join(failures)}. Use {advice.ridge}."
        )
