"""Judges the counts that the page has gathered from a file or an index. This runs in a worker."""

from bisect import bisect_right
from collections import Counter
from datetime import date

from pydantic import NonNegativeInt

from es_topiclabel.base.errors import InputError
from es_topiclabel.base.json_types import Json
from es_topiclabel.options import Model
from es_topiclabel.server.parsing import encode, parse_object
from es_topiclabel.server.worker import Job
from es_topiclabel.trends.dates import check_interval, read_days
from es_topiclabel.trends.result import Counted, Days, Trends


class _Counts(Model):
    """Each count is filed under its date, as the documents spell it."""

    totals: dict[str, NonNegativeInt]
    topics: list[tuple[str, str, str | None, dict[str, NonNegativeInt]]]
    """Each with its key, label and parent."""
    interval: str
    day_first: bool | None = None


def trends(job: Job, body: bytes, _: Json) -> bytes:
    """The trends, and the `places` of the dates among the periods."""
    given = _Counts.parse(parse_object(body), "key")
    check_interval(given.interval)
    days = dict(zip(given.totals, read_days(list(given.totals), given.day_first), strict=True))

    def by_day(counts: dict[str, int]) -> Days:
        summed = Counter[date | None]()
        for text, count in counts.items():
            if count > given.totals.get(text, -1):
                raise InputError("A topic has more documents of a date than there are.")
            summed[days[text]] += count
        return summed

    counted = [Counted(key, label, parent, by_day(counts)) for key, label, parent, counts in given.topics]
    found = Trends.of(counted, by_day(given.totals), given.interval, {})
    places = {text: bisect_right(found.edges, day) - 1 for text, day in days.items() if day}
    return encode(found.to_dict() | {"places": places})
