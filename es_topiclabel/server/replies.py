"""Replies that the server makes or edits."""

import asyncio
import gzip
import json
import logging
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from es_topiclabel.base.errors import InputError, OptionError
from es_topiclabel.search.filter_path import filtered
from es_topiclabel.server.parsing import THREAD_FROM_BYTES, encode, parse_search
from es_topiclabel.server.upstream import Headers, Reply, accepts_gzip

log = logging.getLogger("es_topiclabel.server")

# Elastic's clients reject a reply without the product header.
_OWN_HEADERS = [(b"content-type", b"application/json; charset=UTF-8"), (b"x-elastic-product", b"Elasticsearch")]
_GZIP_FROM_BYTES = 1024
_MAX_FILTER_PATH = 16_384


def take_filter_path(params: dict[str, str]) -> str | None:
    """The `filter_path` of a request whose reply we filter in the engine's place."""
    if len(params.get("filter_path", "")) > _MAX_FILTER_PATH:
        raise InputError(f"'filter_path' exceeds the limit of {_MAX_FILTER_PATH:,} characters.")
    return params.pop("filter_path", None)


def reshaped(body: bytes, filter_path: str | None, pretty: bool) -> bytes:
    """A reply as `filter_path` and `pretty` want it, or else as it is. It belongs off the loop."""
    with suppress(InputError, OptionError):
        return encode(filtered(parse_search(body), filter_path), pretty)
    return body


def wants_pretty(request: Request) -> bool:
    return request.query_params.get("pretty", "false") != "false"


async def json_reply(request: Request, value: Any, status: int = 200) -> Response:
    return await reply(request, encode(value, wants_pretty(request)), status)


async def reply(request: Request, body: bytes, status: int = 200, headers: Headers = _OWN_HEADERS) -> Response:
    """A response with `body`, compressed if the caller wishes."""
    if len(body) >= _GZIP_FROM_BYTES and accepts_gzip(request):
        large = len(body) >= THREAD_FROM_BYTES
        body = await asyncio.to_thread(gzip.compress, body, 1) if large else gzip.compress(body, 1)
        headers = [*headers, (b"content-encoding", b"gzip")]
    response = Response(body, status)
    response.raw_headers += headers
    return response


async def untouched(request: Request, answer: Reply) -> Response:
    """An engine's reply that has no place for topics: an error, or another format."""
    response = await reply(request, answer.body, answer.status, answer.headers)
    return with_warnings(response, ["Topics are added to JSON replies only."] if answer.status == 200 else [])


async def in_spite_of(error: Exception, request: Request, answer: Reply) -> Response:
    """An engine's reply to which its topics could not be added."""
    log.error("Topics could not be added to a reply", exc_info=error)
    response = await reply(request, answer.body, answer.status, answer.headers)
    return with_warnings(response, ["Topics could not be added to this reply; see the server's log."])


def with_warnings(response: Response, warnings: Iterable[str]) -> Response:
    """Add `Warning` headers, for a body that has no place for warnings."""
    for warning in list(warnings)[:10]:
        response.headers.append("warning", f"299 es-topiclabel {json.dumps(warning[:300])}")
    return response
