"""The test for a change, on drawn counts."""

import numpy as np
import pytest
from scipy.stats import chi2_contingency

from es_topiclabel.trends.judging import _deviance, judge


def trends(rng, topics, periods, documents, *, unrest=0, first=None):
    """`unrest` is by how much a share varies from period to period. `first` has the shares of the first topic."""
    shares = rng.dirichlet([2] * topics)[:, None] * np.ones(periods)
    if first is not None:
        shares[0], shares[1:] = first, shares[1:] / shares[1:].sum(axis=0) * (1 - np.array(first))
    shares *= rng.gamma(1 / unrest**2, size=shares.shape) if unrest else 1
    counts = rng.multinomial(documents // periods, (shares / shares.sum(axis=0)).T).T
    return [verdict.trend for verdict in judge(counts, counts.sum(axis=0))]


@pytest.mark.parametrize("unrest", [0, 0.5])
@pytest.mark.parametrize("documents", [400, 1_000_000])
@pytest.mark.parametrize("periods", [2, 4, 12, 100])
@pytest.mark.parametrize("topics", [5, 100])
def test_chance_makes_few_topics_unsteady(topics, periods, documents, unrest):
    rng = np.random.default_rng(0)
    found = [trend for _ in range(20) for trend in trends(rng, topics, periods, documents, unrest=unrest)]
    assert found.count("steady") >= 0.95 * len(found)


@pytest.mark.parametrize(
    ("shares", "trend"),
    [
        ([0.02] * 9 + [0.06] * 3, "growing"),
        (np.linspace(0.02, 0.1, 12), "growing"),
        ([0] * 11 + [0.03], "new"),
        ([0.02] * 3 + [0] * 9, "fading"),
        ([0.02] * 5 + [0.1] + [0.02] * 6, "steady"),
    ],
)
def test_a_planted_change_is_found_among_many_topics(shares, trend):
    rng = np.random.default_rng(0)
    assert [trends(rng, 150, 12, 10_000, first=shares)[0] for _ in range(20)] == [trend] * 20


def test_a_small_change_is_steady_however_sure():
    assert set(trends(np.random.default_rng(0), 10, 12, 10**8, first=[0.1] * 6 + [0.11] * 6)) == {"steady"}


def test_the_statistic_is_that_of_a_g_test():
    for some, others in np.random.default_rng(0).integers(0, 40, (20, 2)):
        table = [[some, 50 - some], [others, 90 - others]]
        expected = chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic
        assert _deviance(some, 50, others, 90) == pytest.approx(expected, abs=1e-9)
