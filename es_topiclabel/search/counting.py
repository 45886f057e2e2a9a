"""Counts a facet, and finds out why a field counts for nothing."""

import re
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import compress, islice
from operator import not_

from es_topiclabel.base.deadline import OutOfTime
from es_topiclabel.base.errors import EngineError
from es_topiclabel.base.json_types import Json, JsonView
from es_topiclabel.search.facet import Facet
from es_topiclabel.search.kinds import Search
from es_topiclabel.search.notes import gaps, mark_partial
from es_topiclabel.search.plan import EXTENSION, SearchPlan
from es_topiclabel.search.topic_queries import TopicQueries, indexed_name
from es_topiclabel.sources.records import Record
from es_topiclabel.topics import TopicSet
from es_topiclabel.topics.parts import Grams

SAMPLES = "_samples"
"""A key of the result on its way from clustering to counting: some words of the window's hits, by field."""
MOST_NESTED = 4
"""Of fields, and of paths for each: every try is a search."""
GRAMS = [*(Grams(length=n) for n in range(5, 2, -1)), *(Grams(length=n, edge=True) for n in range(20, 1, -1))]
"""The ways to search a field of n-grams, the most exact first."""
_WORD = re.compile(r"[^\W\d_]{2,30}")


def sample_words(hits: Sequence[Record], paths: Sequence[str]) -> dict[str, list[str]]:
    """If the engine finds none of these words in their field, it cannot search that field."""
    samples = {}
    for path in paths:
        texts = (value[:200] for hit in hits[:20] for value in hit.values(path) if isinstance(value, str))
        if words := list(dict.fromkeys(_WORD.findall(" ".join(texts).lower())))[:30]:
            samples[path] = words
    return samples


@dataclass
class Counting:
    """The counts of one request."""

    plan: SearchPlan
    ask: Callable[[Search], Awaitable[JsonView]]
    read_all: Callable[[TopicSet, int], Awaitable[TopicSet]]
    """Gives the set that remembers so many matches, if they are few enough to be read."""
    _warnings: dict[str, str] = field(default_factory=dict)

    async def added_to(self, result: JsonView, samples: JsonView) -> Json:
        facet = self.plan.given_facet or Facet(TopicSet.from_dict(result["topic_set"]), self.plan.options)
        try:
            answer = await self._count(facet)
        except EngineError as error:
            if "clause" not in str(error).lower():
                raise
            # N-grams multiply the clauses.
            answer = _answer_in(await self.ask(self.plan.all_matches(facet.probes)))
        mended = await self._with_searchable_fields(facet, answer, samples)
        if facet.misses_categories(answer):
            mended = await self._without_categories(mended)
        if mended is not facet.topic_set or "topics" not in answer:
            answer = await self._count(facet := replace(facet, topic_set=mended))
        # The counts so far will do if this fails, or the time is up.
        with suppress(EngineError, OutOfTime):
            if (exact := await self.read_all(mended, answer["doc_count"])) is not mended:
                answer, facet = await self._count(settled := replace(facet, topic_set=exact)), settled
        if facet is not self.plan.given_facet and facet.options.keep_topics:
            result = {**result, "topic_set": facet.topic_set.to_dict()}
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

    async def _with_searchable_fields(self, facet: Facet, answer: JsonView, samples: JsonView) -> TopicSet:
        """A searcher may not read the mapping, so how a field is indexed is found by trying."""
        topic_set = facet.topic_set
        # A field may be silent for having other words than the topics.
        silent = [path for path in facet.silent_fields(answer) if path in samples]
        found = await self._found([facet.queries.having(samples[one], one).query for one in silent]) if silent else []
        faults = [(path, self._as_nested) for path in compress(silent, map(not_, found))]
        faults += [(path, self._as_grams) for path in facet.loose_fields(answer) if path in samples]
        for at, (path, mend) in enumerate(faults):
            if self._may_mend and at < MOST_NESTED and (mended := await mend(topic_set, path, samples[path])):
                topic_set = mended
            else:
                self._warnings[_unsearchable(path)] = "uncountable_field"
        return topic_set

    async def _as_nested(self, topic_set: TopicSet, path: str, words: list[str]) -> TopicSet | None:
        name = indexed_name(path)
        for outer in islice(_outer_paths(name), MOST_NESTED):
            guess = topic_set.model_copy(update={"nested": {**topic_set.nested, name: outer}})
            # OpenSearch refuses the path of a plain object.
            with suppress(EngineError):
                if all(await self._found([TopicQueries(guess).having(words, path).query])):
                    return guess
        return None

    async def _as_grams(self, topic_set: TopicSet, path: str, words: list[str]) -> TopicSet | None:
        guesses, queries = [], []
        for grams in GRAMS:
            guesses.append(topic_set.model_copy(update={"grams": {**topic_set.grams, indexed_name(path): grams}}))
            long = [word for word in words if len(word) >= grams.length + 3 * (not grams.edge)]
            queries.append(TopicQueries(guesses[-1]).having(long[:5], path).query)
        return next(compress(guesses, await self._found(queries)), None)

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
    kinds = "It may be unindexed, nested, a keyword, semantic_text or n-grams."
    return f"The engine cannot find the words of {path!r}, so counts may miss what only that field says. {kinds}"
