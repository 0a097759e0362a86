"""What the reader asked for, checked against the table: its columns, and the estimator."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any

import pandas as pd

from ...core.checks import check_choice
from ...core.constraints import CONSTRAINTS
from ...core.messages import Message, Remedy
from ...estimators.gp import FairGPClassifier, FairGPRegressor
from ...estimators.ridge import FairRidgeClassifier, FairRidgeRegressor
from .script import is_literal

#: For each name, the regressor and the classifier.
ESTIMATORS: dict[str, tuple[Any, Any]] = {
    "gp": (FairGPRegressor, FairGPClassifier),
    "ridge": (FairRidgeRegressor, FairRidgeClassifier),
}
N_LANDMARKS = 500  # of the paper's estimators. The others choose their own
OWN_ARGUMENTS = ("criterion", "constraint", "pos_label", "random_state", "discrete_sensitive")


@dataclass
class Record:
    """What was done, and what to look into."""

    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Roles:
    """The columns that the reader named, spelt as in the table."""

    target: str
    protected: list[str]
    leave_out: list[str]
    categories: list[str]
    quantities: list[str]


def match(table: pd.DataFrame, name: object) -> str | None:
    """The column of this name, ignoring case and outer spaces if no name matches exactly."""
    return str(name) if str(name) in table.columns else _by_folded_name(table).get(_fold(name))


def find(table: pd.DataFrame, name: object, role: str) -> str:
    if (column := match(table, name)) is None:
        folded = _by_folded_name(table)
        closest = [folded[near] for near in get_close_matches(_fold(name), folded, cutoff=0)]
        raise ValueError(f"{role} names no column: {name!r}. The closest names are {closest}.")
    return column


def _fold(name: object) -> str:
    return str(name).strip().casefold()


def _by_folded_name(table: pd.DataFrame) -> dict[str, str]:
    return {_fold(column): column for column in table.columns}


def find_roles(table: pd.DataFrame, target: object, **lists: Any) -> Roles:
    def find_all(names: Any, role: str) -> list[str]:
        several = isinstance(names, Iterable) and not isinstance(names, str)
        listed = names if several else [] if names is None or names == "" else [names]
        return list(dict.fromkeys(find(table, name, role) for name in listed))

    found = {role: find_all(names, role) for role, names in lists.items()}
    roles = Roles(find(table, target, "target"), **found)
    if not roles.protected:
        raise ValueError(
            Message("No column is protected.", Remedy("name at least one in {}", "protected"))
        )
    if roles.target in roles.protected:
        raise ValueError(
            f"{roles.target!r} cannot be both the target and protected. Choose another."
        )
    if both := [name for name in roles.categories if name in roles.quantities]:
        remedies = (Remedy("take them out of {}", mark) for mark in ("categories", "quantities"))
        raise ValueError(Message(f"{both} cannot be both categories and quantities.", *remedies))
    return roles


def choose_estimator(
    name: str, classify: bool, settings: Any, **given: Any
) -> tuple[Any, dict[str, Any]]:
    """The class, and all that it is to be told. ``given`` are arguments of ``analyse_table``."""
    check_choice(name, "estimator", ESTIMATORS)
    if not isinstance(settings, dict | None):
        raise ValueError(f"settings must be a dict, such as {{'gamma': 0.1}}; got {settings!r}.")
    kind, settings = ESTIMATORS[name][classify], dict(settings or {})
    known = kind().get_params()
    if "constraint" not in known and given.pop("constraint") != CONSTRAINTS[0]:
        raise ValueError(
            "constraint belongs to the paper's method. Drop it, or use estimator='gp'."
        )
    if name == "ridge" and not classify and settings.pop("equalise", "scores") != "scores":
        scores = Remedy("use {}", "equalise", "scores")
        raise ValueError(Message("Equal decisions need a target with two classes.", scores))
    for setting, value in settings.items():
        if setting in OWN_ARGUMENTS:
            raise ValueError(f"settings cannot hold {setting!r}, which analyse_table sets itself.")
        options = [option for option in known if option not in OWN_ARGUMENTS]
        check_choice(setting, f"With {kind.__name__}, each key of settings", options)
        if not is_literal(value):
            raise ValueError(
                f"settings has {setting}={value!r}, which cannot be printed as code. Use numbers, "
                "text, lists and dicts, or fit the estimator yourself."
            )
    if "pos_label" not in known and given.pop("pos_label") is not None:
        raise ValueError("pos_label needs a target with two classes. Drop it.")
    if given["discrete_sensitive"] == "auto":
        del given["discrete_sensitive"]
    return kind, given | ({"n_landmarks": N_LANDMARKS} if name == "gp" else {}) | settings
