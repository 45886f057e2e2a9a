"""JSON, JSON Lines, bulk files and saved search responses."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from es_topiclabel.errors import InputError

_START = re.compile(r'\s*(\{\s*["}]|\[\s*["{\]])')
_SPACE = re.compile(r"\s*")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_LIST_NAMES = ("hits", "documents", "docs", "response", "results", "records", "items", "data", "rows", "texts")

# Python and pandas write NaN for a missing value, and people leave raw line breaks in strings.
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)


def looks_like_json(text: str) -> bool:
    return _START.match(text) is not None


def records(text: str, unwrap: bool, warn: Callable[[str], None]) -> list[dict[str, Any]]:
    """The records in one JSON value, or in several that follow each other."""
    values = _parse(text)
    if any(map(_is_partial_response, values)):
        warn("The saved search timed out or lost shards, so its hits are incomplete.")
    if unwrap and len(values) == 1 and isinstance(values[0], dict):
        values = [_documents_inside(values[0])]
    items = [item for value in values for item in _items(value)]
    return [_record(item, number) for number, item in enumerate(_without_bulk_actions(items), 1)]


def _parse(text: str) -> list[Any]:
    try:
        values = list(_values(text))
        if _SURROGATE_ESCAPE.search(text):
            # Text that was cut inside an emoji leaves half a pair, which no later stage could encode.
            values = json.loads(json.dumps(values, ensure_ascii=False).encode(errors="replace"))
    except json.JSONDecodeError as error:
        found = repr(text[error.pos : error.pos + 20].partition("\n")[0]) if text[error.pos :] else "the end"
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"invalid JSON in {place}: {error.msg.removesuffix(' at')}, at {found}.") from None
    except (RecursionError, ValueError):
        raise InputError("the JSON is nested too deeply, or holds a number of thousands of digits.") from None
    return values


def _values(text: str) -> Iterator[Any]:
    position = 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        value, position = _DECODER.raw_decode(text, space.end())
        yield value


def _items(value: Any) -> list[Any]:
    """A list's items, a search response's hits, or else the value alone."""
    match value:
        case list():
            return value
        case {"hits": {"hits": list(hits)}}:
            return hits
    return [value]


def _is_partial_response(value: Any) -> bool:
    match value:
        case {"hits": _, "timed_out": True}:
            return True
        case {"hits": _, "_shards": {"failed": failed}}:
            return bool(failed)
    return False


def _documents_inside(envelope: dict[str, Any]) -> Any:
    if "error" in envelope and "status" in envelope:
        raise InputError(f"it is a search engine's error reply, with status {envelope['status']}, and has no hits.")
    for name in _LIST_NAMES:
        if isinstance(inner := envelope.get(name), list):
            return inner
        if isinstance(inner, dict) and any(isinstance(inner.get(key), list) for key in _LIST_NAMES):
            return _documents_inside(inner)
    lists = [name for name, value in envelope.items() if isinstance(value, list) and value and type(value[0]) is dict]
    if len(lists) == 1:
        return envelope[lists[0]]
    if lists:
        raise InputError(f"it holds several lists of objects ({', '.join(lists)}). Save the one with the documents.")
    if "_source" in envelope or any(isinstance(value, str) for value in envelope.values()):
        return envelope
    raise InputError("its JSON object holds no list of documents. Save a list (in pandas: orient='records').")


def _without_bulk_actions(items: list[Any]) -> list[Any]:
    """In a file for the `_bulk` API every other line is an action, which names the document after it."""
    targets = [_bulk_target(item) for item in items[::2]]
    if len(items) % 2 or None in targets:
        return items
    return [{**(target or {}), "_source": source} for target, source in zip(targets, items[1::2], strict=True)]


def _bulk_target(item: Any) -> dict[str, Any] | None:
    match item:
        case {"index": dict(target)} | {"create": dict(target)} if len(item) == 1:
            return target
    return None


def _record(item: Any, number: int) -> dict[str, Any]:
    if isinstance(item, dict):
        return item
    if item is None or isinstance(item, str):
        return {"text": item}
    raise InputError(f"item {number} is {json.dumps(item):.40}, but a document must be an object or a string.")
