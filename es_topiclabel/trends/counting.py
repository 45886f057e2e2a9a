"""Counts the documents of each topic by their dates: by assigning them, or in an engine."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from os import PathLike
from typing import Any

from es_topiclabel.base.errors import EngineError, InputError, OptionError, unknown
from es_topiclabel.base.json_types import Json, JsonView
from es_topiclabel.collection.assigning import Assigner, batches
from es_topiclabel.collection.engine import Engine
from es_topiclabel.collection.sampling import file_records
from es_topiclabel.pipeline.kept import shown_tree
from es_topiclabel.pipeline.plan import Plan, Planner
from es_topiclabel.search.connection import Index, index_path
from es_topiclabel.search.library import ClientSearch, finish, in_place, is_async
from es_topiclabel.search.notes import gaps
from es_topiclabel.search.plan import EXTENSION
from es_topiclabel.sources.files import Layout
from es_topiclabel.sources.records import as_documents, as_records
from es_topiclabel.tables import lineages
from es_topiclabel.trends.dates import check_interval, period_edges, read_days
from es_topiclabel.trends.result import Counted, Trends

MOST_BUCKETS = 50_000
"""The engines allow 65,535 in a reply."""
MOST_TOP_HITS = 100


@dataclass
class TrendCounter:
    planner: Planner
    options: Mapping[str, Any]
    time: str
    interval: str
    day_first: bool | None = None
    most_examples: int = 0
    """How many documents to keep, shared evenly among the topics and periods."""
    examples: defaultdict[tuple[str, date], list[Any]] = field(default_factory=lambda: defaultdict(list))
    """By a topic's key and the first day of a period."""

    def __post_init__(self) -> None:
        check_interval(self.interval)
        if (topic_set := (options := self._plan().options).topic_set) is None:
            raise OptionError("Name the topic set with 'topics' (--topics). 'discover' makes one.")
        self.fields = list(options.boosts())
        self._topics = [
            Counted(topic.key, topic.label, parent, Counter())
            for parent, topics in shown_tree(topic_set, options).items()
            for topic in topics
        ]
        self._days: dict[str, Any] = {topic.key: topic.days for topic in self._topics}

    def count(self, source: Any, index: Index, body: JsonView | None) -> Trends:
        if index is not None or body is not None or hasattr(getattr(source, "transport", source), "perform_request"):
            return self.in_index(source, index, body or {})
        is_path = isinstance(source, str | PathLike)
        return self.in_documents(file_records(source, Layout()) if is_path else as_documents(source))

    def in_documents(self, documents: Iterable[Any], advance: Callable[[int], None] = lambda count: None) -> Trends:
        """The dates are read first, since any of them may tell how to read the others."""
        documents = list(documents) if isinstance(documents, Iterator) else documents
        records = (record for batch in batches(documents) for record in as_records(batch))
        days = read_days([str(next(iter(record.values(self.time)), "")) for record in records], self.day_first)
        if not any(days):
            paths = {path for one in as_records(next(batches(documents), [])) for path, _ in one.paths()}
            reason = f"No document has a date in {self.time!r}."
            raise InputError(reason if self.time in paths or not paths else unknown("date field", self.time, paths))
        edges = period_edges(min(filter(None, days)), max(filter(None, days)), self.interval)
        starts = {day: period_edges(day, day, self.interval)[0] for day in set(filter(None, days))}
        assigner, each = Assigner(self._plan()), self._examples_each(edges)
        for batch in batches((document, starts[day]) for document, day in zip(documents, days, strict=True) if day):
            for (document, start), lineage in zip(batch, assigner.assign([one for one, _ in batch]), strict=True):
                for key in lineage:
                    self._days[key][start] += 1
                    if self._days[key][start] <= each:
                        self.examples[key, start].append(document)
            advance(len(batch))
        if not assigner.fields_found:
            raise InputError(f"{next(iter(assigner.warnings.values()), 'There is no text.')} Set 'fields' (--fields).")
        # The other warnings are about one batch.
        warnings = {code: text for code, text in assigner.warnings.items() if code not in ("stale_topics", "text_cut")}
        if assigner.is_stale:
            warnings["stale_topics"] = f"{assigner.counts[()]:,} documents fit no topic. The set may be out of date."
        self.fields = [name for name in self.fields if name in assigner.fields_found] or sorted(assigner.fields_found)
        return Trends.of(self._topics, Counter(days), self.interval, warnings)

    def in_index(self, client: Any, index: Index, body: JsonView) -> Trends:
        if is_async(client):
            raise OptionError("'trends' needs a client that is not asynchronous.")
        if not isinstance(body, Mapping) or body.keys() - {"query", "runtime_mappings"}:
            raise OptionError("The body of 'trends' takes a 'query' and 'runtime_mappings', and nothing else.")

        def over_all(**aggs: Json) -> Any:
            reply = Engine(client).send("POST", index_path(index, "_search"), {**body, "size": 0, "aggs": aggs})
            for gap in gaps(reply, "counts", may_end_early=False):
                raise EngineError(gap)
            return reply.get("aggregations", {})

        try:
            span = over_all(span={"stats": {"field": self.time}}).get("span", {})
        except Exception as error:  # The clients' errors have no base class in common.
            if any(sign in str(error) for sign in ("not supported for aggregation", "fielddata")):
                raise InputError(f"The engine does not hold {self.time!r} as a date. Map it as one.") from error
            raise
        if not span.get("count"):
            raise InputError(f"No document has a date in {self.time!r}.")
        # Dynamic mapping makes a plain number of an epoch, which the engine would take for milliseconds.
        scale = 1_000 if "max_as_string" not in span and span["max"] < 1e10 else 1
        histogram = {"field": self.time, "calendar_interval": self.interval, "min_doc_count": 1}
        histogram |= {"script": f"_value * {scale}"} if scale > 1 else {}
        edges = period_edges(_day(span["min"] * scale), _day(span["max"] * scale), self.interval)
        each = min(self._examples_each(edges), MOST_TOP_HITS)
        inside = {"aggs": {"some": {"top_hits": {"size": each, "_source": self.fields}}}} if each else {}
        warnings: dict[str, str] = {}
        for starts in batches(edges[:-1], max(MOST_BUCKETS // (len(self._topics) + 1), 1)):
            bounds = {"min": _epoch(starts[0]), "max": _epoch(edges[edges.index(starts[-1]) + 1])}
            periods = {"date_histogram": histogram | {"hard_bounds": bounds}, **inside}
            warnings |= self._count_in_topics(client, index, body, periods)
        # Topics may overlap, so their sum is no total. Asked last, it covers what was indexed meanwhile.
        found = over_all(periods={"date_histogram": histogram}, undated={"missing": {"field": self.time}})
        totals = {_day(one["key"]): one["doc_count"] for one in found["periods"]["buckets"]}
        return Trends.of(self._topics, totals | {None: found["undated"]["doc_count"]}, self.interval, warnings)

    def _count_in_topics(self, client: Any, index: Index, body: JsonView, periods: Json) -> dict[str, str]:
        """Gives the search's warnings."""
        plan = self._plan(topic_aggs={"periods": periods}, keep_topics=True, window=20)
        result = finish(ClientSearch(client, index, in_place).run({**body, "size": 0}, {}, lambda _: plan))
        result = result["ext"][EXTENSION]
        warnings = dict(zip(result["warning_codes"], result["warnings"], strict=True))
        for code in warnings.keys() & {"counting_failed", "topic_aggs_failed", "incomplete_counts"}:
            raise EngineError(warnings[code])
        if "unknown_field" in warnings and not result["fields"]:
            raise InputError(warnings["unknown_field"])
        for *_, topic in lineages(result["clusters"]):
            for bucket in topic["aggregations"]["periods"]["buckets"]:
                self._days[topic["key"]][start := _day(bucket["key"])] = bucket["doc_count"]
                self.examples[topic["key"], start] = bucket["some"]["hits"]["hits"] if "some" in bucket else []
        return warnings

    def _examples_each(self, edges: list[date]) -> int:
        return -(-self.most_examples // (len(edges) * len(self._topics) or 1))

    def _plan(self, **changes: Any) -> Plan:
        unwanted = {"measures": False, "compare": (), "timeout_ms": None, "keep_topics": False}
        return self.planner.plan({**self.options, **unwanted, **changes})


def _day(milliseconds: float) -> date:
    return date.fromordinal(min(max(date(1970, 1, 1).toordinal() + int(milliseconds // 86_400_000), 1), 3_600_000))


def _epoch(day: date) -> int:
    return (day - date(1970, 1, 1)).days * 86_400_000
