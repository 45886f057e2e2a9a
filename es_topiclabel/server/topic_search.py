"""One proxied search that asks for topics."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from starlette.requests import Request

from es_topiclabel import EngineError, OptionError, Result, TopicLabelError
from es_topiclabel.base.json_types import Json
from es_topiclabel.pipeline.report import unassigned
from es_topiclabel.search.connection import reason_of
from es_topiclabel.search.flow import find_topics, top_hits
from es_topiclabel.search.notes import mark_partial
from es_topiclabel.search.plan import Search, SearchPlan
from es_topiclabel.server import jobs, splicing
from es_topiclabel.server.asking import Asking
from es_topiclabel.server.budget import Budget
from es_topiclabel.server.cache import key_of
from es_topiclabel.server.off_loop import on_loop, steps_off_loop
from es_topiclabel.server.parsing import SEARCH_ROOM, encode, parse_search
from es_topiclabel.server.upstream import Reply
from es_topiclabel.sources.records import as_records

T = TypeVar("T")
log = logging.getLogger("es_topiclabel.server")

Post = Callable[[Mapping[str, str], bytes], Awaitable[Reply]]
"""Sends a search of ours, as its URL parameters and its body."""

# If the window does not come, the rest of the time is for clustering the page's own hits.
_SHARE_FOR_THE_WINDOW = 0.8


class TopicSearch:
    """The flow's backend in the proxy. Making one checks the options, and belongs off the loop like the flow itself."""

    def __init__(
        self, request: Request, asking: Asking, params: Mapping[str, str], index: str, room: int = SEARCH_ROOM
    ) -> None:
        self._request, self._state = request, request.app.state
        body = parse_search(asking.search, room)
        self._options, parsed = self._state.policy.admit_and_parse(asking.requested(), index)
        self._plan = SearchPlan(Search(params, body), parsed)
        self.page = asking.search
        """The user's own search, to be sent as it is."""
        for key, value in self._plan.filtered_page.body.items():
            if value is not body.get(key):
                self.page = splicing.with_member(self.page, key, encode(value))

    async def topics(self, page: asyncio.Future[bytes], post: Post, budget: Budget) -> Json:
        """The result. `page` is the reply to the user's own search, which may still be under way."""
        self._page_reply, self._post, self._budget = page, post, budget
        self._early_count: asyncio.Future[Reply] | None = None
        try:
            return await steps_off_loop(self._find_topics())
        finally:
            if self._early_count:
                discard(self._early_count)

    @property
    def timeout_ms(self) -> int:
        return int(self._options["timeout_ms"])

    async def fetch(self, search: Search) -> bytes:
        if search is self._plan.page:
            return await on_loop(asyncio.shield, self._page_reply)
        try:
            if self._early_count and search is self._plan.early_count:
                reply = await on_loop(self._budget.within, self._early_count)
            else:
                reply = await on_loop(self._send, search, encode(search.body))
        except TimeoutError:
            raise EngineError("the engine did not answer within timeout_ms") from None
        except TopicLabelError as error:
            raise EngineError(str(error)) from None
        # An item of a multi-search fails inside a reply that succeeds.
        if reply.has_hits and b'{"error"' not in reply.body[:64]:
            return reply.body
        reason = ""
        with suppress(EngineError):
            reason = reason_of(self.read(reply.body))
        raise EngineError(reason or f"the engine answered {reply.status}")

    async def cluster(self, reply: bytes) -> Json:
        options, cache = self._options | {"query": self._plan.query}, self._state.cache
        key = cache.is_on and key_of(reply, options, self._plan.options.is_facet)
        if key and (known := cache.get(key)):
            return dict(known)
        try:
            result, is_repeatable = await on_loop(self._in_worker, jobs.cluster_window, reply, options)
        except (OptionError, EngineError):
            raise
        except TopicLabelError as error:
            return without_topics(self._request, error, reply, self._plan.options.window)
        if result["partial"] and not result["clusters"]:
            self._state.metrics.failures.labels("partial").inc()
        if key and is_repeatable:
            cache.put(key, result)
        return result

    def read(self, reply: bytes) -> Json:
        # Between two calls of the hook, other threads get their turn.
        return jobs.read_search_reply(reply, object_hook=lambda value: value)

    async def _find_topics(self) -> Json:
        warnings = []
        if self._state.policy.may_need_fields(self._plan.options):
            try:
                needed = await on_loop(self._in_worker, jobs.needed_fields, self._options)
                self._plan = replace(self._plan, needed_fields=needed)
            except OptionError:
                raise
            except TopicLabelError as error:
                warnings.append(f"The hits may lack fields that a method reads. {error}")
        with suppress(Exception):  # The flow meets the same fault, and makes a warning of it.
            if early := self._plan.early_count:
                await on_loop(self._start_counting, early.params, encode(early.body))
        result = await find_topics(self._plan, self)
        mark_partial(result, warnings, "incomplete_hits")
        return result

    async def _start_counting(self, params: Mapping[str, str], body: bytes) -> None:
        self._early_count = asyncio.ensure_future(self._post(params, body))

    async def _send(self, search: Search, body: bytes) -> Reply:
        share = 1 if "aggs" in search.body else _SHARE_FOR_THE_WINDOW
        return await self._budget.within(self._post(search.params, body), share)

    async def _in_worker(self, job: Callable[..., T], *args: Any) -> T:
        result: T = await self._state.workers.run(self._request, self._budget, job, *args)
        return result


def without_topics(request: Request, error: TopicLabelError, reply: bytes, window: int) -> Json:
    """The result for a window that no worker clustered: every hit is unassigned. It belongs off the loop."""
    kind = getattr(error, "kind", "worker_exception")
    request.app.state.metrics.failures.labels(kind).inc()
    log.warning("A search got no topics", extra={"reason": str(error)})
    hits = []
    with suppress(EngineError):
        hits = top_hits(jobs.read_search_reply(reply, object_hook=_without_source), window)
    members = unassigned(as_records(hits), ())
    code = "timeout" if kind == "timeout_exception" else "clustering_failed"
    return Result(unassigned=members, partial=True, warnings=(str(error),), warning_codes=(code,)).to_dict()


def discard(work: asyncio.Future[Any]) -> None:
    """End work whose outcome, even an error, no longer matters."""
    if not work.cancel() and not work.cancelled():
        work.exception()


def _without_source(value: Json) -> Json:
    return value | {"_source": {}} if "_source" in value else value
