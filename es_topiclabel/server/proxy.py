"""Every request that no route of ours takes: passed on as it is, unless it is a search that asks for topics."""

import asyncio
import re
from collections.abc import AsyncIterator
from urllib.parse import unquote

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from es_topiclabel.search.filter_path import filtered
from es_topiclabel.search.plan import EXTENSION, Search
from es_topiclabel.server.bodies import read_body
from es_topiclabel.server.multi_search import multi_search
from es_topiclabel.server.replies import json_text, reply, untouched, wants_pretty
from es_topiclabel.server.splicing import with_topics
from es_topiclabel.server.topic_search import TopicSearch, asking_for_topics, encode
from es_topiclabel.server.upstream import Reply, Upstream, raw_path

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
    if response := await handle(request, body, unquote(search["index"] or "")):
        return await response(scope, receive, send)
    return await upstream.relay(request, body, send, as_sent=False)


async def _body_as_sent(request: Request) -> bytes | AsyncIterator[bytes]:
    small = int(request.headers.get("content-length", 0)) < _STREAM_FROM_BYTES
    return await request.body() if small and "transfer-encoding" not in request.headers else request.stream()


async def _search(request: Request, data: bytes, index: str) -> Response | None:
    if not (asked := asking_for_topics(data)):
        return None
    request.scope["topiclabel.route"] = "search"
    body, requested = asked
    page = Search(dict(request.query_params), body)
    upstream: Upstream = request.app.state.upstream
    path, limit = raw_path(request), request.app.state.settings.max_body_bytes
    if requested is None or requested is False:
        plain = await upstream.post(request, path, page.params, encode(body))
        return await reply(request, plain.body, plain.status, plain.headers)

    search = TopicSearch(request, page, requested, index)
    page_body: asyncio.Future[bytes] = asyncio.get_running_loop().create_future()

    async def post(other: Search) -> Reply:
        return await upstream.post(request, path, other.params, encode(other.body), limit)

    # The window is fetched and clustered while the engine works on the page.
    topics = asyncio.create_task(search.topics(page_body, post))
    try:
        await asyncio.sleep(0)  # The window goes first: it has the longer way.
        answer = await upstream.post(request, path, page.params, encode(body))
        if not answer.has_hits:
            return await untouched(request, answer)
        page_body.set_result(answer.body)
        ours = filtered({"ext": {EXTENSION: await topics}}, page.params.get("filter_path"))
    finally:
        if not topics.cancel() and not topics.cancelled():
            topics.exception()  # The page's own error comes first.
    text = answer.body
    if ours:
        result = json_text(ours["ext"][EXTENSION], wants_pretty(request))
        text = with_topics(text.decode(errors="surrogateescape"), result).encode(errors="surrogateescape")
    return await reply(request, text, answer.status, answer.headers)
