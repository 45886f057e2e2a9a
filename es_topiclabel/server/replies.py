"""Replies that the server makes or edits."""

import asyncio
import gzip
import json
from collections.abc import Iterable
from typing import Any

import orjson
from starlette.requests import Request
from starlette.responses import Response

from es_topiclabel.server.upstream import Headers, Reply, accepts_gzip

# Elastic's clients reject a reply without the product header.
_OWN_HEADERS = [(b"content-type", b"application/json; charset=UTF-8"), (b"x-elastic-product", b"Elasticsearch")]
_GZIP_FROM_BYTES = 1024
_THREAD_FROM_BYTES = 256 * 1024


def json_text(value: Any, pretty: bool = False) -> str:
    try:
        return orjson.dumps(value, option=orjson.OPT_INDENT_2 if pretty else 0).decode()
    except TypeError:  # Half a surrogate pair or a huge integer, both of which engines allow.
        return json.dumps(value, indent=2 if pretty else None)


def wants_pretty(request: Request) -> bool:
    return request.query_params.get("pretty", "false") != "false"


async def json_reply(request: Request, value: Any, status: int = 200) -> Response:
    return await reply(request, json_text(value, wants_pretty(request)).encode(), status)


async def reply(request: Request, body: bytes, status: int = 200, headers: Headers = _OWN_HEADERS) -> Response:
    """A response with `body`, compressed if the caller wishes."""
    if len(body) >= _GZIP_FROM_BYTES and accepts_gzip(request):
        large = len(body) >= _THREAD_FROM_BYTES
        body = await asyncio.to_thread(gzip.compress, body, 1) if large else gzip.compress(body, 1)
        headers = [*headers, (b"content-encoding", b"gzip")]
    response = Response(body, status)
    response.raw_headers += headers
    return response


async def untouched(request: Request, answer: Reply) -> Response:
    """An engine's reply that has no place for topics: an error, or another format."""
    response = await reply(request, answer.body, answer.status, answer.headers)
    return with_warnings(response, ["Topics are added to JSON replies only."] if answer.status == 200 else [])


def with_warnings(response: Response, warnings: Iterable[str]) -> Response:
    """Add `Warning` headers, for a body that has no place for warnings."""
    for warning in list(warnings)[:10]:
        response.headers.append("warning", f"299 es-topiclabel {json.dumps(warning[:300])}")
    return response
