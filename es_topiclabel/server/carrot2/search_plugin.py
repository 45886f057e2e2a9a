"""`_search_with_clusters` and `_algorithms` of elasticsearch-carrot2."""

import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any
from urllib.parse import unquote, urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from es_topiclabel import InputError, OptionError, TopicLabelError
from es_topiclabel.analysis.languages import find_language
from es_topiclabel.base import limits
from es_topiclabel.base.json_types import Json
from es_topiclabel.search.flow import top_hits, topics_in
from es_topiclabel.server import jobs, splicing
from es_topiclabel.server.bodies import read_body
from es_topiclabel.server.budget import Budget
from es_topiclabel.server.carrot2.clustering_request import SITE, TEXT_FIELDS, ClusteringRequest
from es_topiclabel.server.carrot2.translation import ALGORITHMS, Translation, language_name, phrases
from es_topiclabel.server.parsing import check_size, encode, parse_object
from es_topiclabel.server.replies import (
    in_spite_of,
    json_reply,
    reply,
    reshaped,
    take_filter_path,
    untouched,
    wants_pretty,
    with_warnings,
)
from es_topiclabel.server.topic_search import without_topics
from es_topiclabel.server.upstream import raw_path
from es_topiclabel.server.worker import Job
from es_topiclabel.sources.records import Record, as_records

_UNGROUPED = "Ungrouped documents"


def routes() -> list[BaseRoute]:
    return [
        Route("/_algorithms", algorithms, methods=["GET", "POST"]),
        Route("/_search_with_clusters", search_with_clusters, methods=["GET", "POST"]),
        Route("/{target:path}/_search_with_clusters", search_with_clusters, methods=["GET", "POST"]),
    ]


async def algorithms(request: Request) -> Response:
    if await read_body(request):
        raise InputError("This route takes no request body.")
    return await json_reply(request, {"algorithms": list(ALGORITHMS)})


async def search_with_clusters(request: Request) -> Response:
    started, state = time.monotonic(), request.app.state
    data = await read_body(request)
    if request.method == "POST" and not data and not request.query_params:
        raise InputError("A POST to _search_with_clusters needs a body.")
    # A type may follow the index. No current engine knows types.
    index = raw_path(request).removesuffix("_search_with_clusters").split("/")[1]
    asked, params, search, translation = await run_in_threadpool(_admitted, request, data or b"{}", unquote(index))
    filter_path, options = take_filter_path(params), translation.options

    answer = await state.upstream.post(request, f"/{index}/_search" if index else "/_search", params, search)
    if not answer.has_hits:
        return await untouched(request, answer)
    searched = time.monotonic()
    try:
        job = (_cluster_mapped, answer.body, asked.field_mapping, options)
        result = await state.workers.run(request, Budget(options["timeout_ms"]), *job)
    except OptionError:
        raise
    except TopicLabelError as error:
        result = await run_in_threadpool(without_topics, request, error, answer.body, options["window"])
    warnings = translation.warnings + result["warnings"]

    def completed() -> bytes:
        info = _info(asked, result, started, searched) | ({"warnings": " ".join(warnings)} if warnings else {})
        ours = {"clusters": _all_clusters(result, translation, asked.create_ungrouped), "info": info}
        text, pretty = _spliced(answer.body, asked.hits_kept, ours), wants_pretty(request)
        return reshaped(text, filter_path, pretty) if filter_path or pretty else text

    try:
        text = await run_in_threadpool(completed)
    except Exception as error:
        return await in_spite_of(error, request, answer)
    return with_warnings(await reply(request, text, 200, answer.headers), warnings)


def _admitted(
    request: Request, data: bytes, index: str
) -> tuple[ClusteringRequest, dict[str, str], bytes, Translation]:
    """The request, the engine's URL parameters and body, and our options."""
    search = b""
    with suppress(ValueError, RecursionError):  # The request is no JSON, or not in UTF-8.
        if (given := splicing.value_of(data, "search_request")) and given.startswith(b"{"):
            data, search = splicing.without(data, "search_request"), given
    check_size("Apart from its search, the request", data)
    asked, params = ClusteringRequest.read(parse_object(data), request.query_params)
    policy = request.app.state.policy
    translation = asked.translation(policy.algorithms)
    options = policy.admit(translation.options | {"window": limits.MAX_WINDOW}, index)
    return asked, params, search or encode(asked.search_request), replace(translation, options=options)


def _cluster_mapped(job: Job, body: bytes, mapping: Mapping[str, list[str]], options: Json) -> Json:
    answer = jobs.read_search_reply(body)
    hits = as_records(top_hits(answer, options["window"]))
    documents = [_document(hit, mapping) for hit in hits]
    result = jobs.with_plan(job, options, partial(topics_in, {**answer, "hits": {"hits": documents}}))
    specs = dict.fromkeys(spec for name in TEXT_FIELDS for spec in mapping.get(name, ()))
    missing = [spec for spec in specs if hits and not any(hit.values(spec) for hit in hits)]
    result["warnings"] += [f"No hit of the search shows the mapped field {spec!r}." for spec in missing]
    codes = {find_language(document["language"] or "") or result["language"] for document in documents}
    return result | {"languages": sorted(map(language_name, filter(None, codes)))}


def _document(hit: Record, mapping: Mapping[str, list[str]]) -> Json:
    def values(name: str) -> list[str]:
        return [str(value) for spec in mapping.get(name, ()) for value in hit.values(spec)]

    document: Json = {"id": hit.id, "language": next(reversed(values("language")), None)}
    with suppress(IndexError, ValueError):
        document[SITE] = urlsplit(values("url")[0]).hostname
    return document | {name: values(name) for name in TEXT_FIELDS}


def _all_clusters(result: Json, translation: Translation, with_ungrouped: bool) -> list[Json]:
    ids = count(1)
    clusters = _clusters(result["clusters"], translation, ids)
    if with_ungrouped:
        ungrouped = {"id": next(ids), "score": 0.0, "label": _UNGROUPED, "phrases": [_UNGROUPED], "other_topics": True}
        clusters.append(ungrouped | _if_any("documents", [member["id"] for member in result["unassigned"]]))
    return clusters


def _clusters(clusters: list[Json], translation: Translation, ids: Iterator[int]) -> list[Json]:
    shown = []
    for cluster in translation.ordered(clusters):
        names = [cluster["group"]] if "group" in cluster else phrases(cluster)
        shown.append(
            {"id": next(ids), "score": float(cluster["score"]), "label": ", ".join(names), "phrases": names}
            | _if_any("documents", [member["id"] for member in cluster["documents"]])
            | _if_any("clusters", _clusters(cluster["clusters"], translation, ids))
        )
    return shown


def _if_any(key: str, values: list[Any]) -> Json:
    return {key: values} if values else {}


def _info(asked: ClusteringRequest, result: Json, started: float, searched: float) -> dict[str, str]:
    now = time.monotonic()
    spans = {"search": searched - started, "clustering": now - searched, "total": now - started}
    return {
        "algorithm": asked.algorithm or "Lingo",
        **{f"{name}-millis": str(round(1000 * seconds)) for name, seconds in spans.items()},
        "max-hits": "" if asked.hits_kept is None else str(asked.hits_kept),
        "languages": ", ".join(result.get("languages", ())),
    }


def _spliced(answer: bytes, hits_kept: int | None, ours: Json) -> bytes:
    if hits_kept is not None and (hits := splicing.value_of(answer, "hits")):
        kept = splicing.items(splicing.value_of(hits, "hits") or b"[]")[:hits_kept]
        answer = splicing.with_member(answer, "hits", splicing.with_member(hits, "hits", splicing.as_array(kept)))
    for key, value in ours.items():
        answer = splicing.with_member(answer, key, encode(value))
    return answer
