"""The engines' `filter_path` parameter, for the part of a reply that they never see."""

from collections.abc import Iterable
from functools import cache
from typing import Any

Pattern = tuple[str, ...]
Patterns = frozenset[Pattern]
_NOTHING: Any = object()


def filtered(reply: dict[str, Any], filter_path: str | None) -> dict[str, Any]:
    """`reply` with only what `filter_path` keeps. Exclusions apply first."""
    paths = [path.strip() for path in (filter_path or "").split(",") if path.strip()]
    if excluded := [path[1:] for path in paths if path.startswith("-")]:
        reply = _filter(reply, excluded, keep=False)
    if included := [path for path in paths if not path.startswith("-")]:
        reply = _filter(reply, included, keep=True)
    return {} if reply is _NOTHING else reply


def _filter(reply: Any, paths: Iterable[str], keep: bool) -> Any:
    # A reply repeats a few keys many times, so each step is worked out once.
    below = cache(_below)

    def walk(value: Any, patterns: Patterns) -> Any:
        if () in patterns:
            return value if keep else _NOTHING
        if not patterns or not isinstance(value, dict | list):
            return _NOTHING if keep else value
        if isinstance(value, list):
            return [kept for item in value if (kept := walk(item, patterns)) is not _NOTHING] or _NOTHING
        members = {key: walk(member, below(key, patterns)) for key, member in value.items()}
        return {key: member for key, member in members.items() if member is not _NOTHING} or _NOTHING

    return walk(reply, frozenset(tuple(path.split(".")) for path in paths))


def _below(key: str, patterns: Patterns) -> Patterns:
    """What is left to match of each pattern under `key`. A `**` stands for one level or more."""
    staying = {pattern for pattern in patterns if pattern[0] == "**"}
    rests = staying | {pattern[1:] for pattern in patterns if _matches(key, pattern[0])}
    return patterns if rests == patterns else frozenset(rests)  # The same object is the quickest to look up.


def _matches(key: str, glob: str) -> bool:
    """Only `*` is special to the engines."""
    if "*" not in glob:
        return key == glob
    first, *inner, last = glob.split("*")
    at = len(first)
    for part in inner:
        if (at := key.find(part, at)) < 0:
            return False
        at += len(part)
    return key.startswith(first) and key[at:].endswith(last)
