"""Counts a facet, and finds out why a field counts for nothing."""

import re
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import compress, islice
from operator import not_

from es_topiclabel.base.errors import EngineError
from es_topiclabel.base.json_types import Json, JsonView
from es_topiclabel.search.facet import Facet
from es_topiclabel.search.kinds import Search
from es_topiclabel.search.notes import gaps, mark_partial
from es_topiclabel.search.plan import EXTENSION, SearchPlan
from es_topiclabel.search.topic_queries import TopicQueries, indexed_name
from es_topiclabel.sources.records import Record
from es_topiclabel.topics import TopicSet

SAMPLES = "_samples"
"""A key of the result on its way from clustering to counting: some words of the window's hits, by field."""
MOST_NESTED = 4
"""Of fields, and of paths for each: every try is a search."""
_WORD = re.compile(r"[^\W\d_]{2,30}")


def sample_words(hits: Sequence[Record], paths: Sequence[str]) -> dict[str, str]:
    """If the engine finds none of these words in their field, it cannot search that field."""
    samples = {}
    for path in paths:
        texts = (value[:200] for hit in hits[:20] for value in hit.values(path) if isinstance(value, str))
        if words := list(dict.fromkeys(_WORD.findall(" ".join(texts).lower())))[:30]:
            samples[path] = " ".join(words)
    return samples


@dataclass
class Counting:
    """The counts of one request."""

    plan: SearchPlan
    ask: Callable[[Search], Awaitable[JsonView]]
    _warnings: dict[str, str] = field(default_factory=dict)

    async def added_to(self, result: JsonView, samples: JsonView) -> Json:
        facet = self.plan.given_facet or Facet(TopicSet.from_dict(result["topic_set"]), self.plan.options)
        answer = await self._count(facet)
        mended = await self._with_nested_paths(facet, answer, samples)
        if facet.misses_categories(answer):
            mended = await self._without_categories(mended)
        if mended is not facet.topic_set:
            facet = replace(facet, topic_set=mended)
            answer, result = await self._count(facet), {**result, "topic_set": mended.to_dict()}
        counted = facet.counted(result, answer)
        for warning, code in self._warnings.items():
            mark_partial(counted, [warning], code)
        return counted

    @property
    def _may_mend(self) -> bool:
        """A set that the caller holds can change only if they take it back, and it has not yet filtered the page."""
        options = self.plan.options
        return not options.topic_set or (options.keep_topics and not options.selected)

    async def _count(self, facet: Facet) -> JsonView:
        early = self.plan.early_count if facet is self.plan.given_facet else None
        try:
            reply = await self.ask(early or self.plan.all_matches(facet.aggregations()))
        except EngineError as error:
            if not facet.options.topic_aggs:
                raise
            reply = await self.ask(self.plan.all_matches(facet.aggregations(with_topic_aggs=False)))
            self._warnings[f"The engine refused 'topic_aggs': {str(error).rstrip('.')}."] = "topic_aggs_failed"
        # Without `terminate_after`, OpenSearch ends early only in that it stops counting the hits' total.
        is_limited = str(self.plan.page.given.get("terminate_after", 0)) != "0"
        self._warnings |= dict.fromkeys(gaps(reply, "counts", may_end_early=is_limited), "incomplete_counts")
        return _answer_in(reply)

    async def _with_nested_paths(self, facet: Facet, answer: JsonView, samples: JsonView) -> TopicSet:
        """A field may be silent for having other words. If its own are not found either, it may be nested."""
        topic_set = facet.topic_set
        silent = [path for path in facet.silent_fields(answer) if path in samples]
        found = await self._found([facet.queries.having(samples[path], path) for path in silent]) if silent else []
        for at, path in enumerate(compress(silent, map(not_, found))):
            if (
                self._may_mend
                and at < MOST_NESTED
                and (nested := await self._as_nested(topic_set, path, samples[path]))
            ):
                topic_set = nested
            else:
                self._warnings[_unsearchable(path)] = "uncountable_field"
        return topic_set

    async def _as_nested(self, topic_set: TopicSet, path: str, words: str) -> TopicSet | None:
        """The set with this field's nested path. It is found by trying, as a searcher may not read the mapping."""
        name = indexed_name(path)
        for outer in islice(_outer_paths(name), MOST_NESTED):
            guess = topic_set.model_copy(update={"nested": {**topic_set.nested, name: outer}})
            # OpenSearch refuses the path of a plain object.
            with suppress(EngineError):
                if all(await self._found([TopicQueries(guess).having(words, path)])):
                    return guess
        return None

    async def _without_categories(self, topic_set: TopicSet) -> TopicSet:
        """The words stand in where the index has other categories, or cannot filter on them."""
        if self._may_mend:
            return topic_set.annotated({topic.key: {"category": None} for topic in topic_set.entries})
        name = next(indexed_name(topic.category.field) for topic in topic_set.entries if topic.category)
        if all(await self._found([{"exists": {"field": name}}])):
            self._warnings["No match has a topic's category, so the counts may be too low."] = "uncountable_field"
        return topic_set

    async def _found(self, queries: list[Json]) -> list[bool]:
        """For each query, whether it selects any match."""
        answer = _answer_in(await self.ask(self.plan.all_matches({"found": {"filters": {"filters": queries}}})))
        return [bucket["doc_count"] > 0 for bucket in answer["found"]["buckets"]]


def _answer_in(reply: JsonView) -> JsonView:
    if EXTENSION not in reply.get("aggregations", {}):
        raise EngineError("the engine returned no aggregation")
    answer: JsonView = reply["aggregations"][EXTENSION]
    return answer


def _outer_paths(name: str) -> Iterator[str]:
    while name := name.rpartition(".")[0]:
        yield name


def _unsearchable(path: str) -> str:
    kinds = "It may be unindexed, nested, a keyword or semantic_text."
    return f"The engine finds no words in {path!r}, so the counts miss what only that field says. {kinds}"
