"""An index, page by page. The engine draws each category's sample, so time and memory follow the categories."""

import re
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from inspect import isawaitable
from itertools import islice
from typing import Any

from es_topiclabel.plugin import EngineError, InputError, OptionError
from es_topiclabel.plugin.commands import Json, index_path, send
from es_topiclabel_external.material import Entry, LeftOut
from es_topiclabel_external.settings import Settings
from es_topiclabel_external.sources import records

PAGE_SIZE = 500
KEEP_ALIVE = "2m"
MOST_UNLISTED = 20_000


def read(client: Any, settings: Settings) -> Iterator[Entry | LeftOut]:
    stored_in, listed_by = _category_fields(client, settings)
    settings = settings.model_copy(update={"category_field": stored_in})
    has_text = False
    for entry in _sample(client, settings, listed_by):
        has_text = has_text or (isinstance(entry, Entry) and bool(entry.path and entry.text))
        yield entry
    if not has_text:
        fields = " or ".join(map(repr, settings.text_fields))
        raise InputError(f"No categorised document in {settings.index!r} has text in {fields}. Set 'text_fields'.")


def _sample(client: Any, settings: Settings, field: str | None) -> Iterator[Entry | LeftOut]:
    if field is None:
        # The engine cannot list the values of a text field, so every document passes by.
        yield from _entries(client, settings, {"size": PAGE_SIZE, "sort": ["_doc"]})
        return
    cap = settings.max_per_category
    for value, documents in _values(client, settings, field):
        yield from _drawn(client, settings, {"term": {field: value}}, cap)
        yield LeftOut("over_cap", max(documents - cap, 0))
    # A keyword field does not list values longer than its `ignore_above`, which is 256 where the engine made it.
    unlisted: Json = {"must_not": {"exists": {"field": field}}}
    if field != settings.category_field:
        unlisted["filter"] = {"exists": {"field": settings.category_field}}
    yield from _drawn(client, settings, {"bool": unlisted}, MOST_UNLISTED)


def _drawn(client: Any, settings: Settings, query: Json, count: int) -> Iterator[Entry]:
    # A seed would need a field that is unique to each document, and not every index keeps `_seq_no`.
    shuffled = {"query": query, "random_score": {}, "boost_mode": "replace"}
    return _entries(client, settings, {"size": min(PAGE_SIZE, count), "query": {"function_score": shuffled}}, count)


def _entries(client: Any, settings: Settings, body: Json, count: int | None = None) -> Iterator[Entry]:
    with closing(_hits(client, settings, body)) as hits:
        for hit in islice(hits, count):
            yield from records.entries(hit, settings)


def _category_fields(client: Any, settings: Settings) -> tuple[str, str | None]:
    """Where documents hold their category, and the field or sub-field whose values the engine can list, if any."""
    given = settings.category_field
    names, parent = [given, f"{given}.keyword"], given.rpartition(".")[0] or given
    reply = send(client, "GET", index_path(settings.index, "_field_caps"), params={"fields": [*names, parent]})
    if isawaitable(reply):
        reply.close()  # type: ignore[attr-defined]
        raise OptionError("Building a taxonomy needs a client that is not async.")
    fields = reply["fields"]
    if given not in fields:
        raise InputError(f"The index {settings.index!r} has no field {given!r}. Set 'category_field'.")
    is_sub_field = bool({"text", "match_only_text", "keyword"} & set(fields.get(parent, ())))
    listable = (name for name in names if name in fields and "text" not in fields[name])
    listed_by = next((name for name in listable if all(kind["aggregatable"] for kind in fields[name].values())), None)
    return parent if is_sub_field else given, listed_by


def _values(client: Any, settings: Settings, field: str) -> Iterator[tuple[Any, int]]:
    """Each with its number of documents."""
    composite: Json = {"size": PAGE_SIZE, "sources": [{"category": {"terms": {"field": field}}}]}
    while True:
        body = {"size": 0, "aggs": {"categories": {"composite": composite}}}
        page = _complete(send(client, "POST", index_path(settings.index, "_search"), body=body))
        categories = page["aggregations"]["categories"]
        yield from ((bucket["key"]["category"], bucket["doc_count"]) for bucket in categories["buckets"])
        if len(categories["buckets"]) < PAGE_SIZE:
            return
        composite["after"] = categories["after_key"]


def _hits(client: Any, settings: Settings, body: Json) -> Generator[Json]:
    body = {**body, "_source": [settings.category_field, *settings.text_fields]}
    try:
        page = send(client, "POST", index_path(settings.index, "_search"), params={"scroll": KEEP_ALIVE}, body=body)
    except Exception as error:  # The refusal names the index's `max_result_window`; reading it would take a privilege.
        limit = re.search(r"Batch size is too large.*?\[(\d+)\]", f"{error} {getattr(error, 'info', '')}")
        if not limit or int(limit[1]) >= body["size"]:
            raise
        yield from _hits(client, settings, body | {"size": int(limit[1])})
        return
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
