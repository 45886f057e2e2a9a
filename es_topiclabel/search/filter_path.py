"""The engines' `filter_path` parameter, for the part of a reply that they never see."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Any

Pattern = tuple[str, ...]
_NOTHING: Any = object()


def filtered(reply: dict[str, Any], filter_path: str | None) -> dict[str, Any]:
    """`reply` with only what `filter_path` keeps. Exclusions apply first."""
    paths = [path.strip() for path in (filter_path or "").split(",") if path.strip()]
    if excluded := {tuple(path[1:].split(".")) for path in paths if path.startswith("-")}:
        reply = _filter(reply, excluded, keep=False)
    if included := {tuple(path.split(".")) for path in paths if not path.startswith("-")}:
        reply = _filter(reply, included, keep=True)
    return {} if reply is _NOTHING else reply


def _filter(value: Any, patterns: set[Pattern], keep: bool) -> Any:
    if () in patterns:
        return value if keep else _NOTHING
    if not patterns or not isinstance(value, dict | list):
        return _NOTHING if keep else value
    if isinstance(value, list):
        items = (_filter(item, patterns, keep) for item in value)
        return [item for item in items if item is not _NOTHING] or _NOTHING
    members = {key: _filter(member, _below(key, patterns), keep) for key, member in value.items()}
    return {key: member for key, member in members.items() if member is not _NOTHING} or _NOTHING


def _below(key: str, patterns: set[Pattern]) -> set[Pattern]:
    """What is left to match of each pattern under `key`."""
    return {rest for pattern in patterns for rest in _rests(key, pattern)}


def _rests(key: str, pattern: Pattern) -> Sequence[Pattern]:
    if pattern[0] == "**":  # One level or more.
        return [pattern, pattern[1:]]
    return [pattern[1:]] if fnmatchcase(key, pattern[0]) else []
