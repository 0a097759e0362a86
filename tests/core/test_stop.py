"""What is protected, how far it is trusted, and where a turn for decisions stops."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support import people, rate_gap

import fairlearnbook as fb
from fairlearnbook.core import multipliers
from fairlearnbook.core.contrasts import contrasts
from fairlearnbook.core.criteria import row_sets

rng = np.random.default_rng(0)
SIGNS = np.tile([1.0, -1], 200)[:, None]  # a contrast for 400 rows
OTHER = np.repeat(SIGNS[:200], 2)[:, None]  # and another, uncorrelated with it


@pytest.mark.parametrize("discrete", [False, True])
def test_a_quantity_is_protected_with_its_bands_and_groups_are_protected_alone(discrete):
    age = rng.permutation(300) % (3.0 if discrete else 300.0)
    C = contrasts({"age": (age, discrete)}, {"all": np.ones(300, dtype=bool)})
    bands = age[:, None] == [0, 1] if discrete else np.c_[age < 100, age < 200, age]
    assert C.shape == bands.shape
    assert_allclose(fb.canonical_angles(C, bands - bands.mean(axis=0)), 0, atol=1e-7)


@pytest.mark.parametrize(
    ("correlation", "rows_each", "trust"),
    [(0.09, 1, 0), (0.15, 1, 0.5), (0.3, 1, 1), (0.3, 4, 0.5)],
)
def test_trust_rises_from_two_standard_errors_to_four(correlation, rows_each, trust):
    """On 400 rows a standard error is 0.05. For 100 people with four like rows each, it is 0.1."""
    W = 7 * (correlation * SIGNS + np.sqrt(1 - correlation**2) * OTHER)
    person = np.arange(400) // (2 * rows_each) * 2 + np.arange(400) % 2
    assert multipliers.trust_in(W, SIGNS, np.eye(1), person) == pytest.approx([trust])


def test_a_turn_for_decisions_leaves_half_a_standard_error_of_the_gap():
    c = np.tile([1.0, -1], 10_000)[:, None]
    w = 3 * (c + rng.normal(size=c.shape))
    margin = 0.1 * w[:, 0] + rng.normal(size=len(c)) - 0.3
    before, after = margin > 0, margin > w @ multipliers.for_decisions(margin, w, c)
    error = before.std() / np.sqrt(len(c))
    assert np.mean(c[:, 0] * before) > 20 * error
    assert np.mean(c[:, 0] * after) == pytest.approx(error / 2, abs=error / 5)


def test_decisions_with_no_gap_are_left_alone():
    assert multipliers.for_decisions(OTHER[:, 0], SIGNS, SIGNS).tolist() == [0]


def test_fair_ridge_makes_the_decisions_on_new_rows_equal_and_still_useful():
    (X, y, s), (X_new, y_new, s_new) = people(300), people(20_000, seed=1)
    weights, intercept = fb.fair_ridge(X @ X.T, y, s, equalise="decisions", eta=0.01)
    selected = X_new @ X.T @ weights + intercept > 0.5
    assert rate_gap(y_new, s_new, True) > 0.3 and rate_gap(selected, s_new, True) < 0.1
    assert np.mean(selected == y_new) > 0.7


def test_equal_opportunity_asks_which_word_is_the_positive_class():
    with pytest.raises(ValueError, match=r"equal_opportunity.*pos_label to one of \['no', 'yes'\]"):
        row_sets(np.array(["no", "yes"]), "equal_opportunity", None)
