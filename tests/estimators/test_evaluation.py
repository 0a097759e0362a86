import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import binom
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from support import correlation, graded, people

import fairlearnbook as fb

X, y, s = people()
X_NEW, Y_NEW, S_NEW = people(400, seed=1)


def values(table):
    return table.set_index(["metric", "attribute", "condition"])["value"].to_dict()


@pytest.mark.parametrize("positive", [0, 1])
def test_tradeoff_reports_each_measure_as_defined(positive):
    options = {"criterion": "equalized_odds", "constraint": "direct", "pos_label": positive}
    model = fb.FairGPClassifier(**options).fit(X, y, sensitive_features=s)
    before = pickle.dumps(model)
    table = fb.tradeoff(model, X_NEW, Y_NEW, sensitive_features=S_NEW, n_points=4)
    assert pickle.dumps(model) == before
    assert " ".join(table.columns) == "epsilon angle metric attribute condition value low high"
    assert_allclose(table["angle"].unique(), model.angles_[0] * np.array([3, 2, 1, 0]) / 3)
    assert_allclose(np.cos(table["angle"]), table["epsilon"])
    assert ((table["low"] <= table["value"]) & (table["value"] < table["high"])).all()
    for epsilon, part in table.groupby("epsilon"):
        at = model.with_epsilon(epsilon)
        score, chosen = at.decision_function(X_NEW), at.predict(X_NEW) == positive

        def gap(rows, chosen=chosen):
            return np.ptp([chosen[rows & (group == S_NEW)].mean() for group in (0, 1)])

        expected = {
            ("error", "", "all"): 1 - at.score(X_NEW, Y_NEW),
            ("correlation", "s", "all"): correlation(score, S_NEW),
            ("selection_rate_gap", "s", "all"): gap(Y_NEW >= 0),
            ("true_positive_rate_gap", "s", "all"): gap(positive == Y_NEW),
            ("false_positive_rate_gap", "s", "all"): gap(positive != Y_NEW),
        }
        for label in (0, 1):
            rows = label == Y_NEW
            expected["correlation", "s", f"y = {label}"] = correlation(score[rows], S_NEW[rows])
        assert values(part) == pytest.approx(expected, abs=1e-9)


def test_tradeoff_of_a_regression_pipeline_with_groups_and_a_continuous_attribute():
    (X, y, S), (X_new, y_new, S_new) = graded(), graded(seed=1)
    model = make_pipeline(StandardScaler(), fb.FairGPRegressor(constraint="direct", epsilon=0))
    model.fit(X * 100, y, fairgpregressor__sensitive_features=S)
    table = fb.tradeoff(model, X_new * 100, y_new, sensitive_features=S_new, epsilons=[0])
    score = model.predict(X_new * 100)
    means = pd.Series(score).groupby(S_new[:, 0]).transform("mean")
    assert values(table) == pytest.approx(
        {
            ("error", "", "all"): np.sqrt(np.mean((score - y_new) ** 2)),
            ("correlation", "s0", "all"): np.std(means) / np.std(score),
            ("correlation", "s1", "all"): correlation(score, S_new[:, 1]),
        }
    )


def test_a_transformer_is_scored_by_least_squares():
    model = fb.FairKernelTransformer().fit(X, y, sensitive_features=s)
    table = fb.tradeoff(model, X_NEW, Y_NEW, sensitive_features=S_NEW, epsilons=1, n_bootstrap=0)
    prediction = LinearRegression().fit(model.transform(X), y).predict(model.transform(X_NEW))
    assert table["value"][0] == pytest.approx(np.sqrt(np.mean((prediction - Y_NEW) ** 2)))
    assert table["low"].isna().all()


def test_an_attribute_stays_continuous_when_the_test_rows_have_few_values():
    model = fb.FairGPRegressor(constraint="direct").fit(X, y, sensitive_features=X[:, 0])
    coarse = np.round(X_NEW[:, 0])
    table = fb.tradeoff(model, X_NEW, Y_NEW, sensitive_features=coarse, epsilons=[1])
    assert table["value"][1] == pytest.approx(correlation(model.predict(X_NEW), coarse))


def test_a_gap_is_the_largest_difference_between_groups():
    groups, chance = np.repeat(list("abc"), 20), np.repeat([0.5, 0.9, 0.2], 20)
    table = fb.audit(np.arange(60) % 2, np.zeros(60), sensitive_features=groups, selected=chance)
    assert values(table)["selection_rate_gap", "s", "all"] == pytest.approx(0.7)
    assert values(table)["correlation", "s", "all"] == 0


@pytest.mark.parametrize(("shift", "n_groups"), [(0.0, 2), (0.5, 2), (0.0, 4)])
def test_intervals_cover_the_truth_even_when_it_is_zero(shift, n_groups):
    rng, covered = np.random.default_rng(0), []
    for _ in range(150):
        group = rng.integers(n_groups, size=300)
        score = rng.normal(size=300) + shift * group
        row = fb.audit(score, score, sensitive_features=group).iloc[1]
        covered.append(row["low"] <= shift / np.sqrt(4 + shift**2) <= row["high"])
    assert 0.89 <= np.mean(covered) < 1  # 0.95, within 3.3 standard errors


def test_a_group_with_no_positive_rows_is_left_out_with_a_warning():
    labels, groups = [1, 1, 1, 0, 0, 0], list("aabcab")
    labels, groups, selected = (np.tile(v, 5) for v in (labels, groups, [1, 0, 1, 0, 0, 0]))
    with pytest.warns(fb.FairnessWarning, match=r"\['c'\] .* true positive rate"):
        table = fb.audit(labels, labels, sensitive_features=groups, selected=selected)
    assert values(table)["true_positive_rate_gap", "s", "all"] == 0.5


def test_a_small_group_whose_decisions_agree_gets_a_wide_interval():
    rng, group, covered = np.random.default_rng(0), np.arange(300) < 10, []
    for _ in range(100):
        selected = rng.random(300) < 0.1
        table = fb.audit(np.arange(300) % 2, selected, selected=selected, sensitive_features=group)
        covered.append(table["low"][2] == 0)
    assert np.mean(covered) >= 0.9


@pytest.mark.parametrize("discrete", [True, False])
def test_a_constant_attribute_is_a_warning_and_no_clean_bill(discrete):
    with pytest.warns(fb.FairnessWarning, match="one value in these rows"):
        table = fb.audit(y, X[:, 0], sensitive_features=0 * s, discrete_sensitive=discrete)
    assert np.isnan(table["value"][1])


def test_another_attribute_does_not_inherit_the_type_of_the_fitted_one():
    for fitted_on, audited in ((s, X[:, 1]), (X[:, 1], s)):
        model = fb.FairGPClassifier(constraint="direct").fit(X, y, sensitive_features=fitted_on)
        table = fb.tradeoff(model, X, y, sensitive_features=audited, epsilons=[1])
        assert table["value"][1] == pytest.approx(correlation(model.decision_function(X), audited))
        assert len(table) == (5 if audited is s else 2)


def test_bad_input_is_named():
    model = fb.FairGPClassifier().fit(X, y, sensitive_features=s)
    arguments = {"fitted": model, "X_test": X, "y_test": y, "sensitive_features": s}
    for changes, message in [
        ({"fitted": LinearRegression()}, "got LinearRegression"),
        ({"y_test": y + 1}, r"y_test has the label\(s\) \[2\]"),
        ({"epsilons": [0, 2]}, "epsilon"),
        ({"n_points": 1}, "n_points"),
        ({"n_bootstrap": -1}, "n_bootstrap"),
        ({"X_test": pd.DataFrame(X), "y_test": pd.Series(y)[::-1]}, "indexes"),
    ]:
        with pytest.raises(ValueError, match=message):
            fb.tradeoff(**arguments | changes)
    with pytest.raises(NotFittedError):
        fb.tradeoff(**arguments | {"fitted": fb.FairGPRegressor()})
    with pytest.raises(ValueError, match="selected"):
        fb.audit(y, y, sensitive_features=s, selected=2 * y - 1)


@pytest.mark.parametrize("truth", [0.01, 0.03, 0.05, 0.1, 0.97])
def test_the_interval_of_a_rare_error_on_fifty_rows_covers_it(truth):
    y, s = np.arange(50) % 2, np.arange(50) // 25
    covered = 0
    for count in np.flatnonzero(binom.pmf(range(51), 50, truth) > 1e-4):
        selected = np.where(np.arange(50) < count, 1 - y, y)
        row = fb.audit(y, selected, selected=selected, sensitive_features=s).iloc[0]
        assert 0.04 < row["high"] - row["low"] < 0.4
        covered += binom.pmf(count, 50, truth) * (row["low"] <= truth <= row["high"])
    assert covered >= 0.94
