"""``analyse_table``: the whole of chapter 15 in one call."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import pandas as pd
from sklearn.base import clone
from tqdm import tqdm

from ...core.checks import as_labels, check_count
from ...core.contrasts import names_groups
from ...core.messages import Message, Remedy
from ...core.sdr import is_discrete
from ...estimators.diagnostics import FairnessWarning, SkillWarning
from ...evaluation.spectrum import Spectrum
from ...evaluation.sweep import Sweep, sweep_with
from ...evaluation.tables import measure_sweep
from ..reading.source import origin_of
from . import columns, held_out, overview, people, steps
from .choices import Record, Roles, find_roles
from .effects import effects
from .groups import Groups
from .held_out import Split
from .method import choose_estimator
from .result import Analysis
from .rows import FEWEST_IN_A_GROUP, Grouping, as_frame, has_text_names, usable_rows
from .script import Script
from .target import Target, settle
from .verdict import Verdict

N_PARTS = 4
STAGES = ("Checking the columns", "Fitting", "Measuring on held-out rows", "Trying each feature")
GIVEN = "# This starts from `table`, the DataFrame that was analysed."
Names = str | int | Sequence[str | int] | None


def analyse_table(
    table: Any,
    *,
    target: str | int,
    protected: Names,
    criterion: str = "statistical_parity",
    constraint: str = "within",
    leave_out: Names = (),
    positive: Any = None,
    pos_label: Any = None,
    person: str | int | None = None,
    estimator: str | None = None,
    settings: dict[str, Any] | None = None,
    categories: Names = (),
    quantities: Names = (),
    use_protected: bool = False,
    combine: bool = False,
    small_groups: str = "keep",
    fewest: int = FEWEST_IN_A_GROUP,
    n_splits: int = N_PARTS,
    random_state: int = 0,
    progress: Callable[[str], object] | None = None,
) -> Analysis:
    """Split a table, prepare its features, fit a fair model and measure the trade-off.

    The target is a decision, one of several classes, or a number. Where it could be more than one
    of these, the error asks. The features are all the other columns, except ``protected``,
    ``leave_out``, IDs, dates and constants.

    Parameters
    ----------
    table : DataFrame of shape (n, n_columns)
        Of pandas or polars, with at least 40 usable rows. The columns' names must all differ.
    target : str or int
        The name of the column to predict. Here and below, case and outer spaces do not matter.
    protected : name or list of names
        The protected columns.
    criterion : {"statistical_parity", "equal_opportunity", "equalized_odds"}
        As for the estimators.
    constraint : {"within", "pooled", "direct"}
        As for the paper's estimators.
    leave_out : name, list of names or None
        Columns not to use as features.
    positive : tuple, list or None
        What counts as being selected. A tuple is a range with its ends included, such as
        ``(10, None)``, and a list holds values. Only 1, True, "yes" and the like go without saying.
    pos_label : label or None
        One positive value: short for ``positive=[pos_label]``.
    person : name or None
        The column that says whose row each is. By default an ID that repeats, or else
        ``near_copies``. One person's rows are held out together.
    estimator : {"ridge", "gp"} or None
        ``FairRidgeClassifier`` or ``FairRidgeRegressor``, which can equalise decisions too; or the
        paper's ``FairGPClassifier`` or ``FairGPRegressor``. None is "ridge", unless ``constraint``
        or ``settings`` needs the paper's. Several classes get ``FairKernelTransformer``.
    settings : dict or None
        Further arguments of the estimator, such as ``{"equalise": "decisions"}`` or
        ``{"epsilon": 0.99}``.
    categories : name, list of names or None
        Columns that hold categories, though they are written as numbers.
    quantities : name, list of names or None
        Columns that hold amounts, though they have few values or are written as text.
    use_protected : bool
        Whether the protected columns are features too, so that the model needs them to predict.
        This can make fairness much cheaper, but it is unlawful in many settings.
    combine : bool
        Whether to protect each combination of the protected columns' groups.
    small_groups : {"keep", "merge", "drop"}
        What to do with the protected groups that have fewer than ``fewest`` rows.
    fewest : int
        The least size of a group that is not small.
    n_splits : int
        The people are dealt into so many parts, and each part is held out once. With fewer than
        4, only so many quarters are. The model that you get is that of the first split.
    random_state : int
        Seeds the deal and the first estimator. Further splits take the next numbers.
    progress : callable or None
        Called with the name of each stage as it starts. Without it, long work shows a progress bar.

    Returns
    -------
    Analysis
        The fitted pipeline, what it does to held-out rows, and all that was done.
    """
    check_count(n_splits, "n_splits")
    check_count(random_state, "random_state", least=0)
    if use_protected not in (False, True):
        raise ValueError(f"use_protected must be True or False; got {use_protected!r}.")
    if positive is not None and pos_label is not None:
        raise ValueError("Give positive or pos_label, and not both.")
    positive = positive if pos_label is None else [pos_label]
    n_parts = max(n_splits, N_PARTS)
    grouping, script, record = Grouping(combine, small_groups, fewest), Script(), Record()
    with _stages(progress) as announce:
        announce(STAGES[0])
        frame = as_frame(table, script)
        marks = {"categories": categories, "quantities": quantities}
        roles = find_roles(frame, target, person, protected=protected, leave_out=leave_out, **marks)
        rows, discrete = usable_rows(frame.copy(), roles, grouping, script, record)
        rows, aim = settle(rows, roles, positive, script, record)
        y, S, found = (
            aim.name,
            list(discrete),
            people.find_person_column(rows[frame.columns], roles, record),
        )
        id_column = found.name
        record.notes[:0] = overview.aims(rows, aim, discrete, criterion)
        features = _features(rows, roles, aim, discrete, found.identifiers, record)
        if use_protected:
            for name in roles.protected:
                is_quantity = not discrete.get(name, True)
                (features.numbers if is_quantity else features.categories).append(name)
        kind, arguments = choose_estimator(
            *(estimator, aim, rows[y].nunique(), settings),
            criterion=criterion,
            constraint=constraint,
            discrete_sensitive=_discrete_sensitive(rows, discrete),
            random_state=random_state,
        )

        whose = people.label_people(
            rows, id_column, list(dict.fromkeys(features.names + S)), script, record
        )
        strata = [y] * (aim.kind != "number") + [name for name in S if discrete[name]]
        part = script.take(
            steps.deal, rows, whose, strata=strata, n_parts=n_parts, seed=random_state
        )
        train, test = script.take(steps.split, rows, part, held_out=0)
        record.notes.append(f"Trained on {len(train):,} rows, and held out {len(test):,}.")
        record.notes += columns.about_preparation(features, train, test)
        names = {"protected": S, "numbers": features.numbers, "categories": features.categories}

        with recorded(record.warnings):
            warnings.simplefilter("ignore", SkillWarning)  # the verdict judges that, on every row
            announce(STAGES[1])
            fair = script.construct("fair", kind, arguments)
            pipeline = script.take(steps.fit, fair, train, whose, target=y, **names)
            if not has_text_names(table):
                pipeline = script.take(steps.accept_any_names, pipeline)
        announce(STAGES[2])
        first = Split(
            random_state, aim, train[y], test[y], test[S], held_out.scorer_of(pipeline, test)
        )
        swept, curve = _turned(first, script)

        def another(number: int) -> Split:
            seen, new = steps.split(rows, part, number)
            model = clone(fair).set_params(random_state=random_state + number)
            scorer = held_out.scorer_of(steps.fit(model, seen, whose, y, **names), new)
            return Split(model.random_state, aim, seen[y], new[y], new[S], scorer)

        splits = [first, *held_out.more_splits(n_splits, another, record)]
        groups = Groups(rows, discrete, aim, pd.concat(s.results for s in splits), whose)
        announce(STAGES[3])
        changed = effects(pipeline, rows, rows[y], features, groups.focus)

    baselines, source = held_out.baselines(splits), origin_of(table)
    words = Verdict(groups, criterion, fair.equalise)
    verdict = [
        *words.about_groups(),
        words.about_errors(baselines, splits, record),
        *words.about_effects(changed),
    ]
    record.notes += overview.about_the_fit(fair, groups)
    return Analysis(
        *(pipeline, fair.angles_, curve, test, y, S, record.notes, record.warnings),
        code=script.text(f"table = {source.code}" if source else GIVEN),
        verdict=verdict,
        baselines=baselines,
        groups=groups.table(),
        changes=groups.changes(),
        effects=changed,
        positive=groups.focus,
        table=table.copy() if isinstance(table, pd.DataFrame) else frame,
        columns=overview.column_table(frame, roles, features, discrete, aim),
        choices=overview.choices(fair, roles, grouping, S, id_column, n_splits, n_parts),
        sweep=swept,
    )


def _turned(split: Split, script: Script) -> tuple[Sweep | Spectrum, pd.DataFrame]:
    """The first model along its turn, as the script measures it, but with the scores kept."""
    with warnings.catch_warnings(action="ignore", category=FairnessWarning):  # of a small part
        if split.target.kind == "classes":
            script.add(steps.explore)
            spectrum = Spectrum(split.scorer, split.y, split.S)
            return spectrum, spectrum.table()
        script.add(steps.measure)
        swept = sweep_with(split.scorer, split.y, split.S)
        return swept, measure_sweep(swept)


@contextmanager
def _stages(progress: Callable[[str], object] | None) -> Iterator[Callable[[str], None]]:
    with tqdm(total=len(STAGES), delay=3, leave=False, disable=progress is not None) as bar:

        def announce(stage: str) -> None:
            bar.set_description(stage, refresh=False)
            bar.update(STAGES.index(stage) - bar.n)  # it counts the stages that are done
            if progress:
                progress(stage)

        yield announce


@contextmanager
def recorded(messages: list[str]) -> Iterator[None]:
    """Add the block's warnings to this list, each once, in place of showing them."""
    with warnings.catch_warnings(record=True, action="always", category=FairnessWarning) as caught:
        yield
    messages += dict.fromkeys(Message.of(warning.message) for warning in caught)


def _features(
    rows: pd.DataFrame,
    roles: Roles,
    target: Target,
    discrete: dict[str, bool],
    identifiers: tuple[str, ...],
    record: Record,
) -> columns.Features:
    """Choose the features, or refuse every column that cannot be used, all at once."""
    ids = dict.fromkeys(identifiers, "it identifies people")
    others = [roles.target, *roles.protected, *discrete, *roles.leave_out, *ids]
    features, problems = columns.choose_features(rows.drop(columns=others), roles, record)
    features.unused |= ids
    remedies = Remedy("merge its rare groups with {}", "small_groups"), "protect another"
    known = {name: name in roles.categories or columns.is_number(rows[name]) for name in discrete}
    unfit = [columns.why_unusable(rows[n], discrete[n] and known[n], *remedies) for n in discrete]
    columns.refuse(unfit + problems)
    columns.check_size(features, rows)
    y = rows[target.name]
    outcomes = y.to_frame() if target.kind == "number" else pd.get_dummies(y.astype(str))
    record.warnings += columns.about_copies(rows[features.names], outcomes.astype(float))
    return features


def _discrete_sensitive(rows: pd.DataFrame, discrete: dict[str, bool]) -> str | list[bool]:
    """Nothing need be said where every estimator would take each attribute for what it is."""
    usual = all(
        rule(as_labels(rows[name], name)) == groups
        for name, groups in discrete.items()
        for rule in (is_discrete, names_groups)
    )
    return "auto" if usual else list(discrete.values())
