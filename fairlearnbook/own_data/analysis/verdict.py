"""Put the findings into words, a paragraph for each. Nothing is computed or decided here."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ...core.messages import Message, Remedy
from ...estimators.leaks import MERGE_SMALL_GROUPS
from .findings import AttributeFindings, Cause, ConstantModel, Findings, Gap, Levelling
from .groups import TRUTH, Groups, share_of
from .out_of_fold import FAIR, FREE, GUESS
from .protected_features import CostOfHiding, FairResult
from .wording import listed, per_cent, points, shown, written

MOST_LISTED_GROUPS = 6
MOST_DESCRIBED_EFFECTS = 4
MORE_ROWS = "collect more rows"
UNLAWFUL = (
    "Using a protected attribute to make decisions about people is unlawful in many settings "
    "(disparate treatment)."
)
EXPLANATIONS = {
    Cause.NOT_PROTECTED: Message(
        "Each attribute is protected separately, and their combinations are not.",
        Remedy("to protect the combinations, set {}", "combine", True),
    ),
    Cause.PARTIAL_CORRECTION: Message(
        "The model is only partly corrected, because ε is below 1.",
        Remedy("for the full correction, use {}", "epsilon", 1),
    ),
    Cause.THRESHOLD: Message(
        "The groups' mean scores do not differ significantly, which is all that this method aims "
        "at. But scores with equal means can still pass a threshold at different rates.",
        Remedy("to equalise the rates themselves, use {}", "equalise", "decisions"),
    ),
    Cause.NO_CORRECTION: Message(
        "Not every fold's model was corrected, because a fit leaves a gap alone unless its "
        "training rows give enough evidence of it.",
        MORE_ROWS,
    ),
    Cause.POOLED_CONSTRAINT: Message(
        "The pooled constraint takes the covariance over all rows, and not within each class as "
        "the criterion requires.",
        Remedy("use {}", "constraint", "within"),
    ),
    Cause.TRAINING_CONSTRAINT: Message(
        "The constraint was imposed on the training rows, and does not hold on held-out rows.",
        Remedy("to impose it on leave-one-out predictions, use {}", "fair_on", "left_out"),
    ),
    Cause.FEW_COMPONENTS: Message(
        "Only some directions of the protected attributes are removed.",
        Remedy("to remove all of them, do not set {}", "n_protected_components"),
    ),
    Cause.CLASSES: Message(
        "With several classes, the method removes the groups' differences in the mean of each "
        "feature. It does not constrain the share of a group that gets each class."
    ),
    Cause.ESTIMATION_ERROR: Message(
        "The correction is estimated from the training rows, and that estimate was not accurate "
        "enough to close the gap on held-out rows.",
        MORE_ROWS,
        MERGE_SMALL_GROUPS,
    ),
}


class Verdict:
    """The text of the findings. ``groups`` gives the target, and the class that is reported on."""

    def __init__(self, findings: Findings, groups: Groups) -> None:
        self._findings = findings
        self._target = groups.target
        self._metric = groups.metric
        self._label = repr(groups.focus)
        self._is_number = groups.target.kind == "number"
        #: The scale that decides how many decimals a numeric target's figures get.
        self._scale = groups.y.astype(float).std() if self._is_number else None
        self._constant = "the mean" if self._is_number else "the commonest class"

    def paragraphs(
        self, effects: pd.DataFrame, cost: CostOfHiding | None, use_protected: bool
    ) -> Iterator[str]:
        findings = self._findings
        if findings.constant_model:
            yield self._constant_model(findings.constant_model)
        for attribute in findings.attributes:
            yield from self._attribute(attribute)
        if findings.n_uncorrected_folds:
            yield self._no_correction()
        yield " ".join(self._performance())
        if cost:
            yield self._cost_of_hiding(cost, use_protected)
        elif use_protected:
            yield f"The model uses the protected columns as features. {UNLAWFUL}"
        yield from self._reversals(effects)

    def warnings(self) -> Iterator[str]:
        if not self._findings.performance.beats_guessing[FAIR]:
            yield (
                "On held-out rows the fair model's predictions are not clearly better than always "
                f"guessing {self._constant}, which is perfectly fair and needs no data."
            )

    def _constant_model(self, model: ConstantModel) -> str:
        if self._is_number:
            value = shown(model.prediction, like=self._scale)
            return f"The returned model is constant: it predicts {value} for every row."
        is_exact = model.count == model.n_rows
        does = "gives {}everyone the same class"
        if self._target.kind == "decision":
            selects = model.prediction == self._target.positive
            does = "selects {}everyone" if selects else "selects {}no one"
        rows = f"all {model.n_rows:,} rows"
        if not is_exact:
            rows = (
                f"{model.count:,} of the {model.n_rows:,} rows, and that is the prediction for "
                f"{per_cent(model.held_out_share)} of the held-out rows in cross-validation"
            )
        return (
            f"The returned model {does.format('' if is_exact else 'almost ')}: it predicts "
            f"{model.prediction!r} for {rows}. A model that treats everyone alike has no gap "
            "between groups, but it is of no use for telling people apart."
        )

    def _no_correction(self) -> str:
        findings = self._findings
        reason = "the training rows gave too little evidence of a bias that the fit could remove"
        if findings.n_uncorrected_folds == findings.n_folds:
            return (
                f"No correction was made, because {reason}. So the fair model is the unconstrained "
                "model."
            )
        returned = "is corrected"
        if not findings.returned_is_corrected:
            returned = "is one of these, so it is the unconstrained model"
        return (
            f"In {findings.n_uncorrected_folds} of the {findings.n_folds} folds no correction was "
            f"made, because {reason}. The returned model {returned}."
        )

    def _attribute(self, found: AttributeFindings) -> Iterator[str]:
        name = found.name
        if found.in_target is None or found.selection[FAIR].ends is None:
            yield f"For {name!r}, fairness cannot be measured: it has no two groups to compare."
            return
        yield " ".join(self._selection(found, found.in_target))

        sentences = []
        if gap := found.remaining:
            means = gap.comparison.means
            ends = gap.comparison.ends or ()
            figures = listed(f"{self._figure(means[group].value)} for {group!r}" for group in ends)
            sentences += [
                f"The remaining gap by {name!r}: in the fair model, {self._describe(gap.metric)} "
                f"is {figures}.",
                *self._significance(gap, gap.metric),
            ]
        elif not self._is_number:
            sentences.append(
                f"By {name!r}, each class has too few rows to measure the criterion's gaps."
            )
        if found.score_correlation is not None:
            sentences.append(
                "The fair model's scores still have a correlation of "
                f"{found.score_correlation:.2f} with {name!r}."
            )
        if found.cause:
            yield Message.of(EXPLANATIONS[found.cause], lead=" ".join(sentences))
        elif sentences:
            yield " ".join(sentences)

    def _selection(self, found: AttributeFindings, in_target: Gap) -> Iterator[str]:
        """Yield the sentences on each group's rate or mean, in the target and in both models."""
        groups = list(found.selection[TRUTH].means)
        n_groups = len(groups)
        if n_groups > MOST_LISTED_GROUPS:
            extremes = {group for each in found.selection.values() for group in each.ends or ()}
            groups = [group for group in groups if group in extremes]

        def figures(model: str) -> str:
            means = found.selection[model].means
            word = "for" if self._is_number else "of"
            return listed(
                f"{self._figure(means[g].value)} {word} {g!r}" for g in groups if means[g].rows
            )

        has = "has a mean of" if self._is_number else f"is {self._label} for"
        yield f"By {found.name!r}, the table's own {self._target.name!r} {has} {figures(TRUTH)}."
        if n_groups > MOST_LISTED_GROUPS:
            yield f"Of its {n_groups} groups, these differ most clearly."
        yield from self._significance(in_target, self._metric)
        does = "predicts a mean of" if self._is_number else f"gives {self._label} to"
        yield f"The unconstrained model {does} {figures(FREE)}."
        yield f"The fair model {does} {figures(FAIR)}."
        if found.levelling:
            yield self._levelling(found.levelling)

    def _levelling(self, rate: Levelling) -> str:
        fell = rate.after < rate.before
        moved, opposite = ("fell", "gained") if fell else ("rose", "lost")
        return (
            f"So the gap narrowed because the overall share {moved}, from {per_cent(rate.before)} "
            f"to {per_cent(rate.after)}, and no group {opposite} much. If {self._label} is "
            f"{'wanted' if fell else 'unwanted'}, that is levelling down."
        )

    def _significance(self, gap: Gap, metric_shown: str) -> Iterator[str]:
        """Say whether the groups differ significantly and, if not, how large a gap may be."""
        if gap.significant:
            where = ""
            if gap.metric != metric_shown:
                where = f", most clearly in {self._describe(gap.metric)}"
            yield f"The groups differ by more than chance{where}."
        else:
            low, high = (gap.comparison.means[group] for group in gap.comparison.ends or ())
            if high.low > low.high:
                yield (
                    "Two groups' intervals do not overlap, but with so many comparisons that could "
                    "be chance."
                )
            elif high.value != low.value:
                yield "That could be chance."
            bound = f"a gap of up to {self._size(gap.bound)}"
            if gap.bound_metric != metric_shown:
                bound += f" in {self._describe(gap.bound_metric)}"
            if gap.omits_groups:
                bound += ", or more for the smallest groups"
            yield f"Equality is not established: the data are consistent with {bound}."
        for metric in gap.unmeasured:
            yield f"There are too few rows to compare {self._describe(metric)}."

    def _performance(self) -> Iterator[str]:
        findings = self._findings
        found = findings.performance
        error = {model: self._error(value) for model, value in found.error.items()}
        yield (
            f"On held-out rows, always guessing {self._constant} has {self._error_name} of "
            f"{error[GUESS]}, the unconstrained model {error[FREE]} and the fair model "
            f"{error[FAIR]}."
        )
        if not np.isnan(found.auc[FAIR]):
            yield (
                "Their AUCs, which measure how well the scores rank the rows, are 0.50, "
                f"{found.auc[FREE]:.2f} and {found.auc[FAIR]:.2f}."
            )
        if findings.n_constant_folds:
            yield (
                f"In {findings.n_constant_folds} of {findings.n_folds} fold(s), the fair model "
                "gives every held-out row the same prediction."
            )
        if found.beats_guessing[FAIR]:
            margin = ", but only just" if found.lead_is_slight else ""
            yield f"So the fair model beats guessing{margin}."
            return
        yield "So the fair model's error is not clearly lower than that of guessing."
        if found.beats_guessing[FREE]:
            yield "The unconstrained model's error is clearly lower."
        else:
            yield "Nor is the unconstrained model's."
        if found.ranks_better_than_chance:
            yield "But the fair model's scores do rank the rows better than chance."

    def _cost_of_hiding(self, cost: CostOfHiding, use_protected: bool) -> Message:
        def figures(result: FairResult) -> str:
            named = [f"{self._error_name} of {self._error(result.error)}"]
            if not np.isnan(result.auc):
                named.append(f"an AUC of {result.auc:.2f}")
            if not np.isnan(result.correlation):
                named.append(f"a correlation of {result.correlation:.2f}")
            return listed(named)

        remedy = Remedy("if it is lawful in yours, you can set {}", "use_protected", True)
        if use_protected:
            remedy = Remedy("for a model that does not use them, set {}", "use_protected", False)
        return Message(
            "Without the protected columns as features, the fair model has "
            f"{figures(cost.hidden)}; with them, it has {figures(cost.used)}. {UNLAWFUL}",
            remedy,
        )

    def _reversals(self, effects: pd.DataFrame) -> Iterator[str]:
        reversed_ = effects[effects["reverses"]].drop_duplicates("feature")
        for _, row in reversed_.head(MOST_DESCRIBED_EFFECTS).iterrows():
            before, after = ("raises", "lowers") if row[FREE] > 0 else ("lowers", "raises")
            yield (
                f"The correction reverses the effect of {row['feature']!r}, in every fold. Going "
                f"from {written(row['from'])} to {written(row['to'])} {before} "
                f"{self._describe(self._metric)} by {self._size(abs(row[FREE]))} in the "
                f"unconstrained model, and {after} it by {self._size(abs(row[FAIR]))} in the fair "
                "one."
            )
        if others := reversed_["feature"].iloc[MOST_DESCRIBED_EFFECTS:].tolist():
            yield f"It also reverses the effects of {listed(map(repr, others))}."

    @property
    def _error_name(self) -> str:
        return "a root mean squared error" if self._is_number else "an error"

    def _error(self, value: float) -> str:
        return shown(value, like=max(self._findings.performance.error.values()))

    def _figure(self, value: float) -> str:
        return shown(value, like=self._scale) if self._is_number else per_cent(value)

    def _size(self, gap: float) -> str:
        return shown(gap, like=self._scale) if self._is_number else points(gap)

    def _describe(self, metric: str) -> str:
        return {
            "mean": "the mean prediction",
            "selection_rate": f"the share given {self._label}",
            "true_positive_rate": "the true positive rate",
            "false_positive_rate": "the false positive rate",
        }.get(metric, f"the share of the class {metric.removeprefix(share_of(''))!r}")
