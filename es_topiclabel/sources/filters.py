"""Query DSL that selects exactly a cluster's hits."""

from collections.abc import Iterable, Mapping
from typing import Any

from es_topiclabel.sources.records import Record

Place = tuple[str | None, str | None]
"""An index and a routing."""


def hit_filter(records: Iterable[Record]) -> dict[str, Any] | None:
    """`None` for anything but hits."""
    ids = ids_by_place(records)
    return None if ids is None else ids_filter(ids)


def ids_by_place(records: Iterable[Record]) -> dict[Place, list[str]] | None:
    """An id repeats across indices and routings, so ids are listed for each. `None` for anything but hits."""
    ids: dict[Place, list[str]] = {}
    for record in records:
        if not record.is_hit or record.id is None:
            return None
        ids.setdefault((record.index, record.routing), []).append(record.id)
    return ids


def ids_filter(ids: Mapping[Place, list[str]]) -> dict[str, Any]:
    clauses = [_clause(index, routing, values) for (index, routing), values in ids.items()]
    return clauses[0] if len(clauses) == 1 else {"bool": {"should": clauses, "minimum_should_match": 1}}


def _clause(index: str | None, routing: str | None, ids: list[str]) -> dict[str, Any]:
    places = [{"term": {name: value}} for name, value in (("_index", index), ("_routing", routing)) if value]
    # A hit without routing may share its id with a routed one on another shard.
    unrouted = {} if routing else {"must_not": {"exists": {"field": "_routing"}}}
    return {"bool": {"filter": [*places, {"ids": {"values": ids}}], **unrouted}}
