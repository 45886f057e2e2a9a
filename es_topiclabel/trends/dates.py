"""Dates as people save them, and the periods of the calendar. A time with a zone counts in UTC, as in an engine."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

from es_topiclabel.base import limits
from es_topiclabel.base.errors import InputError, OptionError, unknown

INTERVALS = ("day", "week", "month", "quarter", "year")
_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_DAY_AND_MONTH = re.compile(r"(?<![\d./:-])(\d\d?)([-./ ])(\d\d?)\2\d\d")
_DOTTED_TIME = re.compile(r"(?<=\d[ T])\d\d?\.\d\d(\.\d\d)?(?![\d.])")
_NUMBER = re.compile(r"\d{1,19}(\.\d+)?")
_WORKBOOK_EPOCH = date(1899, 12, 30)


def read_days(texts: Sequence[str], day_first: bool | None) -> list[date | None]:
    """The day of each text, if it has one. One date such as 24/02/2015 settles how all of them are read."""
    pairs = {text: (int(found[1]), int(found[3])) for text in texts if (found := _DAY_AND_MONTH.search(text))}
    orders = {first > second for first, second in pairs.values() if 0 < min(first, second) <= 12 < max(first, second)}
    unclear = [text for text, (first, second) in pairs.items() if first != second and max(first, second) <= 12]
    if day_first is None and unclear and len(orders) != 1:
        choice = "Choose with --day-first or --month-first; in Python, day_first=True or False."
        raise InputError(f"Day and month cannot be told apart in dates such as {unclear[0]!r:.60}. {choice}")
    day_first = True in orders if day_first is None else day_first
    days = {text: _day(text.strip(), day_first and text in pairs) for text in set(texts)}
    return [days[text] for text in texts]


def _day(text: str, day_first: bool) -> date | None:
    from dateutil import parser

    if _NUMBER.fullmatch(text):
        # Each unit of the epoch has a range of its own, from 1979 to 2286.
        for seconds in (float(text) / 1000**power for power in range(4)):
            if 3e8 <= seconds < 1e10:
                return datetime.fromtimestamp(seconds, UTC).date()
        if len(text := text.partition(".")[0]) not in (4, 8, 12, 14):
            return _WORKBOOK_EPOCH + timedelta(int(text)) if len(text) == 5 else None
    with suppress(ValueError, ArithmeticError):
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            text = _DOTTED_TIME.sub(lambda time: time[0].replace(".", ":"), text[:100])
            moment = parser.parse(text, default=datetime.min, dayfirst=day_first, tzinfos=lambda name, offset: offset)
        # What lacks a year has kept that of `datetime.min`.
        return (moment.astimezone(UTC) if moment.tzinfo else moment).date() if 1 < moment.year < 9999 else None
    return None


def check_interval(interval: str) -> None:
    if interval not in INTERVALS:
        raise OptionError(unknown("interval", interval, INTERVALS))


def period_edges(first: date, last: date, interval: str) -> list[date]:
    """The first day of each period that these days span, and that of the next. A week starts on Monday."""
    from dateutil.relativedelta import relativedelta

    if months := _MONTHS.get(interval):
        start, step = date(first.year, first.month - (first.month - 1) % months, 1), relativedelta(months=months)
    else:
        days = 7 if interval == "week" else 1
        start, step = first - timedelta(first.weekday() % days), relativedelta(days=days)
    edges = [start]
    while edges[-1] <= last:
        if len(edges) > limits.MAX_PERIODS:
            advice = "Choose a longer interval, or fewer documents."
            raise InputError(f"From {first} to {last} are more than {limits.MAX_PERIODS:,} {interval}s. {advice}")
        edges.append(edges[-1] + step)
    return edges


def period_name(start: date, interval: str) -> str:
    if interval == "quarter":
        return f"{start.year}-Q{start.month // 3 + 1}"
    return start.isoformat()[: {"year": 4, "month": 7}.get(interval)]
