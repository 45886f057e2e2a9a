"""The page, its assets, and the private routes under `workbench/`. None of them keeps anything between requests."""

import json
from collections.abc import Awaitable, Callable

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from es_topiclabel.base.json_types import Json
from es_topiclabel.server.bodies import read_body
from es_topiclabel.server.budget import Budget
from es_topiclabel.server.parsing import beside_documents
from es_topiclabel.server.replies import json_reply, reply
from es_topiclabel.server.workbench import curation, matching, methods, pages, trends, uploads
from es_topiclabel.server.worker import Job
from es_topiclabel.sources import sample


def routes() -> list[Route]:
    """To be mounted beside `cluster` and `plugins`, one level below the proxied engine."""
    jobs = [uploads.records, uploads.table, uploads.fields, matching.search, curation.topic_set, curation.edit]
    jobs.append(trends.trends)
    return [
        Route("/", _page),
        Route("/assets/{name:path}", _asset),
        Route("/workbench/sample", _sample),
        Route("/workbench/defaults", _defaults),
        Route("/workbench/discover", _discover, methods=["POST"]),
        *(Route(f"/workbench/{job.__name__.replace('_', '-')}", _endpoint(job), methods=["POST"]) for job in jobs),
    ]


def _page(request: Request) -> Response:
    return HTMLResponse(pages.served_page(), headers={"content-security-policy": pages.POLICY})


def _asset(request: Request) -> Response:
    if not (path := pages.assets().get(request.path_params["name"])):
        raise HTTPException(404)
    headers = {"cache-control": "no-cache", "x-content-type-options": "nosniff"}
    return Response(path.read_bytes(), headers=headers, media_type=pages.MEDIA_TYPES[path.suffix])


async def _sample(request: Request) -> Response:
    records = [json.loads(line) for line in sample.PATH.read_bytes().splitlines()]
    return await json_reply(request, {"records": records, "queries": sample.QUERIES})


async def _defaults(request: Request) -> Response:
    """The operator's options for an index or for files, and the methods that cannot run with them."""
    state, index = request.app.state, request.query_params.get("index")
    defaults, withheld = state.policy.defaults(index)
    budget = Budget(state.settings.max_timeout_ms)
    readiness = await state.workers.run(request, budget, methods.readiness, state.policy.admit({}, index))
    return await json_reply(request, {"defaults": defaults, "withheld": withheld, **readiness})


async def _discover(request: Request) -> Response:
    state, body = request.app.state, await read_body(request)
    options = await run_in_threadpool(lambda: state.policy.admit(beside_documents(body)))
    job = (curation.discover, body, "sample" in request.query_params, options)
    return await reply(request, await state.workers.run(request, Budget(options["timeout_ms"]), *job))


def _endpoint(function: Callable[[Job, bytes, Json], bytes]) -> Callable[[Request], Awaitable[Response]]:
    """`function` runs in a worker, on the body and the URL's parameters."""

    async def workbench(request: Request) -> Response:
        state, job = request.app.state, (function, await read_body(request), dict(request.query_params))
        response = await reply(request, await state.workers.run(request, Budget(state.settings.max_timeout_ms), *job))
        if function is uploads.table:
            response.headers["content-type"] = "text/csv; charset=utf-8"
        return response

    return workbench
