"""Counts a facet, and finds out why a field counts for nothing."""

import re
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from es_topiclabel.errors import EngineError
from es_topiclabel.json_types import Json, JsonView
from es_topiclabel.search.facet import Facet
from es_topiclabel.search.kinds import Search
from es_topiclabel.search.notes import gaps, mark_partial
from es_topiclabel.search.plan import EXTENSION, SearchPlan
from es_topiclabel.search.topic_queries import TopicQueries, indexed_name
from es_topiclabel.sources.records import Record
from es_topiclabel.topic_set import TopicSet

SAMPLES = "_samples"
"""A key of the result on its way from clustering to counting: some words of the window's hits, by field."""
MOST_PROBES = 8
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
class Counter:
    plan: SearchPlan
    ask: Callable[[Search], Awaitable[JsonView]]
    probes_left: int = MOST_PROBES

    async def counted(self, result: JsonView, samples: JsonView) -> Json:
        """The result with its counts."""
        options = self.plan.options
        facet = self.plan.given_facet or Facet(TopicSet.from_dict(result["topic_set"]), options)
        answer, notes = await self._count(facet)
        # A set that the caller holds can be mended only if they take it back, and has not yet filtered the page.
        may_mend = not options.topic_set or (options.keep_topics and not options.selected)
        mended = facet.topic_set
        for path in facet.silent_fields(answer):
            if path in samples and not await self._finds(facet.topic_set, path, samples[path]):
                if may_mend and (nested := await self._as_nested(mended, path, samples[path])):
                    mended = nested
                else:
                    notes.append((_unsearchable(path), "uncountable_field"))
        if facet.misses_categories(answer):
            if may_mend:
                mended = mended.annotated({topic.key: {"category": None} for topic in mended.entries})
            elif await self._has_categories(facet.topic_set):
                notes.append(("No match has a topic's category, so the counts may be too low.", "uncountable_field"))
        if mended is not facet.topic_set:
            facet = replace(facet, topic_set=mended)
            answer, more = await self._count(facet)
            result, notes = {**result, "topic_set": mended.to_dict()}, notes + more
        counted = facet.counted(result, answer)
        for warning, code in dict(notes).items():
            mark_partial(counted, [warning], code)
        return counted

    async def _count(self, facet: Facet) -> tuple[JsonView, list[tuple[str, str]]]:
        """Our aggregation's answer, and warnings with their codes."""
        search = (facet is self.plan.given_facet and self.plan.early_count) or self.plan.all_matches(
            facet.aggregations()
        )
        notes = []
        try:
            reply = await self.ask(search)
        except EngineError as error:
            if not facet.options.topic_aggs:
                raise
            reply = await self.ask(self.plan.all_matches(facet.aggregations(with_topic_aggs=False)))
            notes.append((f"The engine refused 'topic_aggs': {str(error).rstrip('.')}.", "topic_aggs_failed"))
        return _answer_in(reply), notes + [(gap, "incomplete_counts") for gap in gaps(reply, "counts")]

    async def _as_nested(self, topic_set: TopicSet, path: str, words: str) -> TopicSet | None:
        """The set with this field's nested path. It is found by trying, as a searcher may not read the mapping."""
        name = indexed_name(path)
        for outer in _outer_paths(name):
            guess = topic_set.model_copy(update={"nested": {**topic_set.nested, name: outer}})
            if self.probes_left > 0 and await self._finds(guess, path, words):
                return guess
        return None

    async def _finds(self, topic_set: TopicSet, path: str, words: str) -> bool:
        return await self._any_match(TopicQueries(topic_set).having(words, path))

    async def _has_categories(self, topic_set: TopicSet) -> bool:
        field = next(topic.category.field for topic in topic_set.entries if topic.category)
        return await self._any_match({"exists": {"field": indexed_name(field)}})

    async def _any_match(self, query: Json) -> bool:
        self.probes_left -= 1
        try:
            reply = (
                await self.ask(self.plan.all_matches({"probe": {"filter": query}})) if self.probes_left >= 0 else None
            )
        except EngineError:
            return False
        return reply is not None and bool(_answer_in(reply)["probe"]["doc_count"])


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
