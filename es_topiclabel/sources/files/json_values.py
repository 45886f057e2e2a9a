"""JSON, JSON Lines, bulk files and saved search responses."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise
from typing import Any

from es_topiclabel.base import exact_json
from es_topiclabel.base.errors import InputError
from es_topiclabel.sources.files.contents import BulkRecord, Numbered, Reading
from es_topiclabel.sources.files.streams import too_large

_START = re.compile(r'\s*(\{\s*["}]|\[\s*["{\]])')
_NOT_SPACE = re.compile(r"\S")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_LIST_NAMES = ("hits", "documents", "docs", "response", "results", "records", "items", "data", "rows", "texts")
_ACTIONS = ("index", "create", "update", "delete")
_SAMPLE_ITEMS = 200

# Python and pandas write NaN for a missing value, and people leave raw line breaks in strings.
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)


def looks_like_json(text: str) -> bool:
    return _START.match(text) is not None


def records(blocks: Iterable[str], reading: Reading) -> Numbered:
    """The records in one JSON value, or in several that follow each other."""
    values = _checked_responses(_values(iter(blocks), reading.max_bytes, reading.exact), reading)
    first = list(islice(values, 2))
    if reading.unwrap and len(first) == 1 and isinstance(first[0], dict):
        envelope, first = first[0], [inside := _documents_inside(first[0])]
        reading.found.envelope = envelope if all(isinstance(item, dict) for item in inside) else None
    items = (item for value in chain(first, values) for item in _items(value))
    return ((number, _record(item, number)) for number, item in enumerate(_without_bulk_actions(items), 1))


def _values(blocks: Iterator[str], max_bytes: int, exact: bool) -> Iterator[Any]:
    text, position, lines_before = "", 0, 0
    while True:
        try:
            value, position = _value_at(text, position, exact)
        except json.JSONDecodeError as error:
            is_cut_off = error.pos == len(text) or error.msg.startswith("Unterminated string")
            if not is_cut_off or not (more := _at_least(len(text) - position, blocks)):
                if text[position:].strip():
                    raise _invalid(error, lines_before) from None
                return
            if len(text) - position > max_bytes:
                raise InputError(f"{too_large(max_bytes)} Save it as JSON Lines, which has none.") from None
            lines_before += text.count("\n", 0, position)
            text, position = text[position:] + more, 0
        else:
            yield value


def _value_at(text: str, position: int, exact: bool) -> tuple[Any, int]:
    start = found.start() if (found := _NOT_SPACE.search(text, position)) else len(text)
    try:
        value, end = (exact_json.DECODER if exact else _DECODER).raw_decode(text, start)
        if not exact and _SURROGATE_ESCAPE.search(text, start, end):
            # Text that was cut inside an emoji leaves half a pair, which no later stage could encode.
            value = json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
    except json.JSONDecodeError:
        raise
    except (RecursionError, ValueError):
        raise InputError("the JSON is nested too deeply, or holds a number of thousands of digits.") from None
    return value, end


def _at_least(characters: int, blocks: Iterator[str]) -> str:
    """Doubling the text keeps the repeated attempts at one long value linear."""
    taken = []
    for block in blocks:
        taken.append(block)
        if (characters := characters - len(block)) <= 0:
            break
    return "".join(taken)


def _invalid(error: json.JSONDecodeError, lines_before: int) -> InputError:
    rest = error.doc[error.pos : error.pos + 20]
    found = repr(rest.partition("\n")[0]) if rest else "the end"
    place = f"line {lines_before + error.lineno}, column {error.colno}"
    return InputError(f"invalid JSON in {place}: {error.msg.removesuffix(' at')}, at {found}.")


def _checked_responses(values: Iterator[Any], reading: Reading) -> Iterator[Any]:
    for value in values:
        if _is_partial_response(value):
            reading.warn("The saved search timed out or lost shards, so its hits are incomplete.")
            yield from chain([value], values)
        else:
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


def _without_bulk_actions(items: Iterator[Any]) -> Iterator[Any]:
    """In a file for the `_bulk` API, an action names the document after it. Updates and deletions are no documents."""
    first = list(islice(items, _SAMPLE_ITEMS))
    items = chain(first, items)
    # Of two lines in a row, one at least is an action.
    if not (first and _action(first[0]) and all(_action(one) or _action(other) for one, other in pairwise(first))):
        yield from items
        return
    record, lines = None, list[Any]()
    for action in items:
        kind = _action(action)
        if not kind or (source := {} if kind == "delete" else next(items, None)) is None:
            raise InputError(f"{json.dumps(action):.60} is no bulk action with a document after it.")
        if kind in ("index", "create"):
            if record:
                yield record
                lines = []
            record = BulkRecord(action[kind], _source=source)
            record.lines = lines
        lines += [action] if kind == "delete" else [action, source]
    if not record:
        raise InputError("its bulk actions only update or delete, so it holds no documents.")
    yield record


def _action(item: Any) -> str | None:
    is_single = isinstance(item, dict) and len(item) == 1
    return next((kind for kind in _ACTIONS if is_single and isinstance(item.get(kind), dict)), None)


def _record(item: Any, number: int) -> dict[str, Any]:
    if isinstance(item, dict):
        return item
    if item is None or isinstance(item, str):
        return {"text": item}
    raise InputError(f"item {number} is {json.dumps(item):.40}, but a document must be an object or a string.")
