"""The mistakes that a caller can make or meet, and warnings."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Protocol

LONGEST_NAME = 80
"""Of a misspelt name, no more is compared or quoted."""


class Warn(Protocol):
    """Takes a warning: a sentence for people, and a code for programs. docs/library.md lists the codes."""

    def __call__(self, message: str, code: str) -> None: ...


class TopicLabelError(Exception):
    """Base of every error that this package raises on purpose."""


class OptionError(TopicLabelError):
    """An option is unknown, or its value cannot be used."""

    method: str | None = None
    """The name of the plugin's method that refused it, if one did."""


class InputError(TopicLabelError):
    """Documents or a file cannot be read, or exceed a limit."""


class EngineError(TopicLabelError):
    """The search engine cannot be reached, or refused a request."""


class PluginError(TopicLabelError):
    """A plugin raised, or returned something that breaks its contract."""


def unknown(kind: str, name: object, valid: Iterable[str]) -> str:
    """A message for a misspelt name that offers the nearest valid one."""
    names, name = sorted(valid), str(name)[:LONGEST_NAME]
    if nearest := get_close_matches(name.lower(), names, n=1, cutoff=0.5):
        return f"Unknown {kind} {name!r}. Did you mean {nearest[0]!r}?"
    return f"Unknown {kind} {name!r}. " + (f"Choose from: {', '.join(names)}." if names else "There are none.")
