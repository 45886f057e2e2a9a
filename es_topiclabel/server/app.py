"""Puts the routes, the proxy and their services together."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from cachetools import LRUCache
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Mount, Route

from es_topiclabel import TopicLabeler, TopicLabelError
from es_topiclabel.server import api, workbench
from es_topiclabel.server.carrot2 import dcs, search_plugin
from es_topiclabel.server.middleware import CancelOnDisconnect, Metrics, Monitor
from es_topiclabel.server.policy import Policy
from es_topiclabel.server.proxy import proxy
from es_topiclabel.server.refusals import RefusalError, engine_shaped
from es_topiclabel.server.replies import json_reply
from es_topiclabel.server.settings import Settings
from es_topiclabel.server.upstream import Upstream
from es_topiclabel.server.workers import Workers

# An engine's documents may nest 1,000 levels deep, and on Python 3.11 each costs msgspec one.
_RECURSION_LIMIT = 1_500


def create_app(settings: Settings | None = None) -> Starlette:
    """The ASGI app. Without `settings` it reads the environment."""
    settings = settings or Settings.load()
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
    policy = Policy(settings, TopicLabeler())
    workers = Workers(settings.workers, settings.queue_size, (policy.settings, policy.topic_sets))
    cache = LRUCache[bytes, bytes](int(settings.cache_mb * 2**20), getsizeof=len)
    metrics = Metrics(workers, cache)
    app = Starlette(
        routes=[
            Mount("/_topiclabel", routes=[*api.routes(), *workbench.routes()]),
            *(Route(path, to_workbench) for path in ["/_topiclabel", *([] if settings.upstream else ["/"])]),
            *search_plugin.routes(),
            *dcs.routes(settings.templates),
        ],
        middleware=[Middleware(Monitor, metrics), Middleware(CancelOnDisconnect)],
        exception_handlers={TopicLabelError: _refuse, HTTPException: _refuse},
        lifespan=_lifespan,
    )
    app.router.default = proxy
    app.router.redirect_slashes = False
    app.state.settings = settings
    app.state.policy = policy
    app.state.upstream = Upstream(settings)
    app.state.workers = workers
    app.state.cache = cache
    app.state.bytes_arriving = 0
    app.state.long_options = asyncio.Lock()
    app.state.metrics = metrics
    return app


@asynccontextmanager
async def _lifespan(app: Starlette) -> AsyncIterator[None]:
    try:
        await app.state.workers.start()
        yield
    finally:
        await app.state.upstream.close()
        await app.state.workers.close()


async def to_workbench(request: Request) -> Response:
    return RedirectResponse(f"{request.scope.get('root_path', '')}/_topiclabel/")


async def _refuse(request: Request, error: Exception) -> Response:
    headers = {}
    if isinstance(error, HTTPException):
        headers = dict(error.headers or {})
        reason = f"{error.detail}: {request.method} {request.scope['path']}"
        error = RefusalError(reason, error.status_code, "illegal_argument_exception")
    assert isinstance(error, TopicLabelError)
    body = engine_shaped(error)
    response = await json_reply(request, body, body["status"])
    response.headers.update(headers)
    return response
