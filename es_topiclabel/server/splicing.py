"""Edits JSON as bytes, so that all else keeps its spelling (`19.90`), its comments and its faulty UTF-8.

msgspec finds the values without building them. Text that is no JSON is a `ValueError`.
"""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

import msgspec
import numpy as np
from msgspec import Raw

# Strings are matched so that what looks like a comment inside one stays. Between matches, other threads get a turn.
_TEXT_OR_COMMENT = re.compile(rb'((?:[^"/]++|"(?:[^"\\]++|\\.)*+"?){1,999})|//[^\n\r]*|/\*.*?(?:\*/|$)', re.DOTALL)
# Engines allow half a surrogate pair, and Python writes numbers that JSON lacks. msgspec reads neither.
_STAND_INS = {b"\\ud": b"\\u0", b"\\uD": b"\\u0", b"NaN": b"0e0", b"Infinity": b"0.000000"}


def without_comments(text: bytes) -> bytes:
    """Blanks stand for the comments and the byte order mark that engines allow, so that all else keeps its place."""
    text = b"   " + text[3:] if text.startswith(b"\xef\xbb\xbf") else text
    return _TEXT_OR_COMMENT.sub(lambda found: found[1] or b" " * len(found[0]), text)


def items(array: bytes) -> list[bytes]:
    elements, strict = _decoded(array, list[Raw])
    return [array[_place(element, strict)] for element in elements]


def as_array(values: Iterable[bytes]) -> bytes:
    return b"[%s]" % b",".join(values)


def value_of(text: bytes, key: str) -> bytes | None:
    place, _ = _find(text, key)
    return text[place] if place else None


def without(text: bytes, key: str) -> bytes:
    """An object without one member and its comma."""
    place, strict = _find(text, key)
    if not place:
        return text
    start = strict.rindex(b'"', 0, strict.rindex(b'"', 0, place.start))
    if (before := strict[:start].rstrip()).endswith(b","):
        return text[: len(before) - 1] + text[place.stop :]
    return text[:start] + text[len(text) - len(strict[place.stop :].lstrip(b", \t\r\n")) :]


def with_member(text: bytes, key: str, value: bytes) -> bytes:
    """An object in which `key` has this value: in its old place, or else at the end."""
    place, strict = _find(text, key)
    if not place:
        place = slice(end := strict.rindex(b"}"), end)
        value = b'%s"%s":%s' % (b"," if b'"' in strict else b"", key.encode(), value)
    return b"".join([memoryview(text)[: place.start], value, memoryview(text)[place.stop :]])


def with_topics(reply: bytes, topics: bytes | None) -> bytes:
    """A search reply with `ext.topiclabel`, beside anything that the engine put into `ext`."""
    ext = value_of(reply, "ext") if b'"ext"' in reply else None
    return with_member(reply, "ext", with_member(ext or b"{}", "topiclabel", topics)) if topics else reply


def _find(text: bytes, key: str) -> tuple[slice | None, bytes]:
    found, strict = _decoded(text, _object_with(key))
    return _place(found.value, strict) if found.value else None, strict


@cache
def _object_with(key: str) -> type:
    return msgspec.defstruct("Object", [("value", Raw, Raw())], rename={"value": key})


def _decoded(text: bytes, kind: type) -> tuple[Any, bytes]:
    """The value, and the strict JSON of the same length that it points into."""
    try:
        return msgspec.json.decode(text, type=kind), text
    except msgspec.DecodeError:
        strict = without_comments(text)
        for lax, stand_in in _STAND_INS.items():
            strict = strict.replace(lax, stand_in)
        return msgspec.json.decode(strict, type=kind), strict


def _place(value: Raw, text: bytes) -> slice:
    """A `Raw` is a view into the text that was decoded."""
    start = np.frombuffer(value, np.uint8).ctypes.data - np.frombuffer(text, np.uint8).ctypes.data
    return slice(start, start + len(value))
