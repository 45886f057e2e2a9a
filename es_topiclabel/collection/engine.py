"""Requests of a long job: they wait for a busy engine, and accept no partial answer."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import orjson

from es_topiclabel.base.errors import EngineError
from es_topiclabel.base.json_types import Json, JsonView
from es_topiclabel.search.connection import reason_of, send, sender_of

BUSY = 429
FIRST_PAUSE, LONGEST_PAUSE, PATIENCE = 0.25, 30, 600
_NDJSON_HEADERS = {"accept": "application/json", "content-type": "application/x-ndjson"}


@dataclass(frozen=True)
class Engine:
    client: Any

    def send(self, method: str, path: str, body: JsonView | None = None, **params: Any) -> Json:
        return _patiently(lambda: send(self.client, method, path, params=params, body=body))

    def search(self, path: str, body: JsonView) -> Json:
        for _ in attempts():
            reply = self.send("POST", path, body)
            failures = [{"error": failure.get("reason")} for failure in reply["_shards"].get("failures", ())]
            if not (failures and all("rejected_execution" in str(failure) for failure in failures)):
                break
        if reply.get("timed_out") or reply["_shards"]["failed"]:
            reason = reason_of(failures[0]) if failures else "a shard is missing or timed out"
            raise EngineError(f"Only a part of the index answered: {reason}.")
        return reply

    def bulk(self, actions: Sequence[Sequence[JsonView]]) -> list[Json]:
        """The outcome of each action, which is given as its lines. Those that the engine turns away are sent again."""
        outcomes: list[Json] = [{"status": BUSY}] * len(actions)
        for _ in attempts():
            open_places = [at for at, outcome in enumerate(outcomes) if outcome["status"] == BUSY]
            items = self._bulk([line for at in open_places for line in actions[at]])
            for at, item in zip(open_places, items, strict=True):
                [outcomes[at]] = item.values()
            if all(outcome["status"] != BUSY for outcome in outcomes):
                break
        return outcomes

    def _bulk(self, lines: Sequence[JsonView]) -> list[Json]:
        body = b"".join(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE) for line in lines)
        params, perform = {"filter_path": "items.*.status,items.*.error"}, sender_of(self.client).perform_request
        reply = _patiently(lambda: perform("POST", "/_bulk", params=params, headers=_NDJSON_HEADERS, body=body))
        items: list[Json] = reply["items"]
        return items


def attempts() -> Iterator[None]:
    """Yields at once, and then after ever longer pauses. They are jittered, so that slices do not return together."""
    pause, waited = FIRST_PAUSE, 0.0
    yield
    while waited < PATIENCE:
        time.sleep(pause * random.uniform(0.5, 1))
        pause, waited = min(2 * pause, LONGEST_PAUSE), waited + pause
        yield


def _patiently(request: Callable[[], Json]) -> Json:
    for _ in attempts():
        try:
            return request()
        except Exception as error:  # The clients' errors have no base class in common.
            if getattr(error, "status_code", None) != BUSY:
                raise
            refusal = error
    raise refusal
