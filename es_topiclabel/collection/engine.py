"""Requests of a long job: they wait for an engine that is busy or away, and accept no partial answer."""

import random
import re
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from es_topiclabel.base.errors import EngineError
from es_topiclabel.base.json_types import Json, JsonView
from es_topiclabel.search.connection import send
from es_topiclabel.search.notes import gaps

PASSING = (429, 502, 503, 504)
FIRST_PAUSE, LONGEST_PAUSE, PATIENCE = 0.1, 30, 600
FIRST_CONTACTS = 3
"""An address that has never answered is most likely wrong."""
_WINDOW = re.compile(r"from \+ size must be less than or equal to: \[(\d+)\]")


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
