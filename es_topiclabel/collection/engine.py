"""Requests of a long job: they wait for an engine that is busy or away, and accept no partial answer."""

import random
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from es_topiclabel.base.errors import EngineError
from es_topiclabel.base.json_types import Json, JsonView
from es_topiclabel.search.connection import Index, index_path, send
from es_topiclabel.search.notes import gaps

PASSING = (429, 502, 503, 504)
FIRST_PAUSE, LONGEST_PAUSE, PATIENCE = 0.1, 30, 600
FIRST_CONTACTS = 3
"""An address that has never answered is most likely wrong."""
_WINDOW = re.compile(r"from \+ size must be less than or equal to: \[(\d+)\]")
KEEP_ALIVE = "15m"
"""Longer than a busy engine is waited for."""


@dataclass
class Engine:
    client: Any
    window: int = sys.maxsize
    """The lowest `max_result_window` so far. Refusals name it; reading the setting would take a privilege."""
    _has_answered: bool = False

    def send(self, method: str, path: str, body: JsonView | None = None, **params: Any) -> Json:
        reply: Json = self.patiently(lambda: send(self.client, method, path, params=params, body=body))
        return reply

    def search(self, path: str, body: JsonView) -> Json:
        """The reply may have fewer hits than `size`, though more match."""
        for _ in attempts():
            try:
                reply = self.send("POST", path, {**body, "size": min(body["size"], self.window)})
            except Exception as error:
                if self._learns_window(str(error)):
                    continue
                raise
            failures = str(reply["_shards"].get("failures"))
            if not (self._learns_window(failures) or "rejected_execution" in failures):
                break
        if causes := gaps(reply, "hits"):
            raise EngineError(causes[0])
        return reply

    def patiently(self, request: Callable[[], Any]) -> Any:
        for attempt, _ in enumerate(attempts(), 1):
            try:
                reply, self._has_answered = request(), True
                return reply
            except Exception as error:
                self._has_answered |= getattr(error, "status_code", None) in PASSING
                if not will_pass(error) or (attempt == FIRST_CONTACTS and not self._has_answered):
                    raise
                last = error
        raise last

    def _learns_window(self, refusal: str) -> bool:
        before, self.window = self.window, min([self.window, *map(int, _WINDOW.findall(refusal))])
        return self.window < before


def will_pass(error: Exception) -> bool:
    """Whether the engine is busy, or the connection failed. The clients' errors have no base class in common."""
    is_lost = type(error) is EngineError or type(error).__name__ in ("ConnectionError", "ConnectionTimeout")
    return is_lost or getattr(error, "status_code", None) in PASSING


def attempts() -> Iterator[None]:
    """Yields at once, and then after ever longer pauses. They are jittered, so that slices do not return together."""
    yield
    pause, end = FIRST_PAUSE, time.monotonic() + PATIENCE
    while time.monotonic() < end:
        time.sleep(pause * random.uniform(0.5, 1))
        pause = min(2 * pause, LONGEST_PAUSE)
        yield


class Scan:
    """Every match of a query, from a point in time."""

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
