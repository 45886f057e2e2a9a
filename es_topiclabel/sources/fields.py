"""Which fields hold the text: the ones asked for, or the prose found."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from fnmatch import fnmatchcase

from es_topiclabel.errors import Warn, unknown
from es_topiclabel.sources.records import Record

PROSE_WORDS = 2.5
"""Words in a mean value from which a field is prose; names, tags and dates stay below."""
HEADINGS = frozenset({"title", "name", "headline", "subject", "heading", "text"})

_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]{2}|(?<![^\s>(\"'])[^\W\d_][^\s<@=/]++(?![@=/])")
_IDENTIFIER = re.compile(r"(^|[._])(id|index|url|uri|link|path|date|email)$", re.IGNORECASE)


def prose_fields(records: Sequence[Record], skipped: Collection[str | None]) -> list[str]:
    """The fields that read like text, or failing that, all that hold words."""
    words: Counter[str] = Counter()
    values: Counter[str] = Counter()
    for record in records:
        for path, value in record.paths():
            if isinstance(value, str) and value:
                words[path] += len(_WORD.findall(value, 0, 60))
                values[path] += 1
    taken = {path for path in values for pattern in skipped if pattern and _matches(path, pattern)}
    paths = sorted(path for path in values if path not in taken and not _IDENTIFIER.search(path))
    prose = [path for path in paths if words[path] >= PROSE_WORDS * values[path] or path.lower() in HEADINGS]
    return prose or [path for path in paths if words[path]]


def resolve_field(records: Sequence[Record], path: str, warn: Warn) -> list[str]:
    """The fields that `path` stands for: itself, its matches if it has a `*`, or itself in another case."""
    if not records or ("*" not in path and any(record.values(path) for record in records)):
        return [path]
    present = {found for record in records for found, _ in record.paths()}
    if matches := sorted(found for found in present if _matches(found, path)):
        return matches
    warn(unknown("field", path, present), "unknown_field")
    return []


def _matches(path: str, pattern: str) -> bool:
    return fnmatchcase(path.lower(), pattern.lower().replace("[", "[[]"))
