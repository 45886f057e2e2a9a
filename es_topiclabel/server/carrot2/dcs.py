"""`/service/cluster` and `/service/list` of the Document Clustering Server 4."""

import json
import re
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from es_topiclabel import InputError, OptionError, TopicLabelError
from es_topiclabel.analysis.languages import find_language
from es_topiclabel.base.json_types import Json
from es_topiclabel.pipeline import run
from es_topiclabel.server import jobs, splicing
from es_topiclabel.server.bodies import read_body
from es_topiclabel.server.budget import Budget
from es_topiclabel.server.carrot2.translation import (
    ALGORITHMS,
    Translation,
    find_algorithm,
    languages,
    phrases,
    translate,
)
from es_topiclabel.server.parsing import check_size, encode
from es_topiclabel.server.policy import Policy
from es_topiclabel.server.refusals import engine_shaped
from es_topiclabel.server.replies import reply, with_warnings
from es_topiclabel.server.worker import Job

_STOCK_TEMPLATES = {"frontend-default": "Lingo", "lingo": "Lingo", "stc": "STC", "bkmeans": "Bisecting K-Means"}
_KEYS = {"algorithm": str, "language": str, "parameters": dict, "documents": list}
_CORS = {
    "access-control-allow-origin": "*",
    "access-control-allow-methods": "GET, POST",
    "access-control-allow-headers": "Origin, X-Requested-With, Content-Type, Accept",
}
_UNREADABLE = "Could not parse request body."


def routes(template_folder: Path | None) -> list[BaseRoute]:
    templates = _templates(template_folder)

    async def dcs_cluster(request: Request) -> Response:
        if request.method == "OPTIONS":
            return Response(headers=_CORS)
        try:
            return await _cluster(request, templates)
        except TopicLabelError as error:
            status = engine_shaped(error)["status"]
            body = {"type": "BAD_REQUEST" if status in (400, 413) else "UNHANDLED_ERROR", "message": str(error)}
            return await _reply(request, body, status)

    async def dcs_list(request: Request) -> Response:
        shown = {
            name: {key: template[key] for key in ("language", "algorithm") if key in template}
            for name, template in templates.items()
        }
        return await _reply(request, {"algorithms": dict.fromkeys(sorted(ALGORITHMS), languages()), "templates": shown})

    endpoints = [("cluster", dcs_cluster, "POST"), ("list", dcs_list, "GET")]
    return [
        Route(f"/service/{name}{tail}", endpoint, methods=[method, "OPTIONS"])
        for name, endpoint, method in endpoints
        for tail in ("", "/{rest:path}")
    ]


async def _cluster(request: Request, templates: Mapping[str, Json]) -> Response:
    started, state = time.monotonic(), request.app.state
    name = request.query_params.get("template")
    if name is not None and name not in templates:
        raise OptionError(f"Template not available: {name:.100}")
    job = (_cluster_documents, await read_body(request), templates.get(name or "", {}))
    result = await state.workers.run(request, Budget(state.policy.admit({})["timeout_ms"]), *job)

    answer: Json = {"clusters": result["clusters"]}
    if _is_on(request, "serviceInfo"):
        handling = round(1000 * (time.monotonic() - started))
        answer["serviceInfo"] = {"clusteringTimeMillis": result["took_ms"], "requestHandlingTimeMillis": handling}
    # Carrot2's Java client refuses keys that it does not know, so warnings travel in headers.
    return with_warnings(await _reply(request, answer), result["warnings"])


def _cluster_documents(job: Job, data: bytes, template: Json) -> Json:
    body = _parse(data)
    documents, keys = _renamed(body.pop("documents", []))
    # The merge is shallow, as in Carrot2.
    parameters = template.get("parameters", {}) | body.get("parameters", {})
    translation = _translation(job.policy, template | body, parameters)
    fields = [translation.boosted(name, key) for name, key in keys.items()]
    options = job.policy.admit(translation.options) | {"fields": fields}
    result = jobs.with_plan(job, options, lambda plan: run.cluster(documents, plan).to_dict())
    clusters, warnings = _clusters(result["clusters"], translation), translation.warnings + result["warnings"]
    return {"clusters": clusters, "took_ms": result["took_ms"], "warnings": warnings}


def _translation(policy: Policy, settings: Json, parameters: Json) -> Translation:
    if not (name := settings.get("algorithm")):
        raise OptionError("Algorithm must not be empty.")
    if not (algorithm := find_algorithm(name, policy.algorithms)):
        raise OptionError(f"Algorithm not available: {name:.100}")
    translation = translate(algorithm, parameters)
    if not (language := settings.get("language")):
        raise OptionError("Clustering language must not be empty.")
    if not find_language(language):
        raise OptionError(f"Language not available: {language:.100}")
    translation.options["language"] = language
    return translation


def _parse(data: bytes) -> Json:
    """Like Carrot2, it allows comments and passes over whatever follows the object."""
    try:
        body = dict(json.JSONDecoder().raw_decode(splicing.without_comments(data).decode().lstrip())[0].items())
    except (ValueError, AttributeError, RecursionError):
        raise InputError(_UNREADABLE) from None
    check_size("Apart from its documents, the request", encode(body | {"documents": None}))
    body = {key: value for key, value in body.items() if value is not None}
    if not all(isinstance(value, _KEYS.get(key, ())) for key, value in body.items()):
        raise InputError(_UNREADABLE)
    return body


def _renamed(documents: list[Any]) -> tuple[list[Json], dict[str, str]]:
    """Field names are free, but some mean something to us (`_source`, `a^2`, `*`), so each gets a plain key."""
    if not all(isinstance(document, dict) and all(map(_is_text, document.values())) for document in documents):
        raise InputError(_UNREADABLE)
    names = sorted({name for document in documents for name, value in document.items() if value})
    keys = {name: name if name.isalnum() else f"field_{number}" for number, name in enumerate(names)}
    return [{keys[name]: value for name, value in document.items() if value} for document in documents], keys


def _is_text(value: object) -> bool:
    return isinstance(value, str) or (isinstance(value, list) and all(isinstance(part, str) for part in value))


def _clusters(clusters: list[Json], translation: Translation) -> list[Json]:
    return [
        {
            "labels": phrases(cluster),
            "documents": [member["position"] for member in cluster["documents"]],
            "clusters": _clusters(cluster["clusters"], translation),
            "score": cluster["score"],
        }
        for cluster in translation.ordered(clusters)
    ]


def _templates(folder: Path | None) -> dict[str, Json]:
    templates = {name: {"language": "English", "algorithm": its} for name, its in _STOCK_TEMPLATES.items()}
    for file in sorted(folder.glob("*.json")) if folder else ():
        try:
            templates[re.sub(r"^\d+[\s-]*", "", file.stem)] = _parse(file.read_bytes())
        except (OSError, InputError):
            raise OptionError(f"{file} is no template: a JSON object with {', '.join(_KEYS)}.") from None
    return templates


def _is_on(request: Request, flag: str) -> bool:
    return request.query_params.get(flag, "no").lower() in ("", "yes", "true", "on", "enabled")


async def _reply(request: Request, body: Json, status: int = 200) -> Response:
    response = await reply(request, encode(body, status != 200 or _is_on(request, "indent")), status)
    response.headers.update(_CORS)
    return response
