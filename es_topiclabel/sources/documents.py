"""The text of each record, within the request's limits."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from es_topiclabel.base import limits
from es_topiclabel.base.errors import Warn
from es_topiclabel.options import Options
from es_topiclabel.sources.fields import prose_fields, resolve_field
from es_topiclabel.sources.records import Record, as_text


@dataclass(frozen=True)
class Documents:
    """Records sorted by their content, so that no later stage can depend on the order of the input."""

    records: list[Record]
    positions: list[int]
    boosts: dict[str, float]
    columns: list[list[str]]
    """For each field, each record's text; an empty line parts the elements of an array."""


def read_documents(records: Sequence[Record], options: Options, warn: Warn) -> Documents:
    if options.fields:
        # A column's own name may hold a comma, or end as a boost does.
        whole = ", ".join(options.fields)
        asked = [(whole, 1.0)] if records and whole in records[0].source else options.boosts().items()
        boosts = {field: boost for path, boost in asked for field in resolve_field(records, path, warn)}
    else:
        boosts = dict.fromkeys(
            prose_fields(records, {options.group_by, options.language_field, *options.ignore_values_of}), 1.0
        )
        if records and not boosts:
            warn("No field with text was found. Name one with the option 'fields'.", "no_text")
    columns = _within_limits([_column(records, field) for field in boosts], warn)
    by_name = [column for _, column in sorted(zip(boosts, columns, strict=True))]
    keys = list(map("\x00".join, zip(*by_name, [f"{record.id} {record.index}" for record in records], strict=True)))
    positions = sorted(range(len(records)), key=keys.__getitem__)
    ordered = [[column[at] for at in positions] for column in columns]
    return Documents([records[at] for at in positions], positions, boosts, ordered)


def _column(records: Sequence[Record], field: str) -> list[str]:
    return [text if type(text := record.source.get(field)) is str else _text(record, field) for record in records]


def _text(record: Record, field: str) -> str:
    return "\n\n".join(map(as_text, record.values(field)))


def _within_limits(columns: list[list[str]], warn: Warn) -> list[list[str]]:
    lengths = np.array([list(map(len, column)) for column in columns]).sum(axis=0)
    allowed = limits.MAX_DOCUMENT_CHARACTERS
    if np.minimum(lengths, allowed).sum() > limits.MAX_TOTAL_CHARACTERS:
        allowed = limits.MAX_TOTAL_CHARACTERS // len(lengths)
    if too_long := np.count_nonzero(lengths > allowed):
        warn(f"The text of {too_long:,} of {len(lengths):,} documents was cut to {allowed:,} characters.", "text_cut")
        cut = [_cut(fields, allowed) for fields in zip(*columns, strict=True)]
        return [list(column) for column in zip(*cut, strict=True)]
    return columns


def _cut(fields: tuple[str, ...], allowed: int) -> tuple[str, ...]:
    """Short fields are served first, so a long body never costs the title."""
    kept = list(fields)
    for served, at in enumerate(sorted(range(len(fields)), key=lambda at: len(fields[at]))):
        kept[at] = fields[at][: allowed // (len(fields) - served)]
        allowed -= len(kept[at])
    return tuple(kept)
