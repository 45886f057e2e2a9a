"""A search for topics through the user's own client, sync or async."""

import inspect
import time
from collections.abc import Awaitable, Callable, Coroutine, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from es_topiclabel.base.deadline import Deadline, OutOfTime
from es_topiclabel.base.errors import EngineError, OptionError
from es_topiclabel.base.json_types import Json
from es_topiclabel.pipeline.plan import Plan
from es_topiclabel.search.connection import Index, index_path, parameter_text, reason_of, send, sender_of
from es_topiclabel.search.filter_path import filtered
from es_topiclabel.search.flow import find_topics, picked, top_hits, topics_in, with_hits_of
from es_topiclabel.search.kinds import Search, as_list
from es_topiclabel.search.plan import EXTENSION, SearchPlan, take_options
from es_topiclabel.search.tag_record import TAG_LOOKUP
from es_topiclabel.topics import TopicSet

Call = Callable[..., Awaitable[Any]]
"""Runs a blocking function with its arguments: in place, or in a thread."""

WINDOW_TIME_SHARE = 0.8
"""Of the time that is left. If the window takes longer, the rest serves to cluster the page's own hits."""
# The URL parameters of `_search` on either engine, as the stock clients name them.
_URL_NAMES = """
    _source _source_excludes _source_includes allow_no_indices allow_partial_search_results analyze_wildcard analyzer
    batched_reduce_size cancel_after_time_interval ccs_minimize_roundtrips default_operator df docvalue_fields
    error_trace expand_wildcards explain filter_path force_synthetic_source from_ human ignore_throttled
    ignore_unavailable include_named_queries_score lenient max_concurrent_shard_requests phase_took
    pre_filter_shard_size preference pretty q request_cache rest_total_hits_as_int routing scroll search_pipeline
    search_type seq_no_primary_term size sort source source_exclude_vectors source_excludes source_includes stats
    stored_fields suggest_field suggest_mode suggest_size suggest_text terminate_after timeout track_scores
    track_total_hits typed_keys version
"""
_URL_PARAMETERS = frozenset(_URL_NAMES.split())
# Elastic's client takes parts of the body as keywords. Plain values go on; for Query DSL the error shows the way.
_BODY_VALUES = {"min_score", "profile", "project_routing", "search_after"}
_BODY_KEYS = {"aggs", "aggregations", "collapse", "ext", "highlight", "indices_boost", "knn", "pit", "post_filter"}
_BODY_KEYS |= {"query", "rank", "rescore", "retriever", "runtime_mappings", "script_fields", "slice", "suggest"}


class ClientSearch:
    """One call of `search` or `asearch`. It is the flow's backend."""

    def __init__(self, client: Any, index: Index, call: Call, *, whole_hits: bool = False) -> None:
        self._client = client
        self._index = index
        self._call = call
        self._whole_hits = whole_hits
        self.window_hits: list[Json] = []
        """The hits that the result's positions point to; with `whole_hits`, with all their source."""

    async def run(
        self, body: Mapping[str, Any] | None, keywords: Mapping[str, Any], make_plan: Callable[[Json], Plan]
    ) -> Json:
        self._page, options = _split_arguments(body, keywords)
        plan = await self._call(make_plan, options)
        searches = SearchPlan(self._page, plan.options, plan.needed_fields, self._whole_hits)
        if searches.given_facet:
            with suppress(Exception, OutOfTime):  # A searcher need not be allowed to ask. Words then decide.
                field_caps = await self._send(Search(TAG_LOOKUP, {}), plan.new_deadline(), "_field_caps")
                searches = replace(searches, field_caps={**field_caps})
        self._response = await self._send(searches.filtered_page, Deadline())
        # The budget starts now, so that a slow engine still gets topics.
        self._deadline = deadline = plan.new_deadline()
        plan = replace(plan, options=plan.options.model_copy(update={"query": searches.query}))
        # Clustering has only the time that the searches have left.
        self._plan = replace(plan, clock=lambda: replace(deadline, started=time.monotonic()))
        ours = filtered({"ext": {EXTENSION: await find_topics(searches, self)}}, self._page.params.get("filter_path"))
        response = self._response
        return {**response, "ext": {**response.get("ext", {}), **ours["ext"]}} if ours else response

    async def fetch(self, search: Search) -> Json:
        if search is self._page:
            return self._response
        try:
            return await self._send(search, self._deadline.share(1 if "aggs" in search.body else WINDOW_TIME_SHARE))
        except OutOfTime:
            raise EngineError("the engine did not answer within timeout_ms") from None
        except Exception as error:  # The clients' errors have no base class in common.
            raise EngineError(reason_of(getattr(error, "info", None)) or str(error)) from error

    async def cluster(self, reply: Json) -> Json:
        result: Json = await self._call(topics_in, reply, self._plan)
        self.window_hits = top_hits(reply, self._plan.options.window)
        return result

    async def remembering(self, reply: Json, topic_set: TopicSet) -> TopicSet:
        longer: TopicSet = await self._call(with_hits_of, reply, topic_set, self._plan)
        return longer

    def read(self, reply: Json) -> Json:
        return reply

    def show(self, reply: Json, positions: Sequence[int]) -> None:
        hits = picked(reply.get("hits", {}).get("hits", []), positions)
        self._response = (
            {**self._response, "hits": {**self._response["hits"], "hits": hits}} if hits else self._response
        )

    async def _send(self, search: Search, deadline: Deadline, endpoint: str = "_search") -> Json:
        def post() -> Any:
            body = search.body if endpoint == "_search" else None
            return send(self._client, "POST", index_path(self._index, endpoint), params=search.params, body=body)

        reply: Json = await (_within(deadline, post) if is_async(self._client) else self._call(deadline.run, post))
        return reply


def _split_arguments(body: Mapping[str, Any] | None, keywords: Mapping[str, Any]) -> tuple[Search, Json]:
    """The user's own search, and our options. Keywords override `ext.topiclabel`."""
    if not isinstance(body, Mapping | None):
        raise OptionError(f"'body' must be a dict, not {type(body).__name__}.")
    rest, in_body = take_options(body or {})
    if not isinstance(in_body, Mapping | None):
        raise OptionError(f"'ext.{EXTENSION}' must be an object of options.")
    params, options = {}, dict(in_body or {})
    for name, value in keywords.items():
        is_dsl = any(isinstance(part, Mapping) for part in as_list(value))
        if name in _BODY_VALUES or (is_dsl and name == "source"):
            rest |= {} if value is None else {_engines_name(name): value}
        elif is_dsl and (name in _BODY_KEYS or name in _URL_PARAMETERS):
            raise OptionError(f"Query DSL belongs in the body: body={{{name!r}: ...}}.")
        elif name not in _URL_PARAMETERS:
            options[name] = value
        elif value is not None:
            params[_engines_name(name)] = parameter_text(value)
    return Search(params, rest), options


def _engines_name(keyword: str) -> str:
    return f"_{keyword}" if keyword.startswith("source") else keyword.removesuffix("_")


async def _within(deadline: Deadline, post: Callable[[], Awaitable[Any]]) -> Any:
    import asyncio

    if deadline.seconds_left is None:
        return await post()
    deadline.check()
    try:
        return await asyncio.wait_for(post(), deadline.seconds_left)
    except TimeoutError:
        raise OutOfTime from None


def is_async(client: Any) -> bool:
    return inspect.iscoroutinefunction(sender_of(client).perform_request)


async def in_place(function: Callable[..., Any], *args: Any) -> Any:
    return function(*args)


def finish(coroutine: Coroutine[Any, Any, Json]) -> Json:
    """Run a coroutine that never suspends. It needs no event loop, so it also works inside one."""
    try:
        coroutine.send(None)
    except StopIteration as done:
        result: Json = done.value
        return result
    raise AssertionError("a synchronous search suspended")
