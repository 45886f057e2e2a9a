"""Every request that no route of ours takes: passed on as it is, unless it is a search that asks for topics."""

import asyncio
import re
from collections.abc import AsyncIterator, Mapping
from urllib.parse import unquote

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from es_topiclabel.base.errors import InputError, OptionError
from es_topiclabel.server.asking import is_plain, taken_apart
from es_topiclabel.server.bodies import paced, read_body
from es_topiclabel.server.budget import Budget
from es_topiclabel.server.multi_search import multi_search
from es_topiclabel.server.operator_sets import shown_reply
from es_topiclabel.server.replies import in_spite_of, reply, untouched
from es_topiclabel.server.topic_search import TopicSearch, discard
from es_topiclabel.server.upstream import Reply, Upstream, raw_path, raw_query

# Elasticsearch 7 allows a type after the index. Other names that start with "_" are APIs: `/index/_doc/_search`.
_SEARCH = re.compile(r"(?:/(?P<index>_all|[^_/][^/]*)(?:/[^_/][^/]*)?)?/(?P<endpoint>_m?search)/?")
_STREAM_FROM_BYTES = 64 * 1024


async def proxy(scope: Scope, receive: Receive, send: Send) -> None:
    if scope["type"] != "http":
        return await send({"type": "websocket.close"})
    request = Request(scope, receive)
    upstream: Upstream = request.app.state.upstream
    scope["topiclabel.route"] = "pass_through"
    search = _SEARCH.fullmatch(raw_path(request)) if request.method in ("GET", "POST") else None
    if not search or "json" not in request.headers.get("content-type", "").lower():
        return await upstream.relay(request, await _body_as_sent(request), send, as_sent=True)
    body = await read_body(request)
    handle = _search if search["endpoint"] == "_search" else multi_search
    outcome = body if is_plain(body) else await handle(request, body, unquote(search["index"] or ""))
    if isinstance(outcome, Response):
        return await outcome(scope, receive, send)
    return await upstream.relay(request, outcome, send, as_sent=False)


async def _body_as_sent(request: Request) -> bytes | AsyncIterator[bytes]:
    small = int(request.headers.get("content-length", 0)) < _STREAM_FROM_BYTES
    is_whole = small and "transfer-encoding" not in request.headers
    return b"".join([chunk async for chunk in paced(request)]) if is_whole else paced(request)


async def _search(request: Request, data: bytes, index: str) -> Response | bytes:
    """The response, or the body that is to be passed on."""
    if not (asking := await run_in_threadpool(taken_apart, data)) or asking.is_off:
        return asking.search if asking else data
    try:
        search = await TopicSearch.admitted(request, asking, dict(request.query_params), index)
    except InputError:
        return asking.search  # The engine says better what is wrong with it.
    request.scope["topiclabel.route"] = "search"
    upstream: Upstream = request.app.state.upstream
    path, page = raw_path(request), asyncio.get_running_loop().create_future()

    async def post(params: Mapping[str, str], body: bytes) -> Reply:
        return await upstream.post(request, path, params, body, request.app.state.settings.max_body_bytes)

    body = await search.page()
    # The window is fetched and clustered while the engine works on the page.
    topics = asyncio.create_task(search.topics(page, post, Budget(search.timeout_ms, page)))
    try:
        answer = await upstream.post(request, path, raw_query(request), body)
        if search.is_private_click:
            answer = await run_in_threadpool(shown_reply, answer)
        if not answer.has_hits:
            return await untouched(request, answer)
        page.set_result(answer.body)
        try:
            text = await run_in_threadpool(search.completed, answer.body, await topics)
        except OptionError:
            raise
        except Exception as error:
            return await in_spite_of(error, request, answer)
    finally:
        discard(topics)  # The page's own error comes first.
    return await reply(request, text, answer.status, answer.headers)
