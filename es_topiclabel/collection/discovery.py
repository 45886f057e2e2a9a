"""Finds the topics of a sample, and counts them over the whole collection."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any

from es_topiclabel.base import limits
from es_topiclabel.base.errors import OptionError
from es_topiclabel.base.json_types import JsonView
from es_topiclabel.collection.assigning import count_documents
from es_topiclabel.collection.describing import Discovery, all_of, described
from es_topiclabel.collection.engine import Engine
from es_topiclabel.collection.finding import WHOLE_SET, sample_topics, without_comparison
from es_topiclabel.collection.sampling import Sample, file_records, sample_documents, sample_index
from es_topiclabel.pipeline.plan import Plan, Planner
from es_topiclabel.result import Result
from es_topiclabel.search.connection import Index
from es_topiclabel.search.library import ClientSearch, finish, in_place, is_async
from es_topiclabel.search.plan import EXTENSION
from es_topiclabel.search.query_words import query_words
from es_topiclabel.sources.files import Layout
from es_topiclabel.sources.records import as_documents
from es_topiclabel.tables import lineages
from es_topiclabel.topics import OTHER_KEY, TopicSet

_NOT_TAKEN = ("selected", "topic_aggs")


@dataclass(frozen=True)
class Discoverer:
    planner: Planner
    options: Mapping[str, Any]
    sample_size: int = limits.MAX_DOCUMENTS

    def __post_init__(self) -> None:
        if type(self.sample_size) is not int or not 2 <= self.sample_size <= limits.MAX_DOCUMENTS:
            raise OptionError(f"The sample size must be a whole number from 2 to {limits.MAX_DOCUMENTS:,}.")
        for name in _NOT_TAKEN:
            if self.options.get(name):
                raise OptionError(f"'discover' does not take the option {name!r}.")
        self._plan()

    def discover(self, source: Any, index: Index = None, body: JsonView | None = None) -> Discovery:
        if index is not None or body is not None or hasattr(getattr(source, "transport", source), "perform_request"):
            return self.in_index(source, index, body)
        is_path = isinstance(source, str | PathLike)
        return self.in_documents(file_records(source, Layout()) if is_path else as_documents(source))

    def in_documents(self, documents: Iterable[Any], advance: Callable[[int], None] = lambda count: None) -> Discovery:
        """Documents beyond the sample are read twice. An iterator cannot be, so its counts are estimates."""
        sample = sample_documents(documents, self.sample_size, self._plan())
        topic_set, result = sample_topics(sample, self._plan())
        if not sample.is_partial:
            return described(topic_set, result, sample, _sizes(result))
        if isinstance(documents, Iterator):
            return _estimated(topic_set, result, sample, "The documents could be read only once")
        plan = without_comparison(self._plan(topics=topic_set, measures=False))
        return described(topic_set, result, sample, count_documents(documents, plan, advance))

    def in_index(self, client: Any, index: Index, body: JsonView | None) -> Discovery:
        if is_async(client):
            raise OptionError("'discover' needs a client that is not asynchronous.")
        if not isinstance(body := body or {}, Mapping):
            raise OptionError(f"'body' must be a dict, not {type(body).__name__}.")
        sample = sample_index(Engine(client), index, body, self.sample_size, self._plan())
        topic_set, result = sample_topics(sample, self._plan(query=self.options.get("query") or query_words(body, {})))
        if not sample.is_partial:
            return described(topic_set, result, sample, _sizes(result))
        plan = self._plan(
            topics=topic_set, count_all=True, keep_topics=True, window=20, measures=False, timeout_ms=None
        )
        reply = finish(ClientSearch(client, index, in_place).run({**body, "size": 0}, {}, lambda _: plan))
        counted = reply["ext"][EXTENSION]
        if counted["partial"]:
            result = _warned(replace(result, partial=True), counted["warnings"], counted["warning_codes"])
        if "other" not in counted:
            return _estimated(topic_set, result, sample, "The engine gave no counts")
        # The search has learnt which fields are nested.
        topic_set = TopicSet.from_dict(counted["topic_set"])
        entries = [*(lineage[-1] for lineage in lineages(counted["clusters"])), counted["other"]]
        counts = {one["key"]: one["count"] for one in entries}
        scaled = _scaled(result, sample)
        if gap := max(abs(count - scaled.get(key, 0)) for key, count in counts.items()):
            how_far = f"By the sample, tags would differ by up to about {gap:,} of {sample.total:,} documents."
            result = _warned(result, [f"The counts are those of the topics' queries. {how_far}"], ["estimated_counts"])
        return described(topic_set, result, sample, counts)

    def _plan(self, **changes: Any) -> Plan:
        whole = WHOLE_SET if "topics" in changes else {}
        return self.planner.plan({"topics": None, **self.options, "keep_topics": False, **whole, **changes})


def _sizes(result: Result) -> dict[str, int]:
    return {str(cluster.key): cluster.size for cluster in all_of(result.clusters)} | {OTHER_KEY: len(result.unassigned)}


def _scaled(result: Result, sample: Sample) -> dict[str, int]:
    return {key: round(size * sample.total / len(sample.documents)) for key, size in _sizes(result).items()}


def _estimated(topic_set: TopicSet, result: Result, sample: Sample, reason: str) -> Discovery:
    warning = f"{reason}, so the counts are estimated from the sample."
    return described(topic_set, _warned(result, [warning], ["estimated_counts"]), sample, _scaled(result, sample))


def _warned(result: Result, warnings: Sequence[str], codes: Sequence[str]) -> Result:
    return replace(result, warnings=(*result.warnings, *warnings), warning_codes=(*result.warning_codes, *codes))
