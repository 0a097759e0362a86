"""How an attribute becomes contrasts."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import fairlearnbook as fb
from fairlearnbook.core.contrasts import contrasts, slices_of

EVERY_ROW = {"all": np.ones(300, dtype=bool)}
RANKS = np.random.default_rng(0).permutation(300).astype(float)


@pytest.mark.parametrize("discrete", [False, True])
def test_a_quantity_is_protected_with_its_bands_and_groups_are_protected_alone(discrete):
    age = RANKS % 3 if discrete else RANKS
    C = contrasts({"age": (age, discrete)}, EVERY_ROW).columns
    bands = age[:, None] == [0, 1] if discrete else np.c_[age < 100, age < 200, age]
    assert C.shape == bands.shape
    assert_allclose(fb.canonical_angles(C, bands - bands.mean(axis=0)), 0, atol=1e-7)


def test_each_attribute_is_tested_alone_and_so_is_the_trend_of_a_quantity():
    found = contrasts({"age": (RANKS, False), "region": (RANKS % 5, True)}, EVERY_ROW)
    assert [test.shape for test in found.tests] == [(7, 3), (7, 4), (7, 1)]
    trend = found.columns @ found.tests[-1][:, 0]
    assert abs(np.corrcoef(trend, RANKS)[0, 1]) == pytest.approx(1)


@pytest.mark.parametrize(
    ("values", "n_slices"),
    [
        (np.arange(300) % 25, 25),  # codes
        (np.arange(25), 3),  # no value recurs
        (np.arange(550) % 26, 5),
        (np.arange(5000), 10),
    ],
)
def test_a_quantity_has_a_slice_for_each_code_or_a_band_for_each_hundred_rows(values, n_slices):
    assert slices_of(values, discrete=False).max() + 1 == n_slices
