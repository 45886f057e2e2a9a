"""The counts of a set's topics in each period, with a verdict on each."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple, Self

import numpy as np

from es_topiclabel.base.errors import InputError
from es_topiclabel.base.json_types import Json
from es_topiclabel.trends.dates import period_edges, period_name
from es_topiclabel.trends.judging import judge

ORDER = ("new", "growing", "steady", "fading")

Days = Mapping[date | None, int]
"""How many documents there are of each day, and under `None` how many have no date."""


class Counted(NamedTuple):
    key: str
    label: str
    parent: str | None
    days: Days


@dataclass(frozen=True)
class TopicTrend:
    key: str
    label: str
    parent: str | None
    counts: list[int]
    trend: str
    since: str | None
    """The first period after the change. Like the two shares, it is `None` for a steady topic."""
    share_before: float | None
    share_since: float | None


@dataclass(frozen=True)
class Trends:
    interval: str
    edges: list[date]
    """The first day of each period, and that after the last."""
    periods: list[str]
    totals: list[int]
    undated: int
    topics: list[TopicTrend]
    """The rising ones come first."""
    warnings: Mapping[str, str]
    """A sentence for each code."""

    @classmethod
    def of(cls, counted: Sequence[Counted], totals: Days, interval: str, warnings: Mapping[str, str]) -> Self:
        if not (days := [day for day in totals if day]):
            raise InputError("No document has a date in this field.")
        edges = period_edges(min(days), max(days), interval)
        periods = [period_name(start, interval) for start in edges[:-1]]
        table = np.zeros((len(counted) + 1, len(periods)), int)
        for row, counts in enumerate([totals, *(topic.days for topic in counted)]):
            for day in filter(None, counts):
                table[row, bisect_right(edges, day) - 1] += counts[day]
        topics = [
            TopicTrend(*topic[:3], row.tolist(), trend, periods[since] if since else None, *shares)
            for topic, row, (trend, since, *shares) in zip(counted, table[1:], judge(table[1:], table[0]), strict=True)
        ]
        topics.sort(key=lambda one: (ORDER.index(one.trend), -abs(_gain(one)), -sum(one.counts)))
        if undated := totals.get(None, 0):
            left_out = f"{undated:,} of {sum(totals.values()):,} documents have no date that can be read."
            warnings = {**warnings, "undated": f"{left_out} They are left out."}
        return cls(interval, edges, periods, table[0].tolist(), undated, topics, warnings)

    def to_dict(self) -> Json:
        plain: dict[str, Any] = {"edges": list(map(str, self.edges)), "topics": [{**vars(one)} for one in self.topics]}
        return vars(self) | plain | {"warnings": [*self.warnings.values()], "warning_codes": [*self.warnings]}


def _gain(topic: TopicTrend) -> float:
    return (topic.share_since or 0) - (topic.share_before or 0)
