"""A search for topics through the user's own client, sync or async."""

import inspect
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from dataclasses import replace
from typing import Any

from es_topiclabel.errors import EngineError, OptionError
from es_topiclabel.json_types import Json
from es_topiclabel.pipeline.plan import Plan
from es_topiclabel.search.connection import Index, index_path, parameter_text, reason_of, send, sender_of
from es_topiclabel.search.filter_path import filtered
from es_topiclabel.search.flow import find_topics, topics_in
from es_topiclabel.search.plan import EXTENSION, Search, SearchPlan, take_options

Call = Callable[..., Awaitable[Any]]
"""Runs a blocking function with its arguments: in place, or in a thread."""

# The URL parameters of `_search` on either engine, as the stock clients name them.
_URL_PARAMETERS = """
    _source _source_excludes _source_includes allow_no_indices allow_partial_search_results analyze_wildcard analyzer
    batched_reduce_size cancel_after_time_interval ccs_minimize_roundtrips default_operator df docvalue_fields
    expand_wildcards explain filter_path from_ human ignore_throttled ignore_unavailable include_named_queries_score
    lenient max_concurrent_shard_requests phase_took pre_filter_shard_size preference q request_cache
    rest_total_hits_as_int routing scroll search_pipeline search_type seq_no_primary_term size sort stats stored_fields
    suggest_field suggest_mode suggest_size suggest_text terminate_after timeout track_scores track_total_hits
    typed_keys version
"""
URL_PARAMETERS = frozenset(_URL_PARAMETERS.split())
# Elastic's client takes these parts of the body as keywords, so its users will try them here.
_BODY_KEYS = {"aggs", "aggregations", "collapse", "highlight", "knn", "pit", "post_filter", "query", "retriever"}


class ClientSearch:
    """One call of `search` or `asearch`. It is the flow's backend."""

    def __init__(self, client: Any, index: Index, call: Call) -> None:
        self._client = client
        self._path = index_path(index, "_search")
        self._call = call

    async def run(
        self, body: Mapping[str, Any] | None, keywords: Mapping[str, Any], make_plan: Callable[[Json], Plan]
    ) -> Json:
        self._page, options = _split(body, keywords)
        plan = await self._call(make_plan, options)
        searches = SearchPlan(self._page, plan.options, plan.needed_fields)
        self._plan = replace(plan, options=plan.options.model_copy(update={"query": searches.query}))
        self._response = response = await self._send(self._page)
        ours = filtered({"ext": {EXTENSION: await find_topics(searches, self)}}, self._page.params.get("filter_path"))
        return {**response, "ext": {**response.get("ext", {}), **ours["ext"]}} if ours else response

    async def fetch(self, search: Search) -> Json:
        try:
            return self._response if search is self._page else await self._send(search)
        except Exception as error:  # The clients' errors have no base class in common.
            raise EngineError(reason_of(getattr(error, "info", None)) or str(error)) from error

    async def cluster(self, reply: Json) -> Json:
        result: Json = await self._call(topics_in, reply, self._plan)
        return result

    def read(self, reply: Json) -> Json:
        return reply

    async def _send(self, search: Search) -> Json:
        def post() -> Any:
            return send(self._client, "POST", self._path, params=search.params, body=search.body)

        reply: Json = await (post() if is_async(self._client) else self._call(post))
        return reply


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


def _split(body: Mapping[str, Any] | None, keywords: Mapping[str, Any]) -> tuple[Search, Json]:
    """The user's own search, and our options. Keywords override `ext.topiclabel`."""
    if not isinstance(body, Mapping | None):
        raise OptionError(f"'body' must be a dict, not {type(body).__name__}.")
    rest, in_body = take_options(body or {})
    if not isinstance(in_body, Mapping | None):
        raise OptionError(f"'ext.{EXTENSION}' must be an object of options.")
    for name, value in keywords.items():
        is_dsl = any(isinstance(part, Mapping) for part in (value if isinstance(value, list) else [value]))
        if is_dsl and (name in _BODY_KEYS or name in URL_PARAMETERS):
            raise OptionError(f"Query DSL belongs in the body: body={{{name!r}: ...}}.")
    params = {
        name.removesuffix("_"): parameter_text(value)
        for name, value in keywords.items()
        if name in URL_PARAMETERS and value is not None
    }
    options = {name: value for name, value in keywords.items() if name not in URL_PARAMETERS}
    return Search(params, rest), {**(in_body or {}), **options}
