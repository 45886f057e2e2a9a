"""Whether each topic's share of all documents has changed: a quasi-binomial test for one change point."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from es_topiclabel.base.arrays import Floats, Ints

FALSE_DISCOVERY_RATE = 0.05
LEAST_FACTOR, NEW_FACTOR = 1.25, 10
"""By how much a share must change to matter, and to make its topic new. Even a new topic has some earlier strays."""
MOST_BORROWED = 30
"""Degrees of freedom that a topic's dispersion gains by never being below that of the typical topic."""
CHI_SQUARE_MEDIAN = 0.455


class Verdict(NamedTuple):
    trend: str = "steady"
    since: int | None = None
    """The first period after the change."""
    share_before: float | None = None
    share_since: float | None = None


def judge(counts: Floats, totals: Floats) -> Iterator[Verdict]:
    """A verdict for each row of `counts`, which is topics × periods. A period weighs as much as it has documents."""
    from scipy import stats

    filled = np.flatnonzero(totals)
    # An index may lose documents between two searches.
    counts, totals = np.minimum(counts, totals)[:, filled], totals[filled]
    if len(filled) < 2 or not len(counts):
        yield from [Verdict()] * len(counts)
        return
    # At least a quarter of the periods are the baseline.
    splits = np.arange(-(-len(filled) // 4), len(filled))
    early, early_totals = counts.cumsum(axis=1)[:, splits - 1], totals.cumsum()[splits - 1]
    late, late_totals = counts.sum(axis=1, keepdims=True) - early, totals.sum() - early_totals
    evidence = _deviance(early, early_totals, late, late_totals)
    best = evidence.argmax(axis=1)
    dispersions, degrees = _dispersions(counts, totals, splits[best])
    chances = stats.f.sf(evidence.max(axis=1) / dispersions, 1, degrees) * len(splits)
    is_real = stats.false_discovery_control(chances.clip(0, 1)) <= FALSE_DISCOVERY_RATE
    for row, at in enumerate(best):
        before, since = float(early[row, at] / early_totals[at]), float(late[row, at] / late_totals[at])
        if is_real[row] and max(before, since) >= LEAST_FACTOR * min(before, since):
            trend = "new" if since >= NEW_FACTOR * before else "growing" if since > before else "fading"
            yield Verdict(trend, int(filled[splits[at]]), round(before, 5), round(since, 5))
        else:
            yield Verdict()


def _dispersions(counts: Floats, totals: Floats, splits: Ints) -> tuple[Floats, float]:
    """How many times more than by chance a share varies from one period to the next. A slow trend adds little."""
    steps = _deviance(counts[:, :-1], totals[:-1], counts[:, 1:], totals[1:])
    own = (steps.sum(axis=1) - steps[np.arange(len(counts)), splits - 1]) / max(len(totals) - 2, 1)
    # As in a negative binomial, the typical excess grows with a topic's size.
    sizes = counts.mean(axis=1).clip(1)
    typical = 1 + sizes * max(float(np.median((steps / CHI_SQUARE_MEDIAN - 1) / sizes[:, None])), 0)
    # Steps overlap, so each is worth two thirds of a degree of freedom, and half of that in a median.
    degrees = 2 / 3 * (len(totals) - 1)
    # A topic is more restless than the typical one only by what passes two standard errors.
    surplus = (own - typical * (1 + 2 * (2 / degrees) ** 0.5)).clip(0)
    return typical + surplus, degrees + min(steps.size / 3, MOST_BORROWED)


def _deviance(some: Floats, some_totals: Floats, others: Floats, other_totals: Floats) -> Any:
    """The G statistic of two shares."""
    from scipy.special import xlogy

    def likelihood(counts: Floats, totals: Floats) -> Any:
        return xlogy(counts, counts / totals) + xlogy(totals - counts, 1 - counts / totals)

    apart = likelihood(some, some_totals) + likelihood(others, other_totals)
    return np.maximum(2 * (apart - likelihood(some + others, some_totals + other_totals)), 0)
