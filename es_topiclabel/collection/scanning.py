"""Every match of a query, page by page, from a point in time."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from es_topiclabel.base.errors import EngineError
from es_topiclabel.base.json_types import Json, JsonView
from es_topiclabel.collection.engine import Engine
from es_topiclabel.search.connection import RefusedError, index_path

KEEP_ALIVE = "15m"
"""Longer than a busy engine is waited for."""


class Slice(NamedTuple):
    """One of `parts` disjoint shares of an index, counted from 1."""

    number: int = 1
    parts: int = 1

    def clause(self) -> Json:
        # Elasticsearch would otherwise slice by Lucene's numbers, which differ between two points in time.
        return {"slice": {"field": "_id", "id": self.number - 1, "max": self.parts}} if self.parts > 1 else {}


class Scan:
    def __init__(self, engine: Engine, point_in_time: str) -> None:
        self._engine, self.id = engine, point_in_time

    def count(self, body: JsonView) -> int:
        return int(self._search({**body, "size": 0, "track_total_hits": True})["hits"]["total"]["value"])

    def pages(self, body: JsonView, size: int) -> Generator[list[Json]]:
        request: Json = {**body, "size": size, "sort": ["_doc"], "track_total_hits": False}
        repeated: set[tuple[str | None, ...]] = set()
        while hits := self._search(request)["hits"]["hits"]:
            if news := [hit for hit in hits if _identity(hit) not in repeated]:
                yield news
            if len(hits) < request["size"]:
                return
            last = hits[-1]["sort"]
            if len(last) == 1:
                # OpenSearch adds no tiebreaker, and each shard has a document of this number. So it is read again.
                repeated = {_identity(hit) for hit in hits if hit["sort"] == last}
                last = [last[0] - 1]
            request |= {"search_after": last, "size": size + len(repeated)}

    def _search(self, body: JsonView) -> Json:
        reply = self._engine.search("/_search", {**body, "pit": {"id": self.id, "keep_alive": KEEP_ALIVE}})
        self.id = reply.get("pit_id", self.id)
        return reply


@contextmanager
def point_in_time(engine: Engine, index: str) -> Iterator[Scan]:
    """The two engines differ in its paths. Asking which one it is would take a cluster-wide privilege."""
    try:
        params: dict[str, Any] = {"keep_alive": KEEP_ALIVE, "allow_partial_pit_creation": False}
        opened = engine.send("POST", index_path(index, "_search/point_in_time"), **params)
    except RefusedError as error:
        if error.status_code not in (400, 405):
            raise
        opened = engine.send("POST", index_path(index, "_pit"), keep_alive=KEEP_ALIVE)
    scan = Scan(engine, opened.get("pit_id") or opened["id"])
    try:
        yield scan
    finally:
        with suppress(EngineError):  # It expires anyway.
            if "pit_id" in opened:
                engine.send("DELETE", "/_search/point_in_time", {"pit_id": [scan.id]})
            else:
                engine.send("DELETE", "/_pit", {"id": scan.id})


def _identity(hit: JsonView) -> tuple[str | None, ...]:
    return hit["_index"], hit.get("_routing"), hit["_id"]
