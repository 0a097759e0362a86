"""Reading X, y and the protected attributes, whatever containers they come in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils.validation import validate_data

from .._solvers.memory import check_memory
from ..core.checks import Array, Codes, Labels, Mask, as_labels, reject_missing
from ..core.contrasts import Attributes, names_groups
from ..core.messages import Message, Remedy

LARGEST_FEATURE = 1e150  # a kernel squares its rows, and floating-point numbers end at 1.8e308
MOST_GROUPS = 500
TARGET = "the target"  # how a message refers to y


@dataclass(frozen=True, eq=False)
class Attribute:
    """One protected attribute: a column of ``sensitive_features``."""

    name: str
    values: NDArray[Any]
    discrete: bool

    @property
    def described(self) -> str:
        return f"the attribute {self.name!r}"


@dataclass(frozen=True, eq=False)
class Training:
    """The arguments of ``fit``, checked. ``conditions`` holds the rows that the criterion names."""

    X: Array
    y: Labels
    attributes: list[Attribute]
    conditions: dict[str, Mask]
    person: Codes
    discrete_target: bool

    @property
    def named_attributes(self) -> Attributes:
        return {a.described: (a.values, a.discrete) for a in self.attributes}


def read_features(estimator: BaseEstimator, X: Any, *, fitting: bool) -> Array:
    """Return X as a finite matrix, and record or check its columns as scikit-learn does."""
    try:
        matrix = validate_data(
            estimator,
            X,
            reset=fitting,
            accept_sparse="csr",
            dtype=np.float64,
            ensure_all_finite=False,
            ensure_min_samples=2 if fitting else 1,
        )
    except (TypeError, ValueError):
        X = as_pandas(X)
        if isinstance(X, pd.DataFrame | list | np.ndarray) and np.ndim(X) == 2:
            _explain_unreadable(pd.DataFrame(X))
        raise
    if sparse.issparse(matrix):
        remedy = "use fewer columns, as with OneHotEncoder(max_categories=50)"
        check_memory(matrix.shape[0] * matrix.shape[1], "A dense copy of the sparse X", remedy)
        matrix = matrix.toarray()
    if not (largest := max(matrix.max(), -matrix.min())) <= LARGEST_FEATURE:
        reject_missing("X", np.count_nonzero(~np.isfinite(matrix)))
        raise ValueError(
            f"A feature has a value of the size {largest:.1e}, too large to square. "
            "Change the units of that column, so that its values are nearer to 1."
        )
    return matrix


def as_pandas(table: Any) -> Any:
    """A frame or a series of another library, such as polars, in pandas. All else is unchanged."""
    if isinstance(table, pd.DataFrame | pd.Series):
        return table
    found = nw.from_native(table, eager_only=True, allow_series=True, pass_through=True)
    if isinstance(found, nw.DataFrame):
        return pd.DataFrame({name: as_pandas(found[name].to_native()) for name in found.columns})
    if isinstance(found, nw.Series):
        kind = "category" if found.dtype in (nw.Categorical, nw.Enum) else None
        return pd.Series(found.to_list(), name=found.name or None, dtype=kind)
    return table


def _explain_unreadable(X: pd.DataFrame) -> None:
    reject_missing("X", X.isna().to_numpy().sum())
    text = [
        name
        for name, column in X.items()
        if not pd.api.types.is_numeric_dtype(column) and any(isinstance(v, str) for v in column)
    ]
    if text:
        raise ValueError(
            f"X has text in column(s) {text[:5]}, and a kernel needs numbers. "
            "Encode them first, for example with OneHotEncoder."
        ) from None


def read_attributes(
    S: Any,
    n_rows: int,
    discrete_sensitive: str | bool | Sequence[bool | str] = "auto",
    holds_groups: Callable[[Labels], bool] = names_groups,
) -> list[Attribute]:
    """Split ``sensitive_features`` into its columns, and decide which of them are discrete."""
    if S is None:
        raise ValueError(
            "sensitive_features is missing. Call fit(X, y, sensitive_features=S); in a Pipeline, "
            "fit(X, y, <step name>__sensitive_features=S), or enable metadata routing."
        )
    columns = _named_columns(S)
    flags = per_attribute(discrete_sensitive, len(columns), "discrete_sensitive")
    attributes: list[Attribute] = []
    for j, ((name, column), flag) in enumerate(zip(columns, flags, strict=True)):
        if any(name == attribute.name for attribute in attributes):
            name = f"{name} ({j})"
        values = as_labels(column, f"sensitive_features column {name!r}", n_rows)
        if isinstance(flag, str) and flag == "auto":
            categorical = isinstance(getattr(column, "dtype", None), pd.CategoricalDtype)
            flag = categorical or holds_groups(values)
        if not isinstance(flag, bool | np.bool_):
            raise ValueError(
                "discrete_sensitive must be 'auto', True, False or a list with one of these for "
                f"each attribute; got {discrete_sensitive!r}."
            )
        if not flag and values.dtype.kind not in "iufb":
            raise ValueError(
                f"sensitive_features column {name!r} is not numeric, so it cannot be continuous. "
                "Set discrete_sensitive to True or 'auto' for it."
            )
        attributes.append(Attribute(name, values, bool(flag)))
    return attributes


def read_person(person: Any, n_rows: int) -> Codes:
    """Number the people. By default each row is another."""
    if person is None:
        return np.arange(n_rows)
    people, codes = np.unique(as_labels(as_pandas(person), "person", n_rows), return_inverse=True)
    if len(people) < 2:
        raise ValueError(
            "person has one label, so leaving that person out leaves no rows. Give each row the ID "
            "of its own person, or leave the argument out."
        )
    return codes


def check_groups(labels: Labels, name: str, *more_remedies: Remedy) -> None:
    """Raise an error if a variable that is taken as groups has too many of them."""
    if (n_groups := len(np.unique(labels))) > MOST_GROUPS:
        raise ValueError(
            Message(
                f"There are {n_groups:,} groups in {name}, and at most {MOST_GROUPS} are allowed.",
                "merge its rare groups",
                "leave it out if it is an ID",
                *more_remedies,
            )
        )


def check_attribute_groups(attribute: Attribute) -> None:
    """Raise an error if a discrete attribute has too many groups."""
    as_quantity = Remedy("use {} if it is a quantity", "discrete_sensitive", False)
    remedies = [as_quantity] if attribute.values.dtype.kind in "iuf" else []
    check_groups(attribute.values, attribute.described, *remedies)


def _named_columns(S: Any) -> list[tuple[str, Any]]:
    S = as_pandas(S)
    if isinstance(S, dict | pd.DataFrame):
        columns = [(str(name), as_pandas(column)) for name, column in S.items()]
    elif isinstance(S, pd.Series | pd.Categorical):
        name = getattr(S, "name", None)
        columns = [("s" if name is None else str(name), S)]
    else:
        table = S if isinstance(S, np.ndarray) else np.asarray(S, dtype=object)
        if table.ndim not in (1, 2):
            raise ValueError(
                "sensitive_features must hold the values of one column or several, a row for each "
                f"row of X, not a column's name; got shape {table.shape}."
            )
        several = table.ndim == 2 and table.shape[1] != 1
        columns = [(f"s{j}", c) for j, c in enumerate(table.T)] if several else [("s", table)]
    if not columns:
        raise ValueError("sensitive_features has no columns. Give it at least one.")
    return columns


def per_attribute(value: Any, n_attributes: int, name: str) -> list[Any]:
    """Spread one setting over all the attributes, or check that there is one for each."""
    if not isinstance(value, list | tuple | np.ndarray):
        return [value] * n_attributes
    if len(value) != n_attributes:
        raise ValueError(
            f"{name} has {len(value)} entries, but sensitive_features has {n_attributes} "
            "column(s). Give one value for all, or one for each."
        )
    return list(value)


def require_numbers(y: NDArray[Any], name: str, advice: str) -> None:
    """Raise an error that ends with this advice, if a squared error cannot be measured on y."""
    if y.dtype.kind not in "iufb":
        raise ValueError(
            f"{name} must be numeric to measure a squared error, but holds class labels. {advice}"
        )


def check_indexes(**arguments: Any) -> None:
    """Rows are matched by position, so pandas arguments must agree on what is where."""
    indexed = [
        (name, part.index)
        for name, value in arguments.items()
        for part in (value.values() if isinstance(value, dict) else [value])
        if isinstance(part, pd.Series | pd.DataFrame)
    ]
    for name, index in indexed[1:]:
        if len(index) == len(indexed[0][1]) and not index.equals(indexed[0][1]):
            raise ValueError(
                f"The indexes of {indexed[0][0]} and {name} disagree, so their rows may not match. "
                "Align them with .loc, or pass .to_numpy() to match rows by position."
            )
