"""The routes under `/_topiclabel`."""

import asyncio
from contextlib import suppress

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from es_topiclabel.server import jobs
from es_topiclabel.server.bodies import read_body
from es_topiclabel.server.budget import Budget
from es_topiclabel.server.openapi import specification
from es_topiclabel.server.parsing import beside_documents
from es_topiclabel.server.replies import json_reply, reply, wants_pretty

_SECONDS_FOR_READINESS = 2


def routes() -> list[BaseRoute]:
    return [
        Route("/cluster", cluster, methods=["POST"]),
        Route("/plugins", plugins),
        Route("/openapi.json", openapi),
        Route("/health", health),
        Route("/ready", ready),
        Route("/metrics", metrics),
    ]


async def cluster(request: Request) -> Response:
    state, body = request.app.state, await read_body(request)
    options = await run_in_threadpool(lambda: state.policy.admit(beside_documents(body)))
    job = (jobs.cluster_posted, body, options, wants_pretty(request))
    return await reply(request, await state.workers.run(request, Budget(options["timeout_ms"]), *job))


async def plugins(request: Request) -> Response:
    state = request.app.state
    return await json_reply(
        request, await run_in_threadpool(state.policy.offer) | {"upstream": state.settings.upstream is not None}
    )


async def openapi(request: Request) -> Response:
    offer = await run_in_threadpool(request.app.state.policy.offer)
    return await json_reply(request, specification(offer["options"]))


async def health(request: Request) -> Response:
    return await json_reply(request, {"status": "ok"})


async def ready(request: Request) -> Response:
    state = request.app.state
    checks = {"workers": False} | ({"upstream": False} if state.settings.upstream else {})
    with suppress(TimeoutError):
        async with asyncio.timeout(_SECONDS_FOR_READINESS):
            await state.workers.start()
            checks["workers"] = bool(state.workers.ready)
            if "upstream" in checks:
                checks["upstream"] = await state.upstream.answers()
    is_ready = all(checks.values())
    return await json_reply(
        request, {"status": "ready" if is_ready else "not ready", **checks}, 200 if is_ready else 503
    )


async def metrics(request: Request) -> Response:
    return Response(generate_latest(request.app.state.metrics.registry), media_type=CONTENT_TYPE_LATEST)
