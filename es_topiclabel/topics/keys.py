"""The keys of topics: readable, and safe in a URL or a keyword field."""

import re
from collections.abc import Container
from itertools import chain, count

OTHER_KEY = "_other"
"""Stands for the documents in no topic."""

_SEPARATORS = re.compile(r"[\x00-/:-@\[-`{-\xbf\s\u2000-\u206f\u3000-\u3004\ud800-\udfff]+")


def new_key(label: str, taken: Container[str]) -> str:
    """The label as `sea-kayak`, or as `sea-kayak-2` if that is taken."""
    slug = _SEPARATORS.sub("-", label.lower())[:60].strip("-") or "topic"
    return next(key for key in chain([slug], (f"{slug}-{number}" for number in count(2))) if key not in taken)
