"""The text of each record, within the request's limits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from es_topiclabel import limits
from es_topiclabel.options import Options
from es_topiclabel.sources.fields import prose_fields, resolve_field
from es_topiclabel.sources.records import Record


@dataclass(frozen=True)
class Documents:
    """Records sorted by their content, so that no later stage can depend on the order of the input."""

    records: list[Record]
    positions: list[int]
    boosts: dict[str, float]
    texts: list[tuple[str, ...]]
    """For each record, the text of each field; a line break parts the elements of an array."""


def read_documents(records: Sequence[Record], options: Options, warn: Callable[[str], None]) -> Documents:
    if options.fields:
        asked = options.boosts().items()
        boosts = {field: boost for path, boost in asked for field in resolve_field(records, path, warn)}
    else:
        boosts = dict.fromkeys(prose_fields(records, {options.group_by, options.language_field}), 1.0)
        if records and not boosts:
            warn("No field with text was found. Name one with the option 'fields'.")
    texts = _within_limits([tuple([_text(record, field) for field in boosts]) for record in records], warn)
    positions = sorted(range(len(records)), key=lambda at: (texts[at], records[at].id or "", records[at].index or ""))
    return Documents([records[at] for at in positions], positions, boosts, [texts[at] for at in positions])


def _text(record: Record, field: str) -> str:
    # NaN, which differs from itself, is a table's empty cell.
    return "\n".join([str(value) for value in record.values(field) if value == value])


def _within_limits(texts: list[tuple[str, ...]], warn: Callable[[str], None]) -> list[tuple[str, ...]]:
    lengths = [sum(map(len, fields)) for fields in texts]
    allowed = limits.MAX_DOCUMENT_CHARACTERS
    if sum(min(length, allowed) for length in lengths) > limits.MAX_TOTAL_CHARACTERS:
        allowed = limits.MAX_TOTAL_CHARACTERS // len(texts)
    if too_long := sum(length > allowed for length in lengths):
        warn(f"The text of {too_long:,} of {len(texts):,} documents was cut to {allowed:,} characters.")
        return [_cut(fields, allowed) for fields in texts]
    return texts


def _cut(fields: tuple[str, ...], allowed: int) -> tuple[str, ...]:
    """Short fields are served first, so a long body never costs the title."""
    kept = list(fields)
    for served, at in enumerate(sorted(range(len(fields)), key=lambda at: len(fields[at]))):
        kept[at] = fields[at][: allowed // (len(fields) - served)]
        allowed -= len(kept[at])
    return tuple(kept)
