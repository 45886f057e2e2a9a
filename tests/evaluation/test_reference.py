"""The measures against a reference: the papers' examples, and slow readings of the definitions."""

import math
from statistics import fmean, harmonic_mean

import numpy as np
import pytest
from hypothesis import given, strategies
from scipy.stats import pearsonr

from es_topiclabel.measures import reference

memberships = strategies.lists(
    strategies.tuples(
        strategies.sets(strategies.integers(0, 3), min_size=1), strategies.sets(strategies.integers(0, 3))
    ),
    min_size=1,
    max_size=25,
)


def matrix(sets):
    return np.array([[group in own for group in range(4)] for own in sets])


@given(memberships)
def test_bcubed_is_the_mean_over_pairs(documents):
    truth, found = zip(*documents, strict=True)
    alone = [own or {f"alone {at}"} for at, own in enumerate(found)]

    def side(base, other):
        pairs = list(zip(base, other, strict=True))
        return fmean(fmean(min(len(a & c), len(b & d)) / len(a & c) for c, d in pairs if a & c) for a, b in pairs)

    expected = harmonic_mean([side(alone, truth), side(truth, alone)])
    assert reference.bcubed(matrix(truth), matrix(found)) == pytest.approx(expected, abs=1e-6)


def test_ari_takes_the_first_cluster_and_leaves_the_unassigned_apart():
    truth = matrix([{0}, {0}, {1}, {1}])
    assert reference.adjusted_rand_index(truth, matrix([{1}, {1, 2}, {2}, {2}])) == 1
    assert reference.adjusted_rand_index(truth, matrix([{0}, {0}, set(), set()])) == pytest.approx(4 / 7)


def test_hoppes_ranking_example():
    is_right = [label == "Antibiotics" for label in ("Infections", "Antibiotics", "Technology", "Web site")]
    assert [reference.precision_at(is_right, n) for n in (1, 2, 3, 4)] == [0, 1 / 2, 1 / 3, 1 / 4]
    assert [reference.match_at(is_right, n) for n in (1, 2)] == [0, 1]
    assert (reference.reciprocal_rank(is_right), reference.reciprocal_rank([False])) == (1 / 2, 0)


def test_hoppes_t_test():
    xs, noise = np.array([1, -1] * 6), np.array([1, 1, -1, -1] * 3)
    test = reference.correlation(xs, 0.72 * xs + math.sqrt(1 - 0.72**2) * noise)
    assert (test.pairs, test.r, test.t, test.critical_t) == pytest.approx((12, 0.72, 3.28, 3.169), abs=1e-3)


def test_correlation_skips_undefined_pairs():
    xs, ys = np.random.default_rng(0).random((2, 20))
    test = reference.correlation([*xs, np.nan], [*ys, 1])
    assert (test.pairs, test.r, test.p) == pytest.approx((20, *pearsonr(xs, ys)))


@pytest.mark.parametrize(("xs", "ys"), [([], []), ([0, 1], [0, 1]), ([1, 1, 1], [1, 2, 3])])
def test_correlation_of_too_little_is_undefined(xs, ys):
    assert math.isnan(reference.correlation(xs, ys).r)


def test_label_credit_is_full_from_half_of_the_words():
    labels = (["cat"], ["cat", "food"], ["cat", "food", "shop"], ["dog"], [])
    assert [reference.label_credit(label, {"big", "cat"}) for label in labels] == [1, 1, 2 / 3, 0, 0]
