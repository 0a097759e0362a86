"""Inputs that break similar software, and the right result for each."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from support import CONSTRAINTS, CRITERIA, correlation, graded, masks, people

from fairlearnbook import (
    FairGPClassifier,
    FairGPRegressor,
    FairKernelTransformer,
    FairnessWarning,
    FairRidgeRegressor,
    tradeoff,
)

X, y, s = people()


def features(X=X, y=y, S=s, **options):
    return FairKernelTransformer(**options).fit_transform(X, y, sensitive_features=S)


@pytest.mark.parametrize(
    "S",
    [
        ["m" if v else "f" for v in s],
        (1 - s).tolist(),
        s.astype(bool),
        s[:, None] + 0.5,
        pd.Categorical(np.where(s, "a", "b"), categories=["b", "unused", "a"]),
        pd.Series(s, dtype="Int64"),
        pd.Series(pd.to_datetime(s, unit="D")),
        pd.DataFrame([s, s], index=["same", "same"]).T,
        {"text": np.where(s, "a", "b"), "number": s},
        [(v, "ab"[v]) for v in s],
        pl.Series("sex", np.where(s, "m", "f"), dtype=pl.Categorical),
        pl.DataFrame({"text": np.where(s, "a", "b"), "number": s}),
    ],
)
def test_the_container_and_names_of_groups_do_not_matter(S):
    assert_allclose(features(S=S), features(), atol=1e-9)


@pytest.mark.filterwarnings("ignore:Even at epsilon=1", "ignore:With no constraint, group")
def test_long_text_labels_act_as_integer_codes():
    X, y, S = graded(300)
    codes = np.column_stack([S[:, 0], np.argsort(np.argsort(S[:, 1])) // 25]).astype(int)
    text = [[f"{'a long common prefix ' * 5}{v}" for v in row] for row in codes]
    expected = features(X, y, codes, discrete_sensitive=True)
    assert_allclose(features(X, y, text), expected, atol=1e-8)
    assert_allclose(features(X, y, pd.DataFrame(codes).astype("category")), expected, atol=1e-8)
    assert np.abs(features(X, y, codes) - expected).max() > 1e-3  # twelve codes look continuous


@pytest.mark.filterwarnings("ignore:Even at epsilon=1")
@settings(max_examples=15)
@given(st.sampled_from(CONSTRAINTS), st.sampled_from(["rkhs", "data"]), st.integers(0, 1000))
def test_features_do_not_depend_on_row_order(constraint, geometry, seed):
    X, y, S = graded()
    order = np.random.default_rng(seed).permutation(len(y))
    options = {"n_components": 3, "constraint": constraint, "geometry": geometry}
    for attribute in (S, S[:, 1]):  # three non-zero angles; then two that are zero
        shuffled = features(X[order], y[order], attribute[order], **options)
        assert_allclose(shuffled, features(X, y, attribute, **options)[order], atol=1e-7)


@pytest.mark.parametrize("labels", [(0, 2), (-1, 1), ("no", "yes"), (False, True), (0.5, 1.5)])
def test_labels_come_back_as_given_and_the_greater_is_positive(labels):
    def predict(target, **options):
        model = FairGPClassifier(criterion="equal_opportunity", constraint="direct", **options)
        return model.fit(X, target, sensitive_features=s).predict(X)

    labels = np.array(labels)
    assert predict(labels[y]).dtype == labels.dtype
    assert np.array_equal(predict(labels[y]), labels[predict(y)])
    assert np.array_equal(predict(labels[1 - y], pos_label=labels[0]), labels[1 - predict(y)])


@pytest.mark.parametrize("argument", ["X", "y", "S"])
@pytest.mark.parametrize("hole", [np.nan, None, pd.NA])
@pytest.mark.parametrize("container", ["list", "array", "pandas"])
def test_missing_values_give_one_error_with_their_count(argument, hole, container):
    values = {"X": X, "y": y, "S": np.where(s, "m", "f")}[argument].astype(object)
    values.flat[[3, 40]] = hole
    frame = pd.DataFrame(values) if argument == "X" else pd.Series(values)
    given = {"list": values.tolist(), "array": values, "pandas": frame}[container]
    name = "sensitive_features column 's'" if argument == "S" else argument
    with pytest.raises(ValueError, match=f"^{name} has 2 missing or infinite values"):
        features(**{argument: given})


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"S": None}, r"fit\(X, y, sensitive_features=S\)"),
        ({"S": "sex"}, "not a column's name"),
        ({"S": pd.DataFrame(index=range(150))}, "no columns"),
        ({"S": s[1:]}, "149 rows but needs 150"),
        ({"S": np.ones(150)}, "column 's' is constant"),
        ({"S": s * y, "criterion": "equalized_odds"}, "among the rows with y = 0 is constant"),
        ({"y": X[:, 0], "criterion": "equalized_odds"}, "y is continuous"),
        ({"y": np.ones(150)}, "y is constant"),
        ({"X": pd.DataFrame(X), "S": pd.Series(s)[::-1]}, "indexes of X and sensitive_features"),
        ({"y": pd.Series(y), "S": pd.Series(s, range(1, 151))}, "indexes of y and sensitive_f"),
        ({"X": pd.DataFrame(X).assign(job="cook").rename(columns=str)}, r"text in .*\['job'\]"),
        ({"X": np.ones((150, 2))}, "vary in fewer than 1"),
        ({"X": X[:, :1], "kernel": "linear"}, "No fair direction is left"),
        ({"X": pl.DataFrame({"x": X[:, 0], "job": ["cook"] * 150})}, r"text in .*\['job'\]"),
        ({"S": pl.DataFrame({"sex": [None, *"mf" * 74, "m"]})}, "'sex' has 1 missing"),
        ({"X": X * 1e200}, "too large to square"),
        ({"X": X * -1e200, "kernel": "linear"}, "too large to square"),
        ({"n_components": 2}, "n_components=2 is too large"),
        ({"n_protected_components": 2}, "n_protected_components=2 is too large"),
        ({"n_protected_components": [1, 1]}, "has 2 entries, but sensitive_features has 1"),
        ({"S": np.where(s, "m", "f"), "discrete_sensitive": False}, "cannot be continuous"),
        ({"discrete_sensitive": "yes"}, "discrete_sensitive must be"),
        ({"epsilon": 1.5}, "epsilon"),
        ({"geometry": "flat"}, "geometry must be one of"),
        ({"kernel": "precomputed"}, "unless it is a callable"),
        ({"kernel_params": {"gamma": 1}}, "gamma is an argument of its own"),
        ({"gamma": -1}, "gamma must be a positive number"),
        ({"gamma": "wide"}, "'scale', 'auto'"),
        ({"n_landmarks": 0}, "n_landmarks"),
        ({"pos_label": "yes"}, "pos_label='yes' is not in y"),
    ],
)
def test_bad_input_is_named(changes, message):
    with pytest.raises(ValueError, match=message):
        features(**changes)


def test_polars_frames_act_as_pandas_and_keep_their_names():
    S = {"sex": np.where(s, "m", "f"), "age": X[:, 2] + X[:, 0]}
    tables = []
    for library in (pd, pl):
        data = library.DataFrame(dict(zip("abcd", X.T, strict=True))), library.Series(y)
        model = FairGPClassifier(constraint="direct")
        model.fit(*data, sensitive_features=library.DataFrame(S))
        tables.append(tradeoff(model, *data, sensitive_features=library.DataFrame(S), n_points=3))
    pd.testing.assert_frame_equal(*tables)
    assert set(tables[1]["attribute"]) == {"", "sex", "age"}


@pytest.mark.parametrize("cls", [FairGPRegressor, FairRidgeRegressor])
def test_the_units_of_y_change_nothing_or_are_refused(cls):
    def predict(unit):
        model = cls(kernel="linear").fit(X, unit * (X[:, 1] + y), sensitive_features=s)
        return np.array(model.predict(X, return_std=True)) / unit

    for unit in (1e-95, 1e95):
        assert_allclose(predict(unit), predict(1), rtol=1e-7)
    for unit in (1e-200, 1e-140, 1e140, 1e160):
        with pytest.raises(ValueError, match=r"y has a range of .* Change its units"):
            predict(unit)


def test_an_id_column_is_no_attribute():
    with pytest.raises(ValueError, match="600 groups"):
        features(*people(600)[:2], [f"id{i}" for i in range(600)])


def test_each_estimator_refuses_the_wrong_kind_of_target():
    with pytest.raises(ValueError, match="y must be numeric"):
        FairGPRegressor().fit(X, np.where(y, "a", "b"), sensitive_features=s)
    with pytest.raises(ValueError, match="Only binary"):
        FairGPClassifier().fit(X, y + s, sensitive_features=s)


@pytest.mark.parametrize(("name", "value"), [("scale", 1 / (4 * X.var())), ("auto", 0.25)])
def test_gamma_is_as_in_svc(name, value):
    assert_allclose(features(gamma=name), features(gamma=value), atol=1e-9)


def warnings_of(**changes):
    with pytest.warns(FairnessWarning) as caught:
        result = features(**changes)
    assert np.isfinite(result).all()
    return " ".join(str(warning.message) for warning in caught), result


def test_a_group_of_one_row_is_named():
    assert "only one row in group(s) ['x']" in warnings_of(S=["x", *np.where(s, "m", "f")[1:]])[0]


@pytest.mark.parametrize("target", [y, X[:, 0]])
@pytest.mark.parametrize("geometry", ["rkhs", "data"])
def test_an_attribute_equal_to_the_target_is_a_warning(target, geometry):
    assert "all but determines y" in warnings_of(y=target, S=target, geometry=geometry)[0]


def test_an_epsilon_that_does_nothing_is_a_warning():
    assert "epsilon=0.5 does nothing" in warnings_of(epsilon=0.5)[0]


def test_too_wide_a_kernel_is_a_warning_with_the_figure_and_the_remedy():
    message, result = warnings_of(gamma=1e-6)
    assert f"training correlation of {correlation(result, s):.3f}" in message
    assert 'constraint="direct"' in message
    assert "y has 0 informative direction(s)" in message


def test_a_direction_that_tracks_the_square_of_s_is_a_warning():
    rng = np.random.default_rng(0)
    value = rng.uniform(-1, 1, 400)
    X = np.column_stack([np.abs(value), value + rng.normal(size=400), rng.normal(size=400)])
    changes = {"X": X, "y": X[:, 1] + X[:, 2], "S": value, "kernel": "linear"}
    message, result = warnings_of(**changes)
    assert f"training correlation of {correlation(result, value):.3f}" in message
    assert correlation(features(**changes, constraint="direct"), value) < 1e-8


@pytest.mark.parametrize("criterion", CRITERIA)
def test_adult_is_fair_and_accurate_on_the_test_file(adult, criterion):
    model = FairGPClassifier(criterion=criterion)
    model.fit(adult.X_train, adult.y_train, sensitive_features=adult.S_train["sex"])
    male, rows = (adult.S_test["sex"] == "Male").to_numpy(), masks(adult.y_test, criterion)

    def worst(model):
        score = model.decision_function(adult.X_test)
        return max(correlation(score[R], male[R]) for R in rows)

    assert worst(model) <= 0.03 < 0.1 < worst(model.with_epsilon(0))
    assert model.score(adult.X_test, adult.y_test) >= 0.83
