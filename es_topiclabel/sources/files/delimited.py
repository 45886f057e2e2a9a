"""CSV and TSV."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from es_topiclabel.errors import InputError
from es_topiclabel.sources.files import table

_SEPARATORS = "\t;,|"
_EXCEL_HINT = re.compile(r'"?sep=(.)"? *\n')
_SAMPLE_CHARACTERS = 1_000_000
_REGULAR = 0.9
_ROWS_BEYOND_CHANCE = 5
_LONGEST_CELL = 2**31 - 1


def looks_like_table(text: str) -> bool:
    """Whether a file that does not say what it is has columns under a header, and is not just lines of prose."""
    fits = (_fit(text, separator) for separator in _SEPARATORS)
    return bool(_EXCEL_HINT.match(text)) or any(fit.regularity > _REGULAR and fit.votes > 0 for fit in fits)


def records(text: str, warn: Callable[[str], None]) -> list[dict[str, str]]:
    if hint := _EXCEL_HINT.match(text):
        return table.records(_rows(text[hint.end() - 1 :], hint[1]), warn)
    if fits := [fit for fit in (_fit(text, separator) for separator in _SEPARATORS) if fit.is_plausible]:
        best = max(fits, key=lambda fit: (fit.votes > 0, fit.regularity))
        return table.records(_rows(text, best.separator), warn)
    # One column: its commas belong to the text, whether or not it is quoted.
    return table.records([(line, [",".join(cells)]) for line, cells in _read(text, ",", keep_spaces=True)], warn)


class _Fit(NamedTuple):
    """How well a separator explains the start of a file."""

    separator: str
    regularity: float = 0
    """The share of rows that are as wide as the first."""
    votes: int = 0
    """How much the first row looks like a header."""
    rows: int = 0
    starts_at_top: bool = False

    @property
    def is_plausible(self) -> bool:
        # In a single column of prose, some line further down will look like a header by chance.
        if self.starts_at_top:
            return self.regularity > _REGULAR or self.votes > 0
        return self.votes > 2 or (self.regularity > _REGULAR and self.rows >= _ROWS_BEYOND_CHANCE)


def _fit(text: str, separator: str) -> _Fit:
    rows = table.trimmed(list(islice(_read(text[:_SAMPLE_CHARACTERS], separator, strict=False), table.SAMPLE_ROWS)))
    if not rows or (width := len(rows[0][1])) == 1:
        return _Fit(separator)
    regularity = sum(len(cells) == width for _, cells in rows) / len(rows)
    return _Fit(separator, regularity, table.header_votes(rows), len(rows), starts_at_top=rows[0][0] == 1)


def _rows(text: str, separator: str) -> list[table.Row]:
    if separator == "\t":
        with suppress(InputError):
            return list(_read(text, separator))
        # Most programs that write TSV quote nothing, so a quotation mark is just text.
        return list(enumerate((line.split("\t") for line in text.split("\n")), 1))
    return list(_read(text, separator))


def _read(text: str, separator: str, strict: bool = True, keep_spaces: bool = False) -> Iterator[table.Row]:
    csv.field_size_limit(_LONGEST_CELL)
    lines = (line.rstrip(" \n") + "\n" for line in io.StringIO(text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=not keep_spaces, strict=strict)
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f'a quotation mark in line {start} is not closed at the end of its cell. Inside a cell, write it as "".'
        ) from None
