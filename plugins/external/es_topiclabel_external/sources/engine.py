"""An index, page by page. The engine draws each category's sample, so time and memory follow the categories."""

from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from inspect import isawaitable
from itertools import islice
from typing import Any

from es_topiclabel.plugin import EngineError, InputError, OptionError
from es_topiclabel.plugin.commands import Json, index_path, send
from es_topiclabel_external.material import Entry
from es_topiclabel_external.settings import Settings
from es_topiclabel_external.sources import records

PAGE_SIZE = 500
KEEP_ALIVE = "2m"


def read(client: Any, settings: Settings) -> Iterator[Entry]:
    has_text = False
    for hit in _sample(client, settings):
        for entry in records.entries(hit, settings):
            has_text = has_text or bool(entry.text)
            yield entry
    if not has_text:
        fields = " or ".join(map(repr, settings.text_fields))
        raise InputError(f"No categorised document in {settings.index!r} has text in {fields}. Set 'text_fields'.")


def _sample(client: Any, settings: Settings) -> Iterator[Json]:
    field = _keyword_field(client, settings)
    if field is None:
        # The engine cannot list the values of a text field, so every document passes by.
        yield from _hits(client, settings, {"size": PAGE_SIZE, "sort": ["_doc"]})
        return
    for value in _values(client, settings, field):
        shuffled = {"query": {"term": {field: value}}, "random_score": {"seed": 0, "field": "_seq_no"}}
        body = {"size": min(PAGE_SIZE, settings.max_per_category), "query": {"function_score": shuffled}}
        with closing(_hits(client, settings, body)) as hits:
            yield from islice(hits, settings.max_per_category)


def _keyword_field(client: Any, settings: Settings) -> str | None:
    """The category field or its `keyword` sub-field, if the engine can list its values."""
    names = [settings.category_field, f"{settings.category_field}.keyword"]
    reply = send(client, "GET", index_path(settings.index, "_field_caps"), params={"fields": names})
    if isawaitable(reply):
        reply.close()  # type: ignore[attr-defined]
        raise OptionError("Building a taxonomy needs a client that is not async.")
    fields = reply["fields"]
    if names[0] not in fields:
        raise InputError(f"The index {settings.index!r} has no field {names[0]!r}. Set 'category_field'.")
    listable = (name for name in names if name in fields and "text" not in fields[name])
    return next((name for name in listable if all(kind["aggregatable"] for kind in fields[name].values())), None)


def _values(client: Any, settings: Settings, field: str) -> Iterator[Any]:
    composite: Json = {"size": PAGE_SIZE, "sources": [{"category": {"terms": {"field": field}}}]}
    while True:
        body = {"size": 0, "aggs": {"categories": {"composite": composite}}}
        page = _complete(send(client, "POST", index_path(settings.index, "_search"), body=body))
        categories = page["aggregations"]["categories"]
        yield from (bucket["key"]["category"] for bucket in categories["buckets"])
        if len(categories["buckets"]) < PAGE_SIZE:
            return
        composite["after"] = categories["after_key"]


def _hits(client: Any, settings: Settings, body: Json) -> Generator[Json]:
    body = {**body, "_source": [settings.category_field, *settings.text_fields]}
    page = send(client, "POST", index_path(settings.index, "_search"), params={"scroll": KEEP_ALIVE}, body=body)
    try:
        while hits := _complete(page)["hits"]["hits"]:
            yield from hits
            if len(hits) < body["size"]:
                return
            page = send(client, "POST", "/_search/scroll", body={"scroll": KEEP_ALIVE, "scroll_id": page["_scroll_id"]})
    finally:
        # Each client has errors of its own, and none of them may hide the first: the cursor expires anyway.
        with suppress(Exception):
            send(client, "DELETE", "/_search/scroll", body={"scroll_id": [page["_scroll_id"]]})


def _complete(page: Json) -> Json:
    shards = page["_shards"]
    if page.get("timed_out") or shards["failed"] or shards["successful"] < shards["total"]:
        raise EngineError("Only a part of the index answered, so the taxonomy would be incomplete.")
    return page
