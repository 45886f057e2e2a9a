"""The page, its assets, and the private routes under `workbench/`. None of them keeps anything between requests."""

import json
from typing import Any

from pydantic import Field
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from es_topiclabel import limits
from es_topiclabel.options import Model
from es_topiclabel.server.bodies import parse_object, read_body
from es_topiclabel.server.replies import reply
from es_topiclabel.server.workbench import pages
from es_topiclabel.sources import sample
from es_topiclabel.sources.embedded import EmbeddedIndex
from es_topiclabel.sources.files import parse_records


def routes() -> list[Route]:
    """To be mounted beside `cluster` and `plugins`, one level below the proxied engine."""
    return [
        Route("/", _page),
        Route("/assets/{name}", _asset),
        Route("/workbench/sample", _sample),
        Route("/workbench/records", _records, methods=["POST"]),
        Route("/workbench/search", _search, methods=["POST"]),
    ]


class _Search(Model):
    documents: list[dict[str, Any]]
    query: str = ""
    size: int = Field(ge=1, le=limits.MAX_WINDOW)


def _page(request: Request) -> Response:
    return HTMLResponse(pages.served_page(), headers={"content-security-policy": pages.POLICY})


def _asset(request: Request) -> Response:
    for path in pages.ASSETS.iterdir():
        if path.name == request.path_params["name"]:
            headers = {"cache-control": "no-cache", "x-content-type-options": "nosniff"}
            return Response(path.read_bytes(), headers=headers, media_type=pages.MEDIA_TYPES[path.suffix])
    raise HTTPException(404)


def _sample(request: Request) -> Response:
    records = [json.loads(line) for line in sample.PATH.read_bytes().splitlines()]
    return Response(_encode({"records": records, "queries": sample.QUERIES}), media_type="application/json")


async def _records(request: Request) -> Response:
    name, state = request.query_params.get("name", "upload"), request.app.state
    body = await state.workers.run(_parse_upload, await read_body(request), name, state.settings.max_body_bytes)
    return await reply(request, body)


async def _search(request: Request) -> Response:
    return await reply(request, await request.app.state.workers.run(_search_records, await read_body(request)))


def _parse_upload(_: object, data: bytes, name: str, max_bytes: int) -> bytes:
    warnings: list[str] = []
    records = parse_records(data, name, max_bytes=max_bytes, warn=warnings.append)
    return _encode({"records": records, "warnings": warnings})


def _search_records(_: object, body: bytes) -> bytes:
    search = _Search.parse(parse_object(body), "key")
    return _encode(EmbeddedIndex(search.documents).search(search.query, search.size))


def _encode(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()
