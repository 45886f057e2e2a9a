"""Calls to the engine, each in the name of the caller whose request caused it."""

import io
import logging
import math
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager
from typing import NamedTuple
from urllib.parse import quote, urlencode

import aiohttp
from starlette.requests import Request
from starlette.types import Send
from yarl import URL

from es_topiclabel.search.connection import tls_context
from es_topiclabel.server.parsing import THREAD_FROM_BYTES
from es_topiclabel.server.refusals import RefusalError, too_large
from es_topiclabel.server.settings import Settings

log = logging.getLogger("es_topiclabel.server")

Headers = list[tuple[bytes, bytes]]

_OF_ONE_HOP = frozenset(
    b"connection keep-alive proxy-authenticate proxy-authorization te trailer transfer-encoding upgrade".split()
)
_OF_THE_BODY = frozenset({b"content-length", b"content-encoding"})
_SET_BY_US = frozenset({b"host", b"expect", b"accept-encoding"})


class Reply(NamedTuple):
    """An engine's whole reply, not compressed."""

    status: int
    headers: Headers
    body: bytes

    @property
    def has_hits(self) -> bool:
        """Whether this is a successful reply in JSON."""
        return self.status == 200 and self.body[:64].lstrip().startswith(b"{")


def raw_path(request: Request) -> str:
    """The path as it was sent (index names may hold `%2F`), below the point where the app is mounted."""
    path: str = (request.scope.get("raw_path") or quote(request.scope["path"]).encode()).decode("latin-1")
    return "/" + path.removeprefix(quote(request.scope.get("root_path", ""))).removeprefix("/")


def raw_query(request: Request) -> str:
    query: str = request.scope["query_string"].decode("latin-1")
    return query


def accepts_gzip(request: Request) -> bool:
    offers = request.headers.get("accept-encoding", "").replace(" ", "").lower().split(",")
    return any(offer.startswith("gzip") and offer.rstrip(".0") != "gzip;q=" for offer in offers)


class Upstream:
    def __init__(self, settings: Settings) -> None:
        self._url = URL(settings.upstream) if settings.upstream else None
        self._tls = tls_context(settings.ca_certs, settings.verify_certs, settings.client_cert, settings.client_key)
        self._session: aiohttp.ClientSession | None = None

    async def close(self) -> None:
        if self._session:
            await self._session.close()
            self._session = None

    async def relay(self, request: Request, body: bytes | AsyncIterator[bytes], send: Send, *, as_sent: bool) -> None:
        """Stream the engine's reply to the caller. `as_sent` says that the body has not been inflated."""
        headers = _request_headers(request, frozenset() if as_sent else _OF_THE_BODY)
        # OpenSearch 2.19.0 hangs on an offer of zstd.
        headers.append(("accept-encoding", "gzip" if accepts_gzip(request) else "identity"))
        async with self._call(request.method, raw_path(request), raw_query(request), headers, body) as reply:
            relayed = _end_to_end(reply.raw_headers, frozenset())
            await send({"type": "http.response.start", "status": reply.status, "headers": relayed})
            more = True
            while more:
                chunk = await reply.content.readany()
                more = not reply.content.at_eof()
                await send({"type": "http.response.body", "body": chunk, "more_body": more})

    async def post(
        self, request: Request, path: str, params: Mapping[str, str] | str, body: bytes, limit: float = math.inf
    ) -> Reply:
        """Send a search with the caller's headers. `params` may be a query string."""
        is_json = "json" in request.headers.get("content-type", "").lower()
        headers = _request_headers(request, _OF_THE_BODY if is_json else _OF_THE_BODY | {b"content-type"})
        headers.append(("accept-encoding", "identity"))
        if not is_json:
            # Elasticsearch wants its vendor type in both headers or in neither.
            accept = request.headers.get("accept", "")
            headers.append(("content-type", accept if "compatible-with" in accept else "application/json"))
        query = params if isinstance(params, str) else urlencode(params, quote_via=quote)
        async with self._call("POST", path, query, headers, body) as reply:
            data = io.BytesIO()
            async for chunk in reply.content.iter_any():
                if data.write(chunk) and data.tell() > limit:
                    raise too_large("The window of hits", limit)
            return Reply(reply.status, _end_to_end(reply.raw_headers, _OF_THE_BODY), data.getvalue())

    async def answers(self) -> bool:
        """Whether the engine is up. A secured one shows that by refusing us."""
        try:
            async with self._call("HEAD", "/", "", [], b"") as reply:
                return reply.status < 500
        except RefusalError:
            return False

    @asynccontextmanager
    async def _call(
        self, method: str, path: str, query: str, headers: list[tuple[str, str]], body: bytes | AsyncIterator[bytes]
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        if self._url is None:
            reason = "This server has no engine: start it with --upstream URL, or post to /_topiclabel/cluster."
            raise RefusalError(reason, 404, "no_upstream_exception")
        base, path = self._url, self._url.raw_path.rstrip("/") + path
        url = URL.build(scheme=base.scheme, authority=base.raw_authority, path=path, query_string=query, encoded=True)
        self._session = self._session or self._new_session()
        # aiohttp sends a file in parts, and plain bytes in one piece.
        data = io.BytesIO(body) if isinstance(body, bytes) and len(body) >= THREAD_FROM_BYTES else body or None
        try:
            async with self._session.request(method, url, headers=headers, data=data, allow_redirects=False) as reply:
                yield reply
        except aiohttp.ClientError as error:
            if isinstance(error.__cause__, RefusalError):  # The body that was being streamed has stalled.
                raise error.__cause__ from None
            # The error's own text may repeat the request's URL. What the system or TLS said about it does not.
            cause = error.__cause__ if isinstance(error.__cause__, OSError) else type(error).__name__
            log.warning("The engine cannot be reached", extra={"reason": str(cause)})
            raise RefusalError(
                f"The search engine cannot be reached ({type(error).__name__}).", 502, "upstream_exception"
            ) from None

    def _new_session(self) -> aiohttp.ClientSession:
        return aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, ssl=self._tls),
            # A cookie jar would hand one caller's session to the next.
            cookie_jar=aiohttp.DummyCookieJar(),
            # A reindex may take hours. The call ends when its caller leaves.
            timeout=aiohttp.ClientTimeout(total=None, sock_connect=5),
            skip_auto_headers=("Accept", "Accept-Encoding", "Content-Type", "User-Agent"),
            auto_decompress=False,
            max_field_size=2**16,
        )


def _request_headers(request: Request, without: frozenset[bytes]) -> list[tuple[str, str]]:
    headers = _end_to_end(request.scope["headers"], _SET_BY_US | without)
    return [(name.decode("latin-1"), value.decode(errors="replace")) for name, value in headers]


def _end_to_end(headers: Iterable[tuple[bytes, bytes]], without: frozenset[bytes]) -> Headers:
    lowered = [(name.lower(), value) for name, value in headers]
    named = {token.strip() for name, value in lowered if name == b"connection" for token in value.lower().split(b",")}
    dropped = _OF_ONE_HOP | without | named
    return [(name, value) for name, value in lowered if name not in dropped]
