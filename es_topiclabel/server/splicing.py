"""Edits JSON as bytes, so that all else keeps its spelling (`19.90`), its comments and its faulty UTF-8.

Values are skipped, never parsed. RE2 does that without the interpreter's lock. Text that is no JSON is a `ValueError`.
"""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

import re2

_STRING = rb'"(?:[^"\\]|\\.)*"'
_COMMENT = rb"/\*(?:[^*]|\*+[^*/])*\*+/|//[^\n\r]*[\n\r]"
_LEVELS_IN_ONE_STEP = 32
# Enough for 10,000 hits, or for a hundred that nest as deep as an engine allows.
_MAX_STEPS = 200_000
_DEPTH_CHANGE = {b"[": 1, b"{": 1, b"]": -1, b"}": -1}


def _compiled(pattern: bytes) -> Any:
    options = re2.Options()
    options.encoding, options.dot_nl = re2.Options.Encoding.LATIN1, True
    return re2.compile(pattern, options)


def _balanced(levels: int) -> bytes:
    """A pattern for text whose brackets pair up and nest no deeper than `levels`."""
    inner = rb"|[\[{]%s[\]}]" % _balanced(levels - 1) if levels else b""
    return rb'(?:[^"\[\]{}/]|%s|%s%s)*' % (_STRING, _COMMENT, inner)


_BALANCED = _compiled(_balanced(_LEVELS_IN_ONE_STEP))
_LEAD = _compiled(rb"(?:\xef\xbb\xbf)?(?:\s|%s)*" % _COMMENT)
_GAP = _compiled(rb"(?:[\s,:]|%s)*" % _COMMENT)
_SCALAR = _compiled(rb"%s|[\w.+-]+" % _STRING)
# Strings are matched so that what looks like a comment inside one stays. An unclosed one runs to the end.
_STRING_OR_COMMENT = re.compile(rb'("(?:[^"\\]++|\\.)*+"?)|//[^\n\r]*|/\*.*?(?:\*/|$)', re.DOTALL)


class Member(NamedTuple):
    """Where a key and its value stand in the text of an object."""

    key: slice
    value: slice
    after_last: int | None
    """The end of the member before it, if there is one."""


def items(array: bytes) -> Iterator[bytes]:
    return (array[span] for span in _children(array, b"["))


def parts(text: bytes, most: int) -> list[bytes]:
    """The elements of an array, or the keys and values of an object in turn, unless they are more than `most`."""
    spans = list(islice(_children(text, b"[" if text.startswith(b"[") else b"{"), most + 1))
    if len(spans) > most:
        raise ValueError("it has too many parts")
    return [text[span] for span in spans]


def as_array(values: Iterable[bytes]) -> bytes:
    return b"".join([b"[", b",".join(values), b"]"])


def find(text: bytes, key: str, start: int = 0) -> Member | None:
    """The first member with this key of the object at `start`. What follows it is not read."""
    quoted, after_last, spans = json.dumps(key).encode(), None, _children(text, b"{", start)
    for name, value in zip(spans, spans, strict=True):
        if text.startswith(quoted, name.start):
            return Member(name, value, after_last)
        after_last = value.stop
    return None


def value_of(text: bytes, key: str) -> bytes | None:
    return text[member.value] if (member := find(text, key)) else None


def is_empty(text: bytes, start: int = 0) -> bool:
    return next(_children(text, b"{", start), None) is None


def first_object(text: bytes) -> bytes:
    """An object without the text that follows it."""
    return text[: _closing(text) + 1]


def without(text: bytes, member: Member) -> bytes:
    """An object without one member and its comma."""
    if member.after_last is not None:
        return _replaced(text, slice(member.after_last, member.value.stop), b"")
    return _replaced(text, slice(member.key.start, _GAP.match(text, member.value.stop).end()), b"")


def with_member(text: bytes, key: str, value: bytes) -> bytes:
    """An object in which `key` has this value: in its old place, or else at the end."""
    if f'"{key}"'.encode() in text and (member := find(text, key)):
        return _replaced(text, member.value, value)
    end = _closing(text)
    return _replaced(text, slice(end, end), b'%s"%s":%s' % (b"" if is_empty(text) else b",", key.encode(), value))


def with_topics(reply: bytes, topics: bytes | None) -> bytes:
    """A search reply with `ext.topiclabel`, beside anything that the engine put into `ext`."""
    if topics is None:
        return reply
    ext = value_of(reply, "ext") if b'"ext"' in reply else None
    return with_member(reply, "ext", with_member(ext or b"{}", "topiclabel", topics))


def without_comments(text: bytes) -> bytes:
    return _STRING_OR_COMMENT.sub(lambda found: found[1] or b" ", text)


def _replaced(text: bytes, span: slice, new: bytes) -> bytes:
    view = memoryview(text)
    return b"".join([view[: span.start], new, view[span.stop :]])


def _opening(text: bytes, bracket: bytes, start: int = 0) -> int:
    at: int = _LEAD.match(text, start).end()
    if not text.startswith(bracket, at):
        raise ValueError(f"{bracket.decode()!r} is missing")
    return at


def _closing(text: bytes) -> int:
    return _end_of_container(text, _opening(text, b"{"), iter(range(_MAX_STEPS))) - 1


def _children(text: bytes, bracket: bytes, at: int = 0) -> Iterator[slice]:
    """Each element of an array, or each key and each value of an object."""
    end, steps = _opening(text, bracket, at) + 1, iter(range(_MAX_STEPS))
    for _ in steps:
        start = _GAP.match(text, end).end()
        if text.startswith((b"]", b"}"), start):
            return
        scalar = None if text.startswith((b"[", b"{"), start) else _SCALAR.match(text, start)
        end = scalar.end() if scalar else _end_of_container(text, start, steps)
        yield slice(start, end)
    raise ValueError("it has too many parts")


def _end_of_container(text: bytes, at: int, steps: Iterator[int]) -> int:
    depth = 0
    for _ in steps:
        if (bracket := text[at : at + 1]) not in _DEPTH_CHANGE:
            raise ValueError(f"it breaks off at byte {at}")
        if (depth := depth + _DEPTH_CHANGE[bracket]) == 0:
            return at + 1
        at = _BALANCED.match(text, at + 1).end()
    raise ValueError("it nests too deep")
