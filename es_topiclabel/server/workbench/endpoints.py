"""The page, its assets, and the private routes under `workbench/`. None of them keeps anything between requests."""

import json
from collections.abc import Awaitable, Callable

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from es_topiclabel import TopicLabeler
from es_topiclabel.base.json_types import Json
from es_topiclabel.server.bodies import read_body
from es_topiclabel.server.off_loop import off_loop
from es_topiclabel.server.parsing import beside_documents, encode
from es_topiclabel.server.policy import deadline_of
from es_topiclabel.server.replies import json_reply, reply
from es_topiclabel.server.workbench import curation, matching, methods, pages, uploads
from es_topiclabel.sources import sample


def routes() -> list[Route]:
    """To be mounted beside `cluster` and `plugins`, one level below the proxied engine."""
    posted = {
        "records": _records,
        "table": _table,
        "discover": _discover,
        "fields": _in_worker(uploads.fields),
        "search": _in_worker(matching.search),
        "topic-set": _in_worker(curation.checked),
        "edit": _in_worker(curation.edited),
    }
    return [
        Route("/", _page),
        Route("/assets/{name:path}", _asset),
        Route("/workbench/sample", _sample),
        Route("/workbench/defaults", _defaults),
        *(Route(f"/workbench/{name}", endpoint, methods=["POST"]) for name, endpoint in posted.items()),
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
    offer = await off_loop(state.policy.offer)
    readiness = await state.workers.run(methods.readiness, state.policy.admit({}, index), offer)
    return await json_reply(request, {"defaults": defaults, "withheld": withheld, **readiness})


async def _records(request: Request) -> Response:
    state, data = request.app.state, await read_body(request)
    body = await state.workers.run(uploads.read, data, dict(request.query_params), state.settings.max_body_bytes)
    return await reply(request, body)


async def _table(request: Request) -> Response:
    state = request.app.state
    table = await state.workers.run(uploads.table, await read_body(request), state.settings.max_body_bytes)
    return await reply(request, table, headers=[(b"content-type", b"text/csv; charset=utf-8")])


async def _discover(request: Request) -> Response:
    state, body = request.app.state, await read_body(request)
    options = await off_loop(lambda: state.policy.admit(beside_documents(body)))
    deadline = deadline_of(options)
    job = (curation.discover, body, "sample" in request.query_params, options, deadline)
    return await json_reply(request, await state.workers.run(*job, deadline=deadline))


def _in_worker(job: Callable[[bytes], Json]) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        return await reply(request, await request.app.state.workers.run(_answer, job, await read_body(request)))

    return endpoint


def _answer(_: TopicLabeler, job: Callable[[bytes], Json], body: bytes) -> bytes:
    return encode(job(body))
