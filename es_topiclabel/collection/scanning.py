"""Every match of a query, from a point in time."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from es_topiclabel.base.errors import EngineError
from es_topiclabel.base.json_types import Json, JsonView
from es_topiclabel.collection.engine import Engine
from es_topiclabel.search.connection import Index, index_path, send

KEEP_ALIVE = "15m"
"""Longer than a busy engine is waited for."""


class Scan:
    def __init__(self, engine: Engine, point_in_time: str) -> None:
        self._engine, self.id = engine, point_in_time

    def count(self, body: JsonView) -> int:
        return int(self._search({**body, "size": 0, "track_total_hits": True})["hits"]["total"]["value"])

    def hits(self, body: JsonView, size: int) -> Iterator[Json]:
        request: Json = {**body, "size": size, "sort": ["_doc"], "track_total_hits": False}
        repeated: set[tuple[str | None, ...]] = set()
        while hits := self._search(request)["hits"]["hits"]:
            yield from (news := [hit for hit in hits if identity(hit) not in repeated])
            if len(hits) < min(request["size"], self._engine.window):
                return
            if not news:
                raise EngineError("The index cannot be read: its max_result_window must exceed its number of shards.")
            last = hits[-1]["sort"]
            if len(last) == 1:
                # OpenSearch adds no tiebreaker, and each shard has a document of this number. So it is read again.
                repeated = {identity(hit) for hit in hits if hit["sort"] == last}
                last = [last[0] - 1]
            request |= {"search_after": last, "size": size + len(repeated)}

    def _search(self, body: JsonView) -> Json:
        reply = self._engine.search("/_search", {**body, "pit": {"id": self.id, "keep_alive": KEEP_ALIVE}})
        self.id = reply.get("pit_id", self.id)
        return reply


@contextmanager
def point_in_time(engine: Engine, index: Index) -> Iterator[Scan]:
    """The two engines differ in its paths. Asking which one it is would take a cluster-wide privilege."""
    try:
        params: dict[str, Any] = {"keep_alive": KEEP_ALIVE, "allow_partial_pit_creation": False}
        opened = engine.send("POST", index_path(index, "_search/point_in_time"), **params)
    except Exception as error:  # The clients' errors have no base class in common.
        if getattr(error, "status_code", None) not in (400, 405):
            raise
        opened = engine.send("POST", index_path(index, "_pit"), keep_alive=KEEP_ALIVE)
    scan = Scan(engine, opened.get("pit_id") or opened["id"])
    try:
        yield scan
    finally:
        with suppress(Exception):  # It expires anyway, so a lost engine is not waited for.
            if "pit_id" in opened:
                send(engine.client, "DELETE", "/_search/point_in_time", body={"pit_id": [scan.id]})
            else:
                send(engine.client, "DELETE", "/_pit", body={"id": scan.id})


def identity(hit: JsonView) -> tuple[str | None, ...]:
    return hit["_index"], hit.get("_routing"), hit["_id"]
