"""One proxied search that asks for topics."""

import json
import logging
from collections.abc import Awaitable, Callable

from starlette.requests import Request

from es_topiclabel import EngineError, InputError, OptionError, Options, Result, TopicLabelError
from es_topiclabel.json_types import Json
from es_topiclabel.pipeline.report import unassigned
from es_topiclabel.search.connection import reason_of
from es_topiclabel.search.flow import find_topics, top_hits
from es_topiclabel.search.plan import EXTENSION, Search, SearchPlan, take_options
from es_topiclabel.server import jobs
from es_topiclabel.server.bodies import parse_object
from es_topiclabel.server.policy import deadline_of
from es_topiclabel.server.upstream import Reply
from es_topiclabel.sources.records import as_records

log = logging.getLogger("es_topiclabel.server")

Post = Callable[[Search], Awaitable[Reply]]


def asking_for_topics(data: bytes) -> tuple[Json, object] | None:
    """A search body without `ext.topiclabel`, and that value; `None` for a body that the engine must judge as it is."""
    if EXTENSION.encode() not in data:
        return None
    try:
        body = parse_object(data)
    except InputError:
        return None
    rest, requested = take_options(body)
    return None if rest.get("ext") is body.get("ext") else (rest, requested)


class TopicSearch:
    """The flow's backend in the proxy. Making one checks the options."""

    def __init__(self, request: Request, page: Search, requested: object, index: str) -> None:
        self._request = request
        options = request.app.state.policy.admit(requested, index)
        self._plan = SearchPlan(page, Options.parse(options))
        self._options = options | {"query": self._plan.query}

    async def topics(self, page: Awaitable[bytes], post: Post) -> Json:
        """The result. `page` is the reply to the user's own search, which may still be under way."""
        self._page, self._post = page, post
        return await find_topics(self._plan, self)

    async def fetch(self, search: Search) -> bytes:
        if search is self._plan.page:
            return await self._page
        try:
            reply = await self._post(search)
        except TopicLabelError as error:
            raise EngineError(str(error)) from None
        # An item of a multi-search fails inside a reply that succeeds.
        if reply.has_hits and b'{"error"' not in reply.body[:64]:
            return reply.body
        try:
            reason = reason_of(self.read(reply.body))
        except (ValueError, TypeError):
            reason = ""
        raise EngineError(reason or f"the engine answered {reply.status}")

    async def cluster(self, reply: bytes) -> Json:
        state = self._request.app.state
        deadline = deadline_of(self._options)
        try:
            result: Json = await state.workers.run(
                jobs.cluster_window, reply, self._options, deadline, deadline=deadline
            )
        except OptionError:
            raise
        except TopicLabelError as error:
            return without_topics(self._request, error, reply, self._plan.options.window)
        if result["partial"] and not result["clusters"]:
            state.metrics.failures.labels("partial").inc()
        return result

    def read(self, reply: bytes) -> Json:
        return jobs.read_search_reply(reply)


def without_topics(request: Request, error: TopicLabelError, reply: bytes, window: int) -> Json:
    """The result for a window that no worker clustered: every hit is unassigned."""
    request.app.state.metrics.failures.labels(getattr(error, "kind", "worker_exception")).inc()
    log.warning("A search got no topics", extra={"reason": str(error)})
    hits = as_records(top_hits(jobs.read_search_reply(reply), window))
    return Result(
        unassigned=unassigned(hits, ()), partial=True, warnings=(str(error),), warning_codes=("clustering_failed",)
    ).to_dict()


def encode(body: object) -> bytes:
    return json.dumps(body, separators=(",", ":")).encode()
