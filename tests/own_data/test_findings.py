"""The baselines and the groups, against scikit-learn's measures and against known truths."""

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.metrics import recall_score, root_mean_squared_error, zero_one_loss
from sklearn.pipeline import make_pipeline
from support import staff

import fairlearnbook as fb

TABLE = staff()


def analyse(table=TABLE, **changes):
    usual = {"target": "hired", "protected": "sex", "estimator": "ridge"}
    return fb.analyse_table(table, **usual | changes)


def predictions(analysis, epsilon):
    model = analysis.pipeline[-1].with_epsilon(epsilon)
    return make_pipeline(analysis.pipeline[0], model).predict(analysis.test)


@pytest.mark.parametrize(
    ("target", "dummy", "error"),
    [("hired", DummyClassifier, zero_one_loss), ("skill", DummyRegressor, root_mean_squared_error)],
)
def test_each_split_is_the_analysis_of_its_own_seed(target, dummy, error):
    found = analyse(target=target, n_splits=3).baselines.query("seed == 2").set_index("model")
    alone = analyse(target=target, n_splits=1, random_state=2)
    train, y = TABLE.drop(index=alone.test.index), alone.test[target]
    guess = dummy().fit(train, train[target]).predict(alone.test)
    expected = [error(y, p) for p in (guess, predictions(alone, 0), predictions(alone, 1))]
    assert found["error"].iloc[:3].tolist() == pytest.approx(expected)
    ends = alone.tradeoff.query("metric == 'correlation'")["value"].iloc[[0, -1]]
    assert found["correlation"].iloc[:3].tolist() == pytest.approx([0, *ends])


@pytest.mark.parametrize(
    ("criterion", "share"),
    [("statistical_parity", 1), ("equal_opportunity", np.mean(TABLE["hired"] == "yes"))],
)
def test_shuffled_groups_show_the_correlation_that_chance_gives(criterion, share):
    """Of n independent rows it is nearly |N(0, 1/n)|, whose mean is √(2/πn)."""
    table = analyse(criterion=criterion).baselines.query("model == 'fair, groups shuffled'")
    assert table["correlation"].mean() == pytest.approx(
        np.sqrt(2 / np.pi / (100 * share)), rel=0.15
    )


def test_the_verdict_says_whether_the_model_beats_guessing_and_why_not():
    assert "So the fair model beats guessing" in repr(analyse())
    tied = TABLE.assign(hired=(TABLE["sex"] == "m") ^ (np.arange(400) % 10 == 0))
    analysis = analyse(tied)
    assert "The unconstrained one is:" in analysis.verdict[1]
    assert "not clearly better than always guessing" in analysis.warnings[-1]


@pytest.mark.slow
def test_the_verdict_tells_a_real_gap_from_chance():
    table = staff(1000).assign(coin=np.random.default_rng(1).integers(2, size=1000))
    meanings = [
        analyse(table, **changes).verdict[2].rpartition(", so ")[2]
        for changes in ({}, {"settings": {"epsilon": 0}}, {"protected": "coin"})
    ]
    assert meanings == [
        "what is left could be chance.",
        "what is left is more than chance.",
        "these rows cannot show a difference between the groups, before or after.",
    ]


@pytest.mark.slow
def test_tiny_groups_hide_no_gap_from_the_verdict():
    table = staff(1000).assign(town=[f"t{i % 25}" for i in range(1000)])
    free = {"settings": {"epsilon": 0}}
    lines = analyse(table, protected=["town", "sex"], **free).verdict
    assert [line.endswith("more than chance.") for line in lines[2:]] == [False, False, True, True]
    table["kind"] = table["sex"].mask(table.index < 50, table["town"].str[-1])
    assert "weighed by its size" in analyse(table, protected="kind", **free).verdict[3]


def test_the_verdict_says_so_if_no_group_is_left_to_compare():
    held_out = analyse(n_splits=1).test.index
    table = TABLE.assign(sex=TABLE["sex"].mask(TABLE.index.isin(held_out), "m"))
    assert "fairness cannot be measured" in analyse(table, n_splits=1).verdict[2]


@pytest.mark.slow
def test_coin_flips_are_seldom_said_to_beat_guessing():
    flips = np.random.default_rng(0).integers(2, size=(20, 120))
    verdicts = [analyse(TABLE.head(120).assign(hired=y), n_splits=3).verdict[1] for y in flips]
    assert sum("Nor is the unconstrained one" in verdict for verdict in verdicts) >= 18


@pytest.mark.parametrize("positive", ["yes", "no"])
def test_each_groups_rates_are_scikit_learns_and_have_signs(positive):
    analysis = analyse(pos_label=positive, n_splits=1)
    groups = analysis.groups.set_index(["group", "model", "metric"])
    y, said = analysis.test["hired"] == positive, predictions(analysis, 0) == positive
    women = (analysis.test["sex"] == "f").to_numpy()
    measures = {
        "selection_rate": lambda y, said: said.mean(),
        "true_positive_rate": recall_score,
        "false_positive_rate": lambda y, said: recall_score(~y, said),
        "error": zero_one_loss,
    }
    for metric, measure in measures.items():
        own, others = (measure(y[rows], said[rows]) for rows in (women, ~women))
        row = groups.loc["f", "unconstrained", metric]
        assert [row["value"], row["difference"]] == pytest.approx([own, own - others])
        assert row["low"] <= own <= row["high"] and row["low"] < row["high"]
    truth = groups.loc["f", "truth", "selection_rate"]
    assert (truth["size"], truth["rows"]) == ((TABLE["sex"] == "f").sum(), women.sum())
    assert (truth["difference"] < 0) == (positive == "yes")


def test_a_quantity_is_shown_in_bands_and_combinations_are_shown_unasked():
    table = TABLE.assign(age=20 + np.arange(400) % 40)
    analysis = analyse(table, target="skill", protected=["age", "sex"], n_splits=1)
    sizes = analysis.groups.groupby(["attribute", "group"])["size"].first()
    assert dict(sizes["age"]) == dict.fromkeys(
        ["20 to 29", "30 to 39", "40 to 49", "50 to 59"], 100
    )
    assert sizes["age & sex", "20 to 29 & f"] == len(table.query("age < 30 and sex == 'f'"))
    excess = pd.Series(predictions(analysis, 1) - analysis.test["skill"])[
        analysis.test["sex"] == "m"
    ]
    row = analysis.groups.query("group == 'm' and model == 'fair' and metric == 'mean_excess'")
    assert row["value"].item() == pytest.approx(excess.mean())
    assert (row["high"] - row["value"]).item() == pytest.approx(2.01 * excess.sem(), rel=0.01)
