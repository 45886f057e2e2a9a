"""Results by the window's content and the options, so a caller gets only what their own hits would have given."""

import hashlib
import json
import pickle
import re
import threading
from contextlib import suppress
from pathlib import Path

from cachetools import LRUCache

from es_topiclabel.base.json_types import Json, JsonView

# How a reply to a search, or to a multi-search of one, begins. It differs between searches that find the same.
_TIMINGS = re.compile(rb'(?:\{(?:"pit_id":"[^"]*",)?"took":\d+,(?:"responses":\[)?)*')
_APPLIED_LATER = {"count_all", "selected", "topic_aggs", "timeout_ms"}


def key_of(reply: bytes, options: JsonView, is_facet: bool) -> bytes:
    shaping = sorted((name, value) for name, value in options.items() if name not in _APPLIED_LATER)
    # What is no JSON, such as a named topic set, is the operator's and lives as long as the server.
    digest = hashlib.sha256(json.dumps([shaping, is_facet, _version_of(options.get("taxonomy"))], default=id).encode())
    digest.update(memoryview(reply)[_TIMINGS.match(reply).end() :])  # type: ignore[union-attr]
    return digest.digest()


class ResultCache:
    """Threads may share it. Each gets a copy of its own."""

    def __init__(self, megabytes: float) -> None:
        self._pickles: LRUCache[bytes, bytes] = LRUCache(int(megabytes * 2**20), getsizeof=len)
        self._lock = threading.Lock()
        self.hits = 0
        self.misses = 0

    @property
    def is_on(self) -> bool:
        return self._pickles.maxsize > 0

    @property
    def bytes_used(self) -> float:
        return self._pickles.currsize

    def get(self, key: bytes) -> Json | None:
        with self._lock:
            stored = self._pickles.get(key)
            self.hits += stored is not None
            self.misses += stored is None
        return pickle.loads(stored) if stored else None

    def put(self, key: bytes, result: JsonView) -> None:
        """Whoever gets the result from here has spent nothing on it."""
        free = {name: value for name, value in result.items() if name != "usage"} | {"took_ms": 0}
        stored = pickle.dumps(free)
        with self._lock, suppress(ValueError):  # It is larger than the whole cache.
            self._pickles[key] = stored


def _version_of(file: str | None) -> tuple[int, int] | None:
    try:
        status = Path(file).stat() if file else None
    except OSError:
        return None
    return status and (status.st_mtime_ns, status.st_size)
