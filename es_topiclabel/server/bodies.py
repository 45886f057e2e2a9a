"""Request bodies, read within the limits."""

import asyncio
import gzip
import io
import json
import zlib
from collections.abc import AsyncIterable
from typing import Any

from starlette.requests import Request

from es_topiclabel.errors import InputError
from es_topiclabel.server.refusals import RefusalError

MAX_NESTING = 200


async def read_body(request: Request) -> bytes:
    """The whole body, inflated."""
    limit = request.app.state.settings.max_body_bytes
    if int(request.headers.get("content-length", 0)) > limit:
        raise _too_large("The request", limit)
    body = await read_within(request.stream(), limit, "The request")
    encoding = request.headers.get("content-encoding", "").lower()
    if body and encoding in ("gzip", "x-gzip", "deflate"):
        body = await asyncio.to_thread(_inflate, body, encoding, limit + 1)
    if len(body) > limit:
        raise _too_large("The request", limit)
    return body


async def read_within(chunks: AsyncIterable[bytes], limit: float, what: str) -> bytes:
    parts, size = [], 0
    async for chunk in chunks:
        parts.append(chunk)
        size += len(chunk)
        if size > limit:
            raise _too_large(what, limit)
    return b"".join(parts)


def parse_object(data: bytes) -> dict[str, Any]:
    """A JSON object. The standard parser keeps integers of any size exact, which sort values need."""
    too_deep = RefusalError(f"The request nests deeper than {MAX_NESTING} levels.", 400, "illegal_argument_exception")
    try:
        value = json.loads(data)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise InputError(f"The request body is not JSON: {error}.") from None
    if not isinstance(value, dict):
        raise InputError("The request body must be a JSON object.")
    level: list[Any] = [value]
    for _ in range(MAX_NESTING):
        members = (node.values() if isinstance(node, dict) else node for node in level)
        if not (level := [member for each in members for member in each if isinstance(member, dict | list)]):
            return value
    raise too_deep


def _inflate(data: bytes, encoding: str, size: int) -> bytes:
    try:
        if encoding == "deflate":
            return zlib.decompressobj().decompress(data, size)
        return gzip.GzipFile(fileobj=io.BytesIO(data)).read(size)
    except (OSError, EOFError, zlib.error):
        raise InputError(f"The request body is not valid {encoding}.") from None


def _too_large(what: str, limit: float) -> RefusalError:
    return RefusalError(
        f"{what} exceeds the limit of {round(limit / 2**20, 3):g} MB.", 413, "content_too_long_exception"
    )
