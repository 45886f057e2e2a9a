"""Carrot2's word and label filters, as stop words and banned labels."""

import re
from collections.abc import Mapping
from typing import Any

from es_topiclabel.base.errors import OptionError, unknown

_KINDS = ("exact", "glob", "regexp")
_TOKEN = re.compile(r'"[^"]*"|\'[^\']*\'|\S+')
_WILDCARDS = {"?": r"\S+", "*": r"(?:\S+(?: |$))*", "+": r"(?:\S+(?: |$))+"}


def stop_words(filters: list[Any]) -> tuple[list[str], bool]:
    """The plain words, and whether there were patterns too: stop words have none."""
    entries = _entries(filters)
    words = [entry for kind, entry in entries if kind == "exact" or (kind == "glob" and entry.isalnum())]
    return words, len(words) < len(entries)


def banned_labels(filters: list[Any]) -> list[str]:
    return [_ban(kind, entry) for kind, entry in _entries(filters) if entry.strip()]


def _entries(filters: list[Any]) -> list[tuple[str, str]]:
    entries = []
    for one in filters:
        if not isinstance(one, Mapping):
            raise OptionError('A dictionary must be an array of objects, such as [{"exact": ["sale"]}].')
        for kind, values in one.items():
            if kind not in _KINDS:
                raise OptionError(unknown("kind of dictionary entry", kind, _KINDS))
            if not (isinstance(values, list) and all(isinstance(value, str) for value in values)):
                raise OptionError(f"A dictionary's {kind!r} must be an array of strings.")
            entries += [(kind, value) for value in values]
    return entries


def _ban(kind: str, entry: str) -> str:
    if kind == "regexp":
        return f"/{entry}/"
    if not re.search(r"""[*/]""" if kind == "exact" else r"""[*/?+"']""", entry):
        return entry
    return f"/^{re.escape(entry) if kind == 'exact' else _glob_expression(entry)}$/"


def _glob_expression(glob: str) -> str:
    tokens = [{"*?": "*", "+?": "+"}.get(token, token) for token in _TOKEN.findall(glob)]
    if all(token in _WILDCARDS for token in tokens):
        raise OptionError(f"The glob {glob!r:.100} has only wildcards.")
    return "".join(_token_expression(token, glob) for token in tokens)


def _token_expression(token: str, glob: str) -> str:
    if token in ("*", "+"):
        return _WILDCARDS[token]
    if token == "?":
        word = _WILDCARDS[token]
    elif len(token) > 1 and token[0] == token[-1] and token[0] in "\"'":
        word = re.escape(token[1:-1])
    elif "*" in token:
        raise OptionError(f"The glob {glob!r:.100} has a wildcard inside a word.")
    else:
        word = f"(?i:{re.escape(token)})"
    return f"{word}(?: |$)"
