"""Request bodies, read within the limit."""

import asyncio
import gzip
import io
import zlib
from collections.abc import AsyncIterable

from starlette.requests import Request

from es_topiclabel.base.errors import InputError
from es_topiclabel.server.parsing import THREAD_FROM_BYTES
from es_topiclabel.server.refusals import too_large


async def read_body(request: Request) -> bytes:
    """The whole body, inflated."""
    limit = request.app.state.settings.max_body_bytes
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large("The request", limit)
    body = await read_within(request.stream(), limit, "The request")
    encoding = request.headers.get("content-encoding", "").lower()
    if body and encoding in ("gzip", "x-gzip", "deflate"):
        body = await asyncio.to_thread(_inflate, body, encoding, limit + 1)
    if len(body) > limit:
        raise too_large("The request", limit)
    return body


async def read_within(chunks: AsyncIterable[bytes], limit: float, what: str) -> bytes:
    parts, size = [], 0
    async for chunk in chunks:
        parts.append(chunk)
        size += len(chunk)
        if size > limit:
            raise too_large(what, limit)
    return await asyncio.to_thread(b"".join, parts) if size >= THREAD_FROM_BYTES else b"".join(parts)


def _inflate(data: bytes, encoding: str, size: int) -> bytes:
    try:
        if encoding == "deflate":
            return zlib.decompressobj().decompress(data, size)
        return gzip.GzipFile(fileobj=io.BytesIO(data)).read(size)
    except (OSError, EOFError, zlib.error):
        raise InputError(f"The request body is not valid {encoding}.") from None
