"""Which fields hold the text: the ones asked for, or the prose found."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence

from es_topiclabel.base.errors import Warn, unknown
from es_topiclabel.sources.paths import matches
from es_topiclabel.sources.prose import Field, choose_prose
from es_topiclabel.sources.records import Record

_MOST_FIELDS = 100
"""A pattern with more matches is read as one field, since each field costs a pass through all records."""
_MOST_NAMED_KEYS = 10
_RARE = 0.25
_SPARSE = 0.02
_DEEPEST_KEY = 5
_IDENTIFIER = re.compile(r"(^|[._])(id|index|url|uri|link|path|date|email)$", re.IGNORECASE)


def prose_fields(records: Sequence[Record], skipped: Collection[str | None]) -> list[str]:
    """The fields that read like text, or failing that, all that hold words."""
    texts: defaultdict[str, list[str]] = defaultdict(list)
    for record in records:
        for path, value in record.paths():
            if isinstance(value, str):
                texts[path].append(value)
    for path in list(texts):  # `message.keyword` repeats `message`.
        if (parent := texts.get(path.rpartition(".")[0])) and set(parent).intersection(texts[path]) - {"", "-"}:
            del texts[path]
    patterns = list(filter(None, skipped))
    fields = [
        Field(path, values)
        for path, values in sorted(_without_varying_keys(texts, len(records)).items())
        if any(values) and not _IDENTIFIER.search(path) and not any(matches(path, pattern) for pattern in patterns)
    ]
    chosen = choose_prose(fields)
    paths = [field.path for field in chosen]
    if len(paths) > _MOST_FIELDS and sum(field.count for field in chosen) < _SPARSE * len(paths) * len(records):
        return ["*"]
    wildcards = [path for path in paths if "*" in path.split(".")][:_MOST_FIELDS]
    return [path for path in paths if not any(path != wildcard and matches(path, wildcard) for wildcard in wildcards)]


def resolve_field(records: Sequence[Record], path: str, warn: Warn) -> list[str]:
    """The fields that `path` stands for: itself, its matches if it has a `*`, or itself in another case."""
    if not records or ("*" not in path and any(record.values(path) for record in records)):
        return [path]
    present = {found for record in records for found, _ in record.paths()}
    if found := sorted(each for each in present if matches(each, path)):
        return found if len(found) <= _MOST_FIELDS else [path]
    warn(unknown("field", path, present), "unknown_field")
    return []


def _without_varying_keys(texts: Mapping[str, list[str]], records: int) -> Mapping[str, list[str]]:
    """Keys that are data, like the user in `comments.u123`, become `*`: they are many, and each is rare."""
    for depth in range(1, min(_DEEPEST_KEY, max((path.count(".") for path in texts), default=0)) + 1):
        steps = {path: path.split(".", depth + 1) for path in texts if path.count(".") >= depth}
        uses: Counter[tuple[str, ...]] = Counter()
        for path, parts in steps.items():
            key = tuple(parts[: depth + 1])
            uses[key] = max(uses[key], len(texts[path]))
        rare = {key for key, count in uses.items() if count <= max(1, _RARE * records)}
        siblings = Counter(key[:-1] for key in rare)
        merged: defaultdict[str, list[str]] = defaultdict(list)
        for path, values in texts.items():
            parts = steps.get(path, [])
            varies = tuple(parts[: depth + 1]) in rare and siblings[tuple(parts[:depth])] > _MOST_NAMED_KEYS
            merged[".".join([*parts[:depth], "*", *parts[depth + 1 :]]) if varies else path] += values
        texts = merged
    return texts
