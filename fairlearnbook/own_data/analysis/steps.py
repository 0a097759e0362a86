"""The steps of an analysis, as a reader would write them.

``script`` prints the bodies of the steps that it took, and the imports that they need, as one
script. So use public names only, give a thing the same name in every step, and end each step with
its one ``return``. No step may change ``table``, since the script may be run twice.
"""

import warnings
from typing import Any

import narwhals as nw
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import train_test_split
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

import fairlearnbook as fb


def from_pandas(table: pd.DataFrame) -> pd.DataFrame:
    rows = table.copy()
    return rows


def from_another_library(table: Any) -> pd.DataFrame:
    rows = pd.DataFrame(nw.from_native(table).to_dict(as_series=False))
    return rows


def name_with_text(rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows.rename(columns=str)
    return rows


def renumber(rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows.reset_index(drop=True)
    return rows


def read_as_numbers(rows: pd.DataFrame, digits: list[str]) -> pd.DataFrame:
    rows[digits] = rows[digits].astype(float)
    return rows


def combine_groups(rows: pd.DataFrame, combination: str, combined: list[str]) -> pd.DataFrame:
    rows[combination] = rows[combined].dropna().astype(str).agg(" & ".join, axis="columns")
    return rows


def keep_complete(rows: pd.DataFrame, target: str, protected: list[str]) -> pd.DataFrame:
    rows = rows.dropna(subset=[target, *protected]).copy()
    return rows


def merge_groups(rows: pd.DataFrame, merged: dict[str, tuple[list[str], str]]) -> pd.DataFrame:
    for name, (groups, together) in merged.items():
        rows[name] = rows[name].astype(str).replace(groups, together)
    return rows


def drop_groups(rows: pd.DataFrame, dropped: dict[str, list[str]]) -> pd.DataFrame:
    for name, groups in dropped.items():
        rows = rows[~rows[name].astype(str).isin(groups)]
    return rows


def split(
    rows: pd.DataFrame, target: str, classify: bool, seed: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    strata = rows[target] if classify else None
    train, test = train_test_split(rows, random_state=seed, stratify=strata)
    return train, test


def fit(
    fair: Any,
    train: pd.DataFrame,
    target: str,
    protected: list[str],
    numbers: list[str],
    categories: list[str],
) -> Pipeline:
    scale = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    encode = fb.CategoryEncoder()
    prepare = ColumnTransformer([("numbers", scale, numbers), ("categories", encode, categories)])
    pipeline = Pipeline([("prepare", prepare), ("fair", fair)])
    X, y = train[numbers + categories], train[target]
    pipeline.fit(X, y, fair__sensitive_features=train[protected])
    return pipeline


def accept_any_names(pipeline: Pipeline) -> Pipeline:
    rename = FunctionTransformer(pd.DataFrame.rename, kw_args={"columns": str})
    pipeline = Pipeline([("rename", rename), *pipeline.steps])
    return pipeline


def measure(
    pipeline: Pipeline, test: pd.DataFrame, target: str, protected: list[str]
) -> pd.DataFrame:
    with warnings.catch_warnings():  # a rare category may fall among the held-out rows alone
        warnings.simplefilter("ignore", fb.NewCategoryWarning)
        curve = fb.tradeoff(pipeline, test, test[target], sensitive_features=test[protected])
    return curve
