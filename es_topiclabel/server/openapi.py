"""The OpenAPI description of the routes that the server answers itself."""

from importlib.metadata import version

from es_topiclabel.base.json_types import Json

_OBJECT = {"type": "object"}
_TEXT = {"type": "string"}
_NDJSON = "application/x-ndjson"
_DOCUMENTS = {"type": "array", "items": {"type": ["string", "object", "null"]}}


def specification(options: Json) -> Json:
    """`options` is the JSON schema of the options that a request may set."""
    posted = options | {"properties": {"documents": _DOCUMENTS, **options["properties"]}, "required": ["documents"]}
    index = {"parameters": [{"name": "index", "in": "path", "required": True, "schema": _TEXT}]}
    search, found = _with_ext("Options"), _with_ext("Result")
    several = _object(responses=_array(found))
    paths = {
        "/_topiclabel/cluster": _post("Cluster posted documents.", posted, _ref("Result")),
        "/_topiclabel/plugins": _get("The plugins, options, taxonomies and topic sets that a request can choose."),
        "/_topiclabel/health": _get("200 while the server runs."),
        "/_topiclabel/ready": _get("200 if a worker is warm and the engine answers, else 503."),
        "/_topiclabel/metrics": _get("Prometheus metrics.", "text/plain", _TEXT),
        "/{index}/_search": index | _post("The engine's search, with topics.", search, found),
        "/{index}/_msearch": index | _post("Searches that may each ask for topics.", _TEXT, several, _NDJSON),
        "/{index}/_search_with_clusters": index | _post("The search of elasticsearch-carrot2.", _OBJECT, _OBJECT),
        "/_algorithms": _get("The algorithms of elasticsearch-carrot2."),
        "/service/cluster": _post("Clustering as in Carrot2's DCS.", _OBJECT, _OBJECT),
        "/service/list": _get("The algorithms, languages and templates of Carrot2's DCS."),
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "es-topiclabel", "version": version("es-topiclabel")},
        "paths": paths,
        "components": {"schemas": {"Options": options, **_result_schemas()}},
    }


def _result_schemas() -> Json:
    number, integer, maybe_text = {"type": ["number", "null"]}, {"type": "integer"}, {"type": ["string", "null"]}
    measures = {"type": "object", "additionalProperties": number}
    clusters, members, texts = _array(_ref("Cluster")), _array(_ref("Member")), _array(_TEXT)
    return {
        "Member": _object(position=integer, id=maybe_text, index=maybe_text, strength=number),
        "Label": _object(text=_TEXT, score=number, measures=measures, origin=_OBJECT, summary=_TEXT),
        "Cluster": _object(
            id=_TEXT,
            key=maybe_text,
            label=_TEXT,
            summary=_TEXT,
            confidence=number,
            size=integer,
            score=number,
            group=_TEXT,
            labels=_array(_ref("Label")),
            measures=measures,
            documents=members,
            filter={"type": ["object", "null"]},
            count=integer,
            query=_OBJECT,
            aggregations=_OBJECT,
            clusters=clusters,
        ),
        "Result": _object(
            clusters=clusters,
            unassigned=members,
            other=_object(key=_TEXT, count=integer, query=_OBJECT, aggregations=_OBJECT),
            topic_set=_OBJECT,
            measures={"type": "object", "additionalProperties": measures},
            compare=_OBJECT,
            algorithm=maybe_text,
            labeler=maybe_text,
            language=maybe_text,
            fields=texts,
            noun_phrases=_TEXT,
            usage={"type": "object", "additionalProperties": integer},
            took_ms=integer,
            partial={"type": "boolean"},
            warnings=texts,
            warning_codes=texts,
        ),
    }


def _get(summary: str, media_type: str = "application/json", schema: Json = _OBJECT) -> Json:
    return {"get": {"summary": summary, "responses": _responses(media_type, schema)}}


def _post(summary: str, body: Json, schema: Json, media_type: str = "application/json") -> Json:
    request = {"required": True, "content": {media_type: {"schema": body}}}
    return {"post": {"summary": summary, "requestBody": request, "responses": _responses("application/json", schema)}}


def _responses(media_type: str, schema: Json) -> Json:
    return {
        "200": {"description": "Success.", "content": {media_type: {"schema": schema}}},
        "default": {"description": "An error.", "content": {"application/json": {"schema": _OBJECT}}},
    }


def _with_ext(name: str) -> Json:
    return _object(ext=_object(topiclabel=_ref(name)))


def _object(**properties: Json) -> Json:
    return {"type": "object", "properties": properties}


def _array(items: Json) -> Json:
    return {"type": "array", "items": items}


def _ref(name: str) -> Json:
    return {"$ref": f"#/components/schemas/{name}"}
