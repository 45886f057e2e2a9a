"""The OpenAPI description of the routes that the server answers itself."""

from importlib.metadata import version
from typing import get_type_hints

import msgspec

from es_topiclabel.base.json_types import Json
from es_topiclabel.result import Member, Result

_OBJECT, _TEXT = {"type": "object"}, {"type": "string"}
_JSON, _NDJSON = "application/json", "application/x-ndjson"
_DOCUMENTS = {"type": "array", "items": {"type": ["string", "object", "null"]}}
_REF = "#/components/schemas/{name}"


def specification(options: Json) -> Json:
    """`options` is the JSON schema of the options that a request may set."""
    posted = options | {"properties": {"documents": _DOCUMENTS, **options["properties"]}, "required": ["documents"]}
    index = {"parameters": [{"name": "index", "in": "path", "required": True, "schema": _TEXT}]}
    [result], schemas = msgspec.json.schema_components([Result], schema_hook=lambda _: _OBJECT, ref_template=_REF)
    # Here `to_dict` differs from the classes.
    schemas["Member"] = _object(**{name: msgspec.json.schema(kind) for name, kind in get_type_hints(Member).items()})
    schemas["Cluster"]["properties"] |= {"label": _TEXT, "summary": _TEXT, "size": {"type": "integer"}}
    schemas |= {"Labeling": _object(clusters={"type": "array"}, measures=_OBJECT), "Options": options}
    search, found = (_object(ext=_object(topiclabel=one)) for one in ({"$ref": _REF.format(name="Options")}, result))
    several = _object(responses={"type": "array", "items": found})
    paths = {
        "/_topiclabel/cluster": _path("Cluster posted documents.", posted, result),
        "/_topiclabel/plugins": _path("The plugins, options, taxonomies and topic sets that a request can choose."),
        "/_topiclabel/health": _path("200 while the server runs."),
        "/_topiclabel/ready": _path("200 if a worker is warm and the engine answers, else 503."),
        "/_topiclabel/metrics": _path("Prometheus metrics.", reply=_TEXT),
        "/{index}/_search": index | _path("The engine's search, with topics.", search, found),
        "/{index}/_msearch": index | _path("Searches that may each ask for topics.", _TEXT, several),
        "/{index}/_search_with_clusters": index | _path("The search of elasticsearch-carrot2.", _OBJECT),
        "/_algorithms": _path("The algorithms of elasticsearch-carrot2."),
        "/service/cluster": _path("Clustering as in Carrot2's DCS.", _OBJECT),
        "/service/list": _path("The algorithms, languages and templates of Carrot2's DCS."),
    }
    about = {"title": "es-topiclabel", "version": version("es-topiclabel")}
    return {"openapi": "3.1.0", "info": about, "paths": paths, "components": {"schemas": schemas}}


def _path(summary: str, body: Json | None = None, reply: Json = _OBJECT) -> Json:
    responses = {
        "200": {"description": "Success.", "content": {"text/plain" if reply is _TEXT else _JSON: {"schema": reply}}},
        "default": {"description": "An error.", "content": {_JSON: {"schema": _OBJECT}}},
    }
    if not body:
        return {"get": {"summary": summary, "responses": responses}}
    request = {"required": True, "content": {_NDJSON if body is _TEXT else _JSON: {"schema": body}}}
    return {"post": {"summary": summary, "requestBody": request, "responses": responses}}


def _object(**properties: Json) -> Json:
    return {"type": "object", "properties": properties}
