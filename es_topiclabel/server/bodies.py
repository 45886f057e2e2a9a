"""Request bodies, read within the limits of size, time and memory."""

import asyncio
import gzip
import io
import time
import zlib
from collections.abc import AsyncIterator

from starlette.requests import Request

from es_topiclabel.base.errors import InputError
from es_topiclabel.server.refusals import RefusalError, too_large

_LEAST_BYTES_A_SECOND = 16 * 1024
# Of the largest size, this many uploads may be under way. Small ones are never turned away.
_UPLOADS_AT_ONCE = 3
_SMALL_BYTES = 256 * 1024


async def paced(request: Request) -> AsyncIterator[bytes]:
    """The body's parts. Waiting for one uses up `body_timeout_ms`, and its bytes earn that time back."""
    left = most = request.app.state.settings.body_timeout_ms / 1000
    chunks = request.stream()
    while True:
        started = time.monotonic()
        try:
            async with asyncio.timeout(left):
                chunk = await anext(chunks, b"")
        except TimeoutError:
            raise RefusalError("The request's body came too slowly.", 408, "timeout_exception") from None
        if not chunk:
            return
        left = min(left - (time.monotonic() - started) + len(chunk) / _LEAST_BYTES_A_SECOND, most)
        yield chunk


async def read_body(request: Request) -> bytes:
    """The whole body, inflated."""
    state, limit = request.app.state, request.app.state.settings.max_body_bytes
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large("The request", limit)
    with io.BytesIO() as buffer:
        try:
            async for chunk in paced(request):
                state.bytes_arriving += buffer.write(chunk)
                if buffer.tell() > limit:
                    raise too_large("The request", limit)
                if buffer.tell() > _SMALL_BYTES and state.bytes_arriving > _UPLOADS_AT_ONCE * limit:
                    raise RefusalError("Too many large uploads are under way.", 429, "rejected_execution_exception")
        finally:
            state.bytes_arriving -= buffer.tell()
        body = buffer.getvalue()
    encoding = request.headers.get("content-encoding", "").lower()
    if body and encoding in ("gzip", "x-gzip", "deflate"):
        body = await asyncio.to_thread(_inflate, body, encoding, limit + 1)
    if len(body) > limit:
        raise too_large("The request", limit)
    return body


def _inflate(data: bytes, encoding: str, size: int) -> bytes:
    try:
        if encoding == "deflate":
            return zlib.decompressobj().decompress(data, size)
        return gzip.GzipFile(fileobj=io.BytesIO(data)).read(size)
    except (OSError, EOFError, zlib.error):
        raise InputError(f"The request body is not valid {encoding}.") from None
