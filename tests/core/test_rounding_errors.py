"""Rounding error in the spanning vectors does not count as a dimension."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import subspace_angles

import fairlearnbook as fb

rng = np.random.default_rng(0)


def test_a_column_that_is_zero_in_exact_arithmetic_spans_nothing():
    A = [[1, 0], [0, np.cos(np.pi / 2)], [0, 0]]
    assert_allclose(fb.canonical_angles(A, [0, 1, 0]), [np.pi / 2])
    assert_allclose(fb.projector(A), np.diag([1, 0, 0]))
    assert_allclose(fb.principal_pairs(A, [1, 1, 0]).angles, [np.pi / 4])


@pytest.mark.parametrize("constant", [0.1, 37.3, 2026.7])
def test_a_constant_column_spans_nothing_once_it_is_centred(constant):
    A = np.column_stack([rng.normal(size=30), np.full(30, constant)])
    A -= A.mean(axis=0)
    assert np.any(A[:, 1] != 0)
    assert_allclose(fb.canonical_angles(A, np.ones(30)), [np.pi / 2])


def test_a_dependent_column_of_float32_adds_no_dimension():
    A = rng.normal(size=(3, 2)).astype(np.float32)
    A = np.column_stack([A, A[:, 0] / 3 + A[:, 1] / 7])
    normal = np.cross(A[:, 0], A[:, 1])[:, None]
    assert np.linalg.matrix_rank(A.astype(float)) == 3
    assert_allclose(fb.canonical_angles(A, normal), subspace_angles(A, normal), atol=1e-6)
    assert_allclose(fb.canonical_angles(A, normal), [np.pi / 2], atol=1e-6)


@pytest.mark.parametrize("scale", [1, 2027.0**-4])
def test_the_powers_of_a_year_keep_all_their_dimensions(scale):
    years = np.arange(1900.0, 2028)
    powers = scale * np.vander(years, 5)
    well_conditioned = np.vander((years - 1964) / 64, 5)
    assert_allclose(fb.canonical_angles(powers, well_conditioned), np.zeros(5), atol=1e-7)


@pytest.mark.parametrize("scale", [1e-20, 1e-200, 1e20])
def test_columns_that_are_all_tiny_or_all_huge_are_kept(scale):
    assert_allclose(fb.canonical_angles(scale * np.eye(3, 2), [0, 1, 0]), [0], atol=1e-15)


def test_a_float32_column_of_ordinary_size_is_kept_beside_a_huge_one():
    a, b = rng.normal(size=(2, 100))
    A = np.column_stack([1e6 * a, 0.01 * b]).astype(np.float32)
    assert_allclose(fb.canonical_angles(A, b), [0], atol=1e-6)
