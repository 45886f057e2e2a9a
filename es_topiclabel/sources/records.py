"""Strings, dicts and engine hits, seen alike: an identity, and values found by path."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from es_topiclabel import limits
from es_topiclabel.errors import InputError

HIT_SECTIONS = ("_source", "fields", "highlight")
ID_KEYS = ("_id", "id", "ID", "Id")
STRING_FIELD = "text"
_PANDAS_BLANKS = ("NAType", "NaTType")
_SHORTEST_VECTOR = 16
_NUMBER = (float, int, np.number)


@dataclass(slots=True)
class Record:
    """One input document."""

    content: Mapping[str, Any]
    """The dict as given; for an engine hit, the whole hit."""
    source: Mapping[str, Any]
    """The same dict; for an engine hit, its `_source`."""
    id: str | None = None
    is_hit: bool = False
    index: str | None = None
    routing: str | None = None

    def values(self, path: str) -> list[Any]:
        """The scalars at a dotted path. A hit is searched in `_source`, then `fields`, then `highlight`."""
        if type(value := self.source.get(path)) is str:
            return [value]
        sections = self.sections()
        if self.is_hit and path.partition(".")[0] in self.content:
            sections.append(self.content)
        for section in sections:
            if found := list(_follow(section, path)):
                return found
        return []

    def paths(self) -> Iterator[tuple[str, Any]]:
        """Every scalar with its path; `None` too, since it shows that the field exists."""
        for section in self.sections():
            yield from _leaves(section, "")

    def sections(self) -> list[Mapping[str, Any]]:
        if not self.is_hit:
            return [self.content]
        return [section for name in HIT_SECTIONS if isinstance(section := self.content.get(name), Mapping)]


def as_records(documents: Iterable[Any]) -> list[Record]:
    """Records from strings, dicts, engine hits, a whole search response or a DataFrame."""
    if hasattr(documents, "columns") and hasattr(documents, "to_dict"):
        documents = documents.rename(columns=str).to_dict("records")  # type: ignore[attr-defined]
    documents = getattr(documents, "body", documents)
    if isinstance(documents, Mapping) and isinstance(documents.get("hits"), Mapping):
        documents = documents["hits"].get("hits", [])
    if isinstance(documents, str | bytes | Mapping) or not isinstance(documents, Iterable):
        raise InputError(f"Documents must be a list of strings, dicts or hits, not one {type(documents).__name__}.")
    given = list(islice(documents, limits.MAX_DOCUMENTS + 1))
    if len(given) > limits.MAX_DOCUMENTS:
        raise InputError(f"Too many documents: the limit is {limits.MAX_DOCUMENTS:,} a request.")
    return [_as_record(document, position) for position, document in enumerate(given)]


def is_vector(value: object) -> bool:
    """Whether `value` is a long list of numbers. Only its ends are looked at, since walking vectors is slow."""
    if isinstance(value, np.ndarray):
        return value.ndim == 1 and value.dtype.kind in "iuf" and len(value) >= _SHORTEST_VECTOR
    if not isinstance(value, list | tuple) or len(value) < _SHORTEST_VECTOR:
        return False
    return isinstance(value[0], _NUMBER) and isinstance(value[-1], _NUMBER) and not _is_missing(value[0])


def _as_record(document: object, position: int) -> Record:
    if type(document) is not dict:
        if isinstance(document, str) or _is_missing(document):
            document = {STRING_FIELD: document}
        elif not isinstance(document, Mapping):
            raise InputError(
                f"Document {position} is of type {type(document).__name__}; give a string, a dict or a hit."
            )
    identity = None
    for key in ID_KEYS:
        if key in document:
            identity = _text(document[key])
            break
    if "_source" in document or "_index" in document or ("_id" in document and _has_sections(document)):
        source = given if isinstance(given := document.get("_source"), Mapping) else {}
        return Record(document, source, identity, True, _text(document.get("_index")), _text(document.get("_routing")))
    return Record(document, document, identity)


def _has_sections(document: Mapping[str, Any]) -> bool:
    return any(isinstance(document.get(name), Mapping) for name in HIT_SECTIONS)


def _text(value: object) -> str | None:
    return value if type(value) is str else None if _is_missing(value) else str(value)


def _is_missing(value: object) -> bool:
    """`None`, or an empty cell of a table: NaN, and pandas' NA and NaT."""
    return value is None or (isinstance(value, float) and math.isnan(value)) or type(value).__name__ in _PANDAS_BLANKS


def _follow(value: Any, path: str) -> Iterator[Any]:
    """A key may hold dots itself, and a list may stand at any step."""
    if not path:
        yield from (leaf for _, leaf in _leaves(value, "") if leaf is not None)
    elif isinstance(value, list | tuple | np.ndarray):
        for element in value:
            yield from _follow(element, path)
    elif isinstance(value, Mapping):
        key = ""
        for step in path.split("."):
            key = f"{key}.{step}" if key else step
            if key in value:
                yield from _follow(value[key], path[len(key) + 1 :])


def _leaves(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, Mapping):
        for key, inner in value.items():
            yield from _leaves(inner, f"{path}.{key}" if path else str(key))
    elif isinstance(value, np.ndarray | np.generic):
        yield from _leaves(value.tolist(), path)
    elif isinstance(value, list | tuple):
        for element in value or [None]:
            yield from _leaves(element, path)
    else:
        yield path, None if _is_missing(value) else value
