"""Strings, dicts and engine hits, seen alike: an identity, and values found by path."""

import inspect
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

import orjson

from es_topiclabel.base import limits
from es_topiclabel.base.errors import InputError
from es_topiclabel.sources.paths import follow, is_missing, is_vector, leaves, matches

HIT_SECTIONS = ("_source", "fields", "highlight")
ID_KEYS = ("_id", "id", "ID", "Id")
STRING_FIELD = "text"


@dataclass(slots=True)
class Record:
    """One input document."""

    content: Mapping[str, Any]
    """The dict as given; for an engine hit, the whole hit."""
    source: Mapping[str, Any]
    """The same dict, with its cells of JSON opened; for an engine hit, its `_source`."""
    id: str | None = None
    is_hit: bool = False
    index: str | None = None
    routing: str | None = None

    def values(self, path: str) -> list[Any]:
        """The scalars at a dotted path. A hit is searched in `_source`, then `fields`, then `highlight`.

        A path with a `*` stands for the texts of all that match it.
        """
        if type(value := self.source.get(path)) is str:
            return [value]
        if type(value) is list and is_vector(value):
            return value
        sections = self.sections()
        if self.is_hit and path.partition(".")[0] in self.content:
            sections.append(self.content)
        for section in sections:
            found: list[Any] = []
            follow(section, path, found)
            if not found and "*" in path:
                found = [leaf for at, leaf in leaves(section, "") if isinstance(leaf, str) and matches(at, path)]
            if found:
                return found
        return []

    def paths(self) -> Iterator[tuple[str, Any]]:
        """Every scalar with its path; `None` too, since it shows that the field exists. A vector counts as one."""
        for section in self.sections():
            yield from leaves(section, "")

    def sections(self) -> list[Mapping[str, Any]]:
        if not self.is_hit:
            return [self.source]
        return [section for name in HIT_SECTIONS if isinstance(section := self.content.get(name), Mapping)]


def as_records(documents: Iterable[Any]) -> list[Record]:
    """The records of one request, from whatever `as_documents` takes."""
    given = list(islice(as_documents(documents), limits.MAX_DOCUMENTS + 1))
    if len(given) > limits.MAX_DOCUMENTS:
        raise InputError(f"Too many documents: the limit is {limits.MAX_DOCUMENTS:,} a request.")
    return [_as_record(document, position) for position, document in enumerate(given)]


def as_documents(documents: Any) -> Iterable[Any]:
    """Strings, dicts or hits: as given, or out of a search response, a DataFrame or an object's `to_dict()`."""
    if hasattr(documents, "columns") and hasattr(documents, "to_dict"):
        documents = documents.rename(columns=str).to_dict("records")
    elif hasattr(documents, "to_dict") and not hasattr(documents, "dtype"):  # A pandas Series is a list of texts.
        documents = _from_object(documents)
    documents = getattr(documents, "body", documents)
    if isinstance(documents, Mapping) and isinstance(documents.get("hits"), Mapping):
        documents = documents["hits"].get("hits", [])
    if isinstance(documents, str | bytes | Mapping) or not isinstance(documents, Iterable):
        raise InputError(f"Documents must be a list of strings, dicts or hits, not one {type(documents).__name__}.")
    return documents


def as_text(value: object) -> str:
    try:
        return str(value)
    except ValueError:  # Python refuses to spell such a number, since that takes quadratic time.
        raise InputError("A document holds a number of thousands of digits. Give it as a string.") from None


def _from_object(documents: Any) -> Any:
    # The `to_dict()` of a DSL's `Search` is its request. Its hits are in the response.
    if hasattr(documents, "execute"):
        if inspect.iscoroutinefunction(documents.execute):
            raise InputError("This search is asynchronous: give the response of 'await search.execute()'.")
        documents = documents.execute()
    plain = documents.to_dict()
    is_other_view = isinstance(plain, Mapping) and "hits" not in plain
    return documents if is_other_view and isinstance(documents, Iterable) else plain


def _as_record(document: object, position: int) -> Record:
    if type(document) is not dict:
        if isinstance(document, str) or is_missing(document):
            document = {STRING_FIELD: document}
        elif not isinstance(document, Mapping):
            document = _as_mapping(document, position)
    identity = None
    for key in ID_KEYS:
        if key in document:
            identity = _text(document[key])
            break
    if is_hit(document):
        source = given if isinstance(given := document.get("_source"), Mapping) else {}
        return Record(document, source, identity, True, _text(document.get("_index")), _text(document.get("_routing")))
    return Record(document, with_json_cells(document), identity)


def is_hit(document: Mapping[str, Any]) -> bool:
    """A table may have the columns `_id` and `_index` too, but a hit keeps its text in a section."""
    if "_id" not in document and "_index" not in document:
        return isinstance(document.get("_source"), Mapping)
    cells = (value for key, value in document.items() if key == "_source" or not str(key).startswith("_"))
    has_sections = any(isinstance(document.get(name), Mapping) for name in HIT_SECTIONS)
    return has_sections or ("_index" in document and not any(isinstance(cell, str) for cell in cells))


def with_json_cells(row: Mapping[str, Any]) -> Mapping[str, Any]:
    """A cell that holds a JSON object stands for its fields. Those of `_source` are the row's own."""
    for key, cell in row.items() if len(row) > 1 or STRING_FIELD not in row else ():
        if type(cell) is str and cell.startswith("{"):
            with suppress(orjson.JSONDecodeError):
                inner, others = orjson.loads(cell), {name: row[name] for name in row if name != key}
                row = others | (inner if str(key).lower() == "_source" else {key: inner})
    return row


def _as_mapping(document: Any, position: int) -> Mapping[str, Any]:
    if not hasattr(document, "to_dict") or not isinstance(plain := document.to_dict(), Mapping):
        raise InputError(f"Document {position} is of type {type(document).__name__}; give a string, a dict or a hit.")
    # A DSL's hit keeps its identity apart from its source.
    meta = getattr(document, "meta", None)
    if hasattr(meta, "to_dict") and "id" in (identity := meta.to_dict()):  # type: ignore[union-attr]
        return {f"_{key}": identity[key] for key in ("index", "id", "routing") if key in identity} | {"_source": plain}
    return plain


def _text(value: object) -> str | None:
    return value if type(value) is str else None if is_missing(value) else as_text(value)
