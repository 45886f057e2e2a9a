"""One log line and one measurement for each request."""

import logging
import time
from collections.abc import Iterator

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from es_topiclabel.server.cache import ResultCache
from es_topiclabel.server.workers import Workers

log = logging.getLogger("es_topiclabel.server")

_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10)
_CALLER_LEFT = 499


class Metrics:
    def __init__(self, workers: Workers, cache: ResultCache) -> None:
        self._workers = workers
        self._cache = cache
        self.registry = CollectorRegistry()
        self.seconds = Histogram(
            "topiclabel_request_seconds", "Requests.", ["route", "status"], buckets=_BUCKETS, registry=self.registry
        )
        self.failures = Counter(
            "topiclabel_clustering_failures", "Searches answered without topics.", ["reason"], registry=self.registry
        )
        ProcessCollector(registry=self.registry)
        self.registry.register(self)

    def collect(self) -> Iterator[Metric]:
        yield GaugeMetricFamily("topiclabel_workers_ready", "Warm workers.", len(self._workers.ready))
        yield GaugeMetricFamily("topiclabel_queued_jobs", "Requests that wait for a worker.", len(self._workers.queue))
        yield CounterMetricFamily("topiclabel_worker_restarts", "Workers replaced.", self._workers.restarts)
        yield CounterMetricFamily("topiclabel_cache_hits", "Windows whose topics were known.", self._cache.hits)
        yield CounterMetricFamily("topiclabel_cache_misses", "Windows whose topics were not.", self._cache.misses)
        yield GaugeMetricFamily("topiclabel_cache_bytes", "The size of the cached results.", self._cache.bytes_used)


class Monitor:
    """ASGI middleware. It records no header, query string or body: any of them may hold a credential."""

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
