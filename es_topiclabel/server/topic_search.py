"""The proxy's part in a search that asks for topics: calls to the engine, and the cache. A worker does the rest."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from contextlib import nullcontext, suppress
from typing import Any, Self

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from es_topiclabel import EngineError, OptionError, Result, TopicLabelError
from es_topiclabel.base.json_types import Json
from es_topiclabel.pipeline.report import unassigned
from es_topiclabel.search.connection import index_path
from es_topiclabel.search.flow import top_hits
from es_topiclabel.search.plan import Search, SearchPlan
from es_topiclabel.search.tag_record import TAG_LOOKUP
from es_topiclabel.server import jobs, search_job, splicing
from es_topiclabel.server.asking import Asking
from es_topiclabel.server.budget import Budget
from es_topiclabel.server.parsing import encode, parse_search
from es_topiclabel.server.upstream import Reply
from es_topiclabel.sources.records import as_records

log = logging.getLogger("es_topiclabel.server")

Post = Callable[[Mapping[str, str], bytes], Awaitable[Reply]]
"""Sends a search of ours, as its URL parameters and its body."""

# If the window does not come, the rest of the time is for clustering the page's own hits.
_SHARE_FOR_THE_WINDOW = 0.8
_MAX_PARSED_BYTES = 400_000
_SHORT_OPTIONS = 100_000


class TopicSearch:
    @classmethod
    async def admitted(cls, request: Request, asking: Asking, params: Mapping[str, str], index: str) -> Self:
        """Long options are checked one at a time, since every busy thread slows all other requests."""
        async with request.app.state.long_options if len(asking.options) > _SHORT_OPTIONS else nullcontext():
            return await run_in_threadpool(cls, request, asking, params, index)

    def __init__(self, request: Request, asking: Asking, params: Mapping[str, str], index: str) -> None:
        self._request, self._state, self._index = request, request.app.state, index
        options, self._parsed = self._state.policy.admit_and_parse(asking.requested(), index)
        self._asked = search_job.Asked(params, asking.search, options, {})
        self._short_body()
        self.timeout_ms = int(options["timeout_ms"])
        self.is_private_click = self._asked.has_operators_set and bool(self._parsed.selected)
        self._window: bytes | None = None
        self._hits: bytes | None = None
        self._early_count: asyncio.Future[Reply] | None = None

    async def page(self) -> bytes:
        """The user's own search, with the filter of a click. Without that it would be wrong, so it waits its turn."""
        if self._parsed.topic_set and self._parsed.is_facet:
            await self._look_for_tags()
        if not self._parsed.selected:
            return self._asked.body
        budget, job = Budget(self._state.settings.max_timeout_ms), (search_job.filtered_page, self._asked)
        page: bytes = await self._state.workers.run(self._request, budget, *job, is_vital=True)
        return page

    async def topics(self, page: asyncio.Future[bytes], post: Post, budget: Budget) -> bytes | None:
        """The result, unless `filter_path` drops it. `page` is the reply to the user's search, and may be under way."""
        self._page, self._post, self._budget = page, post, budget
        try:
            job = (search_job.topics, self._asked)
            result: bytes | None = await self._state.workers.run(self._request, budget, *job, server=self)
        except OptionError:
            raise
        except TopicLabelError as error:
            window = self._window or await self._plain_window()
            bare = await run_in_threadpool(without_topics, self._request, error, window, self._parsed.window)
            return search_job.shown(bare, self._asked.params)
        finally:
            if self._early_count:
                discard(self._early_count)
        return result

    def completed(self, page: bytes, topics: bytes | None) -> bytes:
        """The engine's reply with all that we add or change. It belongs off the loop."""
        if self._hits and (outer := splicing.value_of(page, "hits")):
            page = splicing.with_member(page, "hits", splicing.with_member(outer, "hits", self._hits))
        return splicing.with_topics(page, topics)

    # What the worker may ask for.

    async def replace_hits(self, hits: bytes) -> None:
        self._hits = hits

    async def fetch_page(self) -> bytes:
        self._window = await asyncio.shield(self._page)
        return self._window

    async def fetch_window(self, params: Mapping[str, str], body: bytes) -> bytes:
        self._window = await self._hits_of(self._post(params, body), _SHARE_FOR_THE_WINDOW)
        return self._window

    async def start_counting(self, params: Mapping[str, str], body: bytes) -> None:
        self._early_count = asyncio.ensure_future(self._post(params, body))

    async def fetch_counts(self, *search: Any) -> bytes:
        """Without a search, those that were started."""
        return await self._hits_of(self._early_count if self._early_count and not search else self._post(*search), 1)

    async def recall(self, key: bytes) -> bytes | None:
        known: bytes | None = self._state.cache.get(key)
        (self._state.metrics.cache_hits if known else self._state.metrics.cache_misses).inc()
        return known

    async def remember(self, key: bytes, result: bytes) -> None:
        with suppress(ValueError):  # It is larger than the whole cache.
            self._state.cache[key] = result

    async def count_failure(self) -> None:
        self._state.metrics.failures.labels("partial").inc()

    async def _look_for_tags(self) -> None:
        """A caller need not be allowed to ask. Words then decide."""
        path = index_path(self._index, "_field_caps")
        with suppress(Exception):
            reply = await Budget(self.timeout_ms).within(
                self._state.upstream.post(self._request, path, TAG_LOOKUP, b"")
            )
            self._asked = self._asked._replace(field_caps=jobs.read_search_reply(reply.body))

    async def _hits_of(self, call: Awaitable[Reply], share: float) -> bytes:
        try:
            reply = await self._budget.within(call, share)
        except TimeoutError:
            raise EngineError("the engine did not answer within timeout_ms") from None
        except TopicLabelError as error:
            raise EngineError(str(error)) from None
        # An item of a multi-search fails inside a reply that succeeds.
        if reply.has_hits and b'{"error"' not in reply.body[:64]:
            return reply.body
        raise EngineError(await run_in_threadpool(search_job.reason_in, reply))

    async def _plain_window(self) -> bytes:
        """The hits that would have been clustered, or else the page's."""
        with suppress(Exception):
            body = await run_in_threadpool(self._short_body)
            plan = SearchPlan(Search(self._asked.params, body or {}), self._parsed.model_copy(update={"topics": None}))
            if body is not None and (window := plan.first_window) is not plan.page:
                return await self.fetch_window(window.params, encode(window.body))
        return await self.fetch_page()

    def _short_body(self) -> Json | None:
        return parse_search(self._asked.body) if len(self._asked.body) <= _MAX_PARSED_BYTES else None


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
