"""A search over records in memory, on SQLite's FTS5, that answers as an engine does."""

import re
import sqlite3
import threading
import time
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from es_topiclabel.sources.paths import is_vector
from es_topiclabel.sources.records import is_hit, with_json_cells

INDEX = "file"

_MOST_TERMS = 100
_TERM = re.compile(r'(?<!\S)(-?)(?:"([^"]*)"|(\S+))')
# These scripts put no spaces between words, so each character is a token and a word is a phrase of them.
_UNSPACED = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\u0e00-\u0e7f]")


class EmbeddedIndex:
    """Records, searchable by all their text. Thread-safe."""

    def __init__(self, records: Sequence[Mapping[str, Any]], name: str = INDEX) -> None:
        self._hits = [_as_hit(record, position, name) for position, record in enumerate(records)]
        self._lock = threading.Lock()
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        self._database.execute(
            "CREATE VIRTUAL TABLE texts USING fts5(text, content='', tokenize='porter unicode61 remove_diacritics 2')"
        )
        self._database.executemany(
            "INSERT INTO texts(rowid, text) VALUES (?, ?)",
            ((position, _searchable(" ".join(_strings(hit)))) for position, hit in enumerate(self._hits)),
        )

    def search(self, query: str, size: int) -> dict[str, Any]:
        """The best `size` records with all words of `query`, as a search response. An empty query matches all.

        `"big cat"` asks for a phrase, `jag*` for a prefix and `-car` for an absence. Nothing else is syntax.
        """
        started = time.perf_counter()
        scores = self.matches(query)
        return {
            "took": round(1000 * (time.perf_counter() - started)),
            "timed_out": False,
            "hits": {
                "total": {"value": len(scores), "relation": "eq"},
                "hits": [self._hits[position] | {"_score": scores[position]} for position in islice(scores, size)],
            },
        }

    def matches(self, query: str) -> dict[int, float]:
        """The place of each record that matches, with its score, best first."""
        wanted, unwanted = _terms(query)
        scores = self._scores(" AND ".join(wanted)) if wanted else dict.fromkeys(range(len(self._hits)), 1.0)
        excluded = self._scores(" OR ".join(unwanted)) if unwanted else {}
        return {position: score for position, score in scores.items() if position not in excluded}

    def _scores(self, expression: str) -> dict[int, float]:
        with self._lock:
            sql = "SELECT rowid, -rank FROM texts WHERE texts MATCH ? ORDER BY rank, rowid"
            return dict(self._database.execute(sql, (expression,)))


def _as_hit(record: Mapping[str, Any], position: int, index: str) -> dict[str, Any]:
    if is_hit(record):
        return {"_index": index, "_id": str(position), **record}
    own_ids = (value for key, value in record.items() if key.lower() in ("id", "_id") and value not in (None, ""))
    return {"_index": index, "_id": str(next(own_ids, position)), "_source": with_json_cells(record)}


def _strings(hit: Mapping[str, Any]) -> Iterator[str]:
    pending = [hit.get("highlight"), hit.get("fields"), hit.get("_source")]
    while pending:
        match pending.pop():
            case str(text):
                yield text
            case dict(values):
                pending.extend(values.values())
            case list(values) if not is_vector(values):
                pending.extend(values)


def _terms(query: str) -> tuple[list[str], list[str]]:
    """The query's wanted and unwanted terms, each quoted so that FTS5 reads none of it as an operator."""
    wanted: list[str] = []
    unwanted: list[str] = []
    for minus, phrase, word in _TERM.findall(query)[:_MOST_TERMS]:
        if words := re.findall(r"[^\W_][^\s\x00-/:-@\[-`{-\x7f]*", _searchable(phrase or word)):
            (unwanted if minus else wanted).append(f'"{" ".join(words)}"' + "*" * word.endswith("*"))
    return wanted, unwanted


def _searchable(text: str) -> str:
    if text.isascii():
        return text
    return _UNSPACED.sub(r" \g<0> ", unicodedata.normalize("NFKC", text.encode(errors="replace").decode()))
