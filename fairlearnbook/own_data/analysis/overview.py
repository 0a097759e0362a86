"""An analysis's aims, choices and columns, in words."""

from typing import Any

import numpy as np
import pandas as pd

from .choices import Roles
from .columns import Features, is_number, why_nested
from .rows import Grouping
from .script import literal

DEMANDS = {
    "statistical_parity": "no gap between the groups",
    "equal_opportunity": "no gap between the groups, among the rows of the positive class",
    "equalized_odds": "no gap between the groups, within each class",
}


def aims(
    rows: pd.DataFrame,
    target: str,
    classify: bool,
    pos_label: Any,
    discrete: dict[str, bool],
    criterion: str,
) -> list[str]:
    task = f"Classifying {target!r}, with {pos_label!r} as the positive class."
    kinds = [
        f"{name!r} ({f'{rows[name].nunique()} groups' if groups else 'as a quantity'})"
        for name, groups in discrete.items()
    ]
    return [
        task if classify else f"Predicting the number {target!r}.",
        f"Protecting {' and '.join(kinds)}, by {str(criterion).replace('_', ' ')}.",
    ]


def angle(fair: Any) -> str:
    degrees = np.degrees(fair.angles_[-1])
    if fair.equalise == "decisions":
        return f"The model turns {degrees:.1f}° from the predictive one, to make the rates meet."
    return f"The predictive subspace is {degrees:.1f}° from the fair one."


def choices(
    fair: Any, roles: Roles, grouping: Grouping, protected: list[str], n_splits: int
) -> dict[str, str]:
    def listed(names: list[str]) -> str:
        return ", ".join(map(repr, names)) or "none"

    model = (
        "the paper's Gaussian process" if hasattr(fair, "constraint") else "kernel ridge regression"
    )
    judged = "the training rows"
    if fair.fair_on == "left_out":
        judged = "left-out rows (an addition to the paper)"
    settings = ", ".join(f"{name}={literal(value)}" for name, value in fair.get_params().items())
    positive = {"Positive class": repr(fair.pos_label)} if fair.pos_label is not None else {}
    return {
        "Target": repr(roles.target),
        **positive,
        "Protected": listed(protected) + grouping.combine * ", in combination",
        "Criterion": f"{fair.criterion.replace('_', ' ')}: {DEMANDS[fair.criterion]}",
        "Method": f"equal {fair.equalise}, by {model}, judged on {judged}",
        "Left out": listed(roles.leave_out),
        "Marked as categories": listed(roles.categories),
        "Marked as quantities": listed(roles.quantities),
        "Small groups": f"{grouping.small_groups} those with fewer than {grouping.fewest} rows",
        "Splits": f"{n_splits}, from seed {fair.random_state}; each holds out a quarter",
        "Estimator": f"{type(fair).__name__}({settings})",
    }


def column_table(
    table: pd.DataFrame, roles: Roles, features: Features, discrete: dict[str, bool], classify: bool
) -> pd.DataFrame:
    role = (
        dict.fromkeys(roles.leave_out, "left out")
        | {name: f"left out: {why.partition('.')[0]}" for name, why in features.unused.items()}
        | dict.fromkeys(features.names, "feature")
        | dict.fromkeys(roles.protected, "protected")
        | {roles.target: "target"}
    )
    quantity = (
        {name: is_number(column) for name, column in table.items()}
        | {name: name in features.numbers for name in features.names}
        | {name: not discrete.get(name, True) for name in roles.protected}
        | {roles.target: not classify}
    )
    kinds = {name: "quantity" if flag else "categories" for name, flag in quantity.items()}
    distinct = {name: _count_distinct(column) for name, column in table.items()}
    counts = {"distinct": distinct, "missing": table.isna().sum()}
    return pd.DataFrame({"role": role, "kind": kinds, **counts}, index=table.columns)


def _count_distinct(column: pd.Series) -> int:
    return int((column.dropna().astype(str) if why_nested(column) else column).nunique())
