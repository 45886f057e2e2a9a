"""ASGI middleware: for each request a log line, a measurement, and an end to its work if the caller leaves."""

import asyncio
import logging
import time
from contextlib import suppress

from cachetools import LRUCache
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from es_topiclabel.base.json_types import Json
from es_topiclabel.server.workers import Workers

log = logging.getLogger("es_topiclabel.server")

_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10)
_CALLER_LEFT = 499


class Metrics:
    def __init__(self, workers: Workers, cache: LRUCache[bytes, bytes]) -> None:
        self.registry = CollectorRegistry()
        ours: Json = {"namespace": "topiclabel", "registry": self.registry}
        self.seconds = Histogram("request_seconds", "Requests.", ["route", "status"], buckets=_BUCKETS, **ours)
        self.failures = Counter("clustering_failures", "Searches answered without topics.", ["reason"], **ours)
        self.cache_hits = Counter("cache_hits", "Windows whose topics were known.", **ours)
        self.cache_misses = Counter("cache_misses", "Windows whose topics were not.", **ours)
        workers.on_restart = Counter("worker_restarts", "Workers replaced.", **ours).inc
        Gauge("cache_bytes", "The size of the cached results.", **ours).set_function(lambda: cache.currsize)
        Gauge("workers_ready", "Warm workers.", **ours).set_function(lambda: len(workers.ready))
        Gauge("queued_jobs", "Requests that wait for a worker.", **ours).set_function(lambda: len(workers.queue))
        ProcessCollector(registry=self.registry)


class Monitor:
    """It records no header, query string or body: any of them may hold a credential."""

    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app = app
        self._metrics = metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, status = time.perf_counter(), _CALLER_LEFT

        async def noting_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            return await self._app(scope, receive, noting_status)
        except Exception:
            status = 500
            raise
        finally:
            seconds = time.perf_counter() - started
            route = scope.get("topiclabel.route") or getattr(scope.get("endpoint"), "__name__", "other")
            self._metrics.seconds.labels(route, status).observe(seconds)
            facts = {"method": scope["method"], "path": scope["path"], "route": route, "status": status}
            log.info("request", extra={**facts, "ms": round(seconds * 1000, 1)})


class CancelOnDisconnect:
    """Ending the work closes the call to the engine, which cancels the search."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        # One slot, so that a large upload is read no faster than the engine takes it.
        inbox: asyncio.Queue[Message] = asyncio.Queue(1)
        caller_stays = asyncio.timeout(None)

        async def listen() -> None:
            while (message := await receive())["type"] != "http.disconnect":
                await inbox.put(message)
            caller_stays.reschedule(0)

        async def send_and_stop_listening(message: Message) -> None:
            if message["type"] == "http.response.body" and not message.get("more_body"):
                listener.cancel()  # Servers also report a finished reply as a disconnect.
            await send(message)

        try:
            async with caller_stays:
                listener = asyncio.create_task(listen())
                try:
                    with suppress(ClientDisconnect):
                        await self._app(scope, inbox.get, send_and_stop_listening)
                finally:
                    listener.cancel()
        except TimeoutError:
            if not caller_stays.expired():
                raise
        return None
