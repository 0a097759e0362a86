"""A fit that would mislead says so, its remedy helps, and an ordinary fit says nothing."""

import re
import warnings

import numpy as np
import pytest
from support import biased, correlation, people, rate_gap

import fairlearnbook as fb
from fairlearnbook import (
    FairGPClassifier,
    FairGPRegressor,
    FairKernelTransformer,
    FairRidgeClassifier,
    FairRidgeRegressor,
)
from fairlearnbook.estimators.diagnostics import about_epsilon


def said(model, X, y, S):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", fb.FairnessWarning)
        model.fit(X, y, sensitive_features=S)
    return "\n".join(str(warning.message) for warning in caught)


def figure(pattern, message):
    return float(re.search(pattern, message)[1])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("options", [{}, {"constraint": "direct"}])
def test_a_reversed_bias_is_foretold(seed, options):
    train, (X, _, s) = biased(seed=seed)
    model = FairKernelTransformer(**options)
    message = said(model, *train)
    truth = np.corrcoef(model.transform(X)[:, 0], s)[0, 1]
    assert truth < -0.15
    assert figure(r"correlation of roughly (\d\.\d)", message) == pytest.approx(-truth, abs=0.12)
    assert "FairRidge" in message and "direct" not in message.replace("directions", "")


def test_where_the_direct_constraint_would_do_harm_it_is_not_advised():
    train, (X, _, s) = biased(1500)
    model, direct = FairGPClassifier(), FairGPClassifier(constraint="direct")
    message, _ = said(model, *train), said(direct, *train)
    ridge = FairRidgeClassifier()
    assert said(ridge, *train) == ""
    leaks = [correlation(each.decision_function(X), s) for each in (ridge, model, direct)]
    assert leaks[0] < 0.05 < leaks[1] < leaks[2]
    assert "training correlation" in message and "Use FairRidgeClassifier" in message
    assert '"direct"' not in message


@pytest.mark.parametrize("p", [5, 20, 200])
@pytest.mark.parametrize("options", [{}, {"n_landmarks": 200}])
def test_certainty_about_coin_flips_is_a_warning(p, options):
    (X, _, s), (X_new, _, _) = biased(p=p)
    told, leaning = [], []
    for coins in np.random.default_rng(1).integers(2, size=(5, 500)):
        assert "far too sure" in said(FairGPClassifier(**options), X, coins, s)
        ridge = FairRidgeClassifier(**options)
        told.append("X tells too little about y" in said(ridge, X, coins, s))
        leaning.append(np.mean(np.abs(ridge.predict_proba(X_new[:500]) - 0.5)))
    assert sum(told) >= 4  # now and then chance looks like skill
    assert np.mean(leaning) < 0.04


@pytest.mark.parametrize("p", [5, 20])
def test_bands_that_do_not_hold_are_a_warning_with_their_coverage(p):
    (X, _, s), (X_new, _, _) = biased(300, p)
    rng = np.random.default_rng(0)
    y, y_new = (rows[:, 1] + rng.normal(size=len(rows)) for rows in (X, X_new))

    def coverage(model):
        return np.mean(np.abs(model.predict(X_new) - y_new) < 1.96 * np.sqrt(model.noise_variance_))

    model, ridge = FairGPRegressor(), FairRidgeRegressor()
    message, _ = said(model, X, y, s), said(ridge, X, y, s)
    assert figure(r"about (\d+)%", message) / 100 == pytest.approx(coverage(model), abs=0.1)
    assert coverage(model) < 0.85 < 0.92 < coverage(ridge) < 0.98


@pytest.mark.parametrize(("n_train", "quiet"), [(500, False), (2000, True), (None, True)])
@pytest.mark.parametrize("attribute", ["sex", "race"])
def test_adult_is_quiet_once_it_has_enough_rows(n_train, quiet, attribute):
    data = fb.datasets.load_adult(n_train=n_train)
    message = said(FairGPClassifier(), data.X_train, data.y_train, data.S_train[attribute])
    assert (message == "") if quiet else ("far too sure" in message)


@pytest.mark.parametrize("cls", [FairGPRegressor, FairRidgeRegressor])
@pytest.mark.parametrize("p", [5, 40])
def test_a_small_group_with_a_large_gap_is_named(cls, p):
    rng = np.random.default_rng(0)
    group, X = np.where(np.arange(20_000) < 60, "rare", "common"), rng.normal(size=(20_000, p))
    X[:60, 0] -= 1
    y = X[:, 0] + 0.5 * X[:, 1] + 0.5 * rng.normal(size=20_000)
    message = said(cls(n_landmarks=100), X, y, group)
    assert re.search(
        r"group 'rare' \(60 rows\) .* scores \d\.\d\d standard deviations below", message
    )


@pytest.mark.parametrize("model", [FairGPRegressor(constraint="direct"), FairRidgeRegressor()])
def test_one_wild_age_is_named_with_what_it_hides(model):
    rng = np.random.default_rng(0)
    age, X = rng.uniform(20, 70, 1000), rng.normal(size=(1000, 2))
    X[:, 0] += (age - 45) / 14
    y = X.sum(axis=1) + rng.normal(size=1000)
    message = said(model, X, y, np.r_[9999, age[1:]])
    assert "1 extreme value(s), such as 9999" in message
    hidden = correlation(model.predict(X[1:]), age[1:])
    assert figure(r"correlation of (\d\.\d+) with it", message) == pytest.approx(hidden, abs=0.02)
    assert hidden > 0.4
    assert said(model, X, y, np.argsort(np.argsort(np.r_[9999, age[1:]]))) == ""
    assert correlation(model.predict(X[1:]), age[1:]) < 0.05


def test_no_warning_asks_for_an_epsilon_that_cannot_be_typed():
    X, y, s = people()
    message = said(FairGPClassifier(eta=10), X, y, s)
    assert "nor would any other" in message and "between" not in message

    (message,) = about_epsilon(0.5, 1e-4, None, "")
    assert "σ_min = 0.9999999950," in message  # cos 0.0001


@pytest.mark.parametrize("equalise", ["scores", "decisions"])
def test_with_no_fair_predictor_the_model_guesses_and_says_why(equalise):
    X, _, s = people(300)
    s[:100], X[:100, 0] = 0, X[:100, 0] - 1.5 * s[:100]
    model = FairRidgeClassifier(equalise=equalise)
    message = said(model, X, s, s)
    assert "hardly better than giving everyone the commoner one" in message
    assert "tied to the attributes" in message
    assert model.score(X, s) == pytest.approx(1 - s.mean(), abs=0.03)
    assert np.isfinite(model.decision_function(X)).all()
    assert model.with_epsilon(0).score(X, s) > 0.75


@pytest.mark.parametrize("seed", range(6))
def test_a_gap_that_x_predicts_weakly_is_a_warning_on_few_rows_and_closed_on_many(seed):
    rng = np.random.default_rng(seed)
    s, X = rng.integers(2, size=9000), rng.normal(size=(9000, 5))
    X[:, 0] += 0.5 * s
    y, model = X[:, 0] + X[:, 1], FairRidgeRegressor()  # unconstrained, the correlation is 0.17
    warned = said(model, X[:200], y[:200], s[:200])
    assert "ore rows" in warned or correlation(model.predict(X[3000:]), s[3000:]) < 0.08
    assert not said(model, X[:3000], y[:3000], s[:3000])
    assert correlation(model.predict(X[3000:]), s[3000:]) < 0.06


def test_rows_that_no_threshold_can_part_are_a_warning():
    rng = np.random.default_rng(0)
    s = rng.integers(2, size=2000)
    X = np.column_stack([rng.random(2000) < 0.2 + 0.6 * s, rng.integers(2, size=2000)])
    y = rng.random(2000) < 0.15 + 0.45 * X[:, 0] + 0.25 * X[:, 1]
    model = FairRidgeClassifier(equalise="decisions")
    message = said(model, X, y, s)
    gap = rate_gap(model.predict(X), s, True)
    assert gap < 0.05 or "Many rows have the same features" in message


@pytest.mark.parametrize("jitter", [0, 0.01])
def test_copies_of_rows_are_a_warning(jitter):
    (X, y, s), _ = biased(200)
    again = X + jitter * np.random.default_rng(1).normal(size=X.shape)
    twice = np.vstack([X, again]), np.tile(y, 2), np.tile(s, 2)
    assert "200 of the 400 rows are copies" in said(FairRidgeClassifier(), *twice)
    assert "copies" not in said(FairRidgeClassifier(kernel="linear"), *twice)


@pytest.mark.parametrize(
    ("n", "shift", "share"), [(150, 1, 0.15), (300, 1.5, 0.05), (300, 0.4, 0.5)]
)
def test_decisions_seldom_keep_half_of_their_gap_in_silence(n, shift, share):
    silent = 0
    for rng in map(np.random.default_rng, range(20)):
        s, X = rng.random(n + 3000) < share, rng.normal(size=(n + 3000, 4))
        X[:, 0] += shift * (s - 0.5)
        y = 2 * X[:, 0] + X[:, 1] + rng.logistic(size=len(s)) > 0
        model = FairRidgeClassifier(equalise="decisions")
        if not said(model, X[:n], y[:n], s[:n]):
            ends = (each.predict(X[n:]) for each in (model, model.with_epsilon(0)))
            after, before = (rate_gap(selected, s[n:], True) for selected in ends)
            silent += after > before / 2
    assert silent <= 2  # the luck of the sample, which no check on it can see
