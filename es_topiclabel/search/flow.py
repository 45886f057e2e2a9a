"""From a planned search to its result: the one flow behind `search`, `asearch` and the proxy."""

import json
import logging
from collections.abc import Mapping, Sequence
from typing import Any, Protocol, TypeVar

from es_topiclabel.base.errors import EngineError, OptionError, TopicLabelError
from es_topiclabel.base.json_types import Json, JsonView
from es_topiclabel.pipeline.analysing import analyse_records
from es_topiclabel.pipeline.overview import overview, typical_texts
from es_topiclabel.pipeline.plan import Plan
from es_topiclabel.pipeline.run import cluster_or_warn
from es_topiclabel.result import Result
from es_topiclabel.search.counting import SAMPLES, Counting, sample_words
from es_topiclabel.search.kinds import Search
from es_topiclabel.search.notes import gaps, mark_partial
from es_topiclabel.search.plan import SearchPlan
from es_topiclabel.sources.records import as_records
from es_topiclabel.topics import TopicSet
from es_topiclabel.topics.keeping import with_more_hits

logger = logging.getLogger("es_topiclabel")
MOST_READ, MOST_READ_BYTES = 2_000, 1_000_000
"""A facet assigns all matches itself if they are no more than this. Beyond that, its counts rest on words."""
READABLE = "_readable"
"""A key of the result on its way to counting: how many hits like the window's may be read."""
Reply = TypeVar("Reply")
Hit = TypeVar("Hit")
_EXAMPLES = "_examples"


class Backend(Protocol[Reply]):
    """Does the flow's I/O and CPU work within the time budget.

    A reply stays opaque, so the proxy can leave parsing to a worker.
    """

    async def fetch(self, search: Search) -> Reply:
        """The engine's reply, or `EngineError` with its reason. The plan's `page` is sent only once."""

    async def cluster(self, reply: Reply) -> Json:
        """What `topics_in` makes of the reply, or `EngineError` if it cannot be read."""

    async def remembering(self, reply: Reply, topic_set: TopicSet) -> TopicSet:
        """What `with_hits_of` makes of them."""

    def read(self, reply: Reply) -> Mapping[str, Any]: ...

    def show(self, reply: Reply, positions: Sequence[int]) -> None:
        """These hits of the reply take the place of the page's."""


async def find_topics(plan: SearchPlan, backend: Backend[Reply]) -> Json:
    """The result object. Whatever goes wrong on the way becomes a warning: it must not cost the user their page."""

    async def ask(search: Search) -> JsonView:
        return backend.read(await backend.fetch(search))

    async def read_all(topic_set: TopicSet, total: int) -> TopicSet:
        if not (plan.may_read_all and topic_set.entries and plan.options.window < total <= readable):
            return topic_set
        return await backend.remembering(await backend.fetch(plan.hits(total)), topic_set)

    try:
        result = await _cluster_window(plan, backend)
    except OptionError:
        raise
    except Exception as error:
        result = Result().to_dict()
        mark_partial(result, [f"Clustering failed: {_cause(error)}."], "clustering_failed")
    samples, readable, examples = result.pop(SAMPLES, {}), result.pop(READABLE, 0), result.pop(_EXAMPLES, {})
    await _diversify(plan, backend, result)
    if plan.options.is_facet and (plan.given_facet or "topic_set" in result):
        try:
            result = await Counting(plan, ask, read_all).added_to(result, samples)
        except Exception as error:
            mark_partial(result, [f"The topics could not be counted: {_cause(error)}."], "counting_failed")
    if plan.options.overview:
        result["overview"] = overview(result["clusters"], examples, plan.options.overview)
    if not plan.options.keep_topics:
        result.pop("topic_set", None)
    return result


def topics_in(reply: JsonView, plan: Plan) -> Json:
    """The result for the top hits of an engine's reply."""
    hits = top_hits(reply, plan.options.window)
    result = cluster_or_warn(hits, plan).to_dict()
    mark_partial(result, gaps(reply, "hits"), "incomplete_hits")
    if plan.options.overview:
        # The counts over all matches come later.
        result[_EXAMPLES] = typical_texts(result["clusters"], as_records(hits), result["fields"])
    if not plan.options.is_facet:
        return result
    embedder, size = plan.start().embedder, len(json.dumps(hits[:5], default=str)) / 5
    readable = 0 if embedder and not embedder.is_static else min(MOST_READ, MOST_READ_BYTES // size)
    return result | {SAMPLES: sample_words(as_records(hits[:20]), result["fields"]), READABLE: readable}


def with_hits_of(reply: JsonView, topic_set: TopicSet, plan: Plan) -> TopicSet:
    """The set that was found in a search, remembering the topics of these hits too."""
    request = plan.start().with_options(topics=topic_set)

    def work() -> TopicSet:
        analysis = analyse_records(as_records(top_hits(reply, MOST_READ)), request)
        return with_more_hits(topic_set, analysis.corpus, analysis.records_by_row, request)

    return request.deadline.run(work)


def top_hits(reply: JsonView, window: int) -> list[Any]:
    outer = reply.get("hits", {}) if isinstance(reply, Mapping) else None
    hits = outer.get("hits", []) if isinstance(outer, Mapping) else None
    if not isinstance(hits, list) or not all(isinstance(hit, Mapping) for hit in hits):
        raise EngineError("the engine's reply has no list of hits")
    return hits[:window]


def picked(hits: Sequence[Hit], positions: Sequence[int]) -> list[Hit]:
    return [hits[position] for position in positions if position < len(hits)]


async def _diversify(plan: SearchPlan, backend: Backend[Reply], result: Json) -> None:
    try:
        if turns := plan.page_by_turns(result):
            backend.show(await backend.fetch(turns[0]), turns[1])
    except Exception as error:
        mark_partial(result, [f"The page is in the engine's order: {_cause(error)}."], "diversify_failed")


async def _cluster_window(plan: SearchPlan, backend: Backend[Reply]) -> Json:
    window, warnings = plan.first_window, [*plan.cuts]
    is_last_resort = False
    while True:
        try:
            result = await backend.cluster(await backend.fetch(window))
        except Exception as error:
            if window is plan.page or isinstance(error, OptionError):
                raise
            fallback = f"Only the page's own hits were clustered, as the window failed: {_cause(error)}."
            window, more = plan.after_refusal(window, str(error)) or (plan.page, [fallback])
            warnings += more
            is_last_resort = window is plan.page
        else:
            if is_last_resort or not (wider := plan.after_poor_result(window, result)):
                mark_partial(result, warnings, "window_cut")
                return result
            window = wider


def _cause(error: Exception) -> str:
    if isinstance(error, TopicLabelError):
        return f"{error!s:.1000}".rstrip(".")
    logger.error("A search got no topics, or no counts", exc_info=error)
    return f"a reply could not be used ({type(error).__name__})"
