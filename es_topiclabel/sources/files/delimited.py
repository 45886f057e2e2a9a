"""CSV and TSV."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import IO, NamedTuple

from es_topiclabel.base.errors import InputError
from es_topiclabel.sources.files import header, table
from es_topiclabel.sources.files.contents import Numbered, Reading
from es_topiclabel.sources.files.header import Row
from es_topiclabel.sources.files.streams import MAX_FILE_BYTES, lines

_SEPARATORS = "\t;,|"
_EXCEL_HINT = re.compile(r'"?sep=(.)"? *\n')
_SAMPLE_CHARACTERS = 1_000_000
_REGULAR = 0.9
_ROWS_BEYOND_CHANCE = 5


def looks_like_table(text: str) -> bool:
    """Whether a file that does not say what it is has columns under a header, and is not just lines of prose."""
    fits = (_fit(text, separator) for separator in _SEPARATORS)
    return bool(_EXCEL_HINT.match(text)) or any(fit.regularity > _REGULAR and fit.votes > 0 for fit in fits)


def records(start: str, text: IO[str], reading: Reading) -> Numbered:
    """The records in `text`, whose first block is `start`."""
    if hint := _EXCEL_HINT.match(start):
        return table.records(_rows(islice(lines(text), 1, None), hint[1], first_line=2), reading)
    fits = [fit for separator in _SEPARATORS if (fit := _fit(start, separator, reading.layout.header_row)).is_plausible]
    if not fits:
        # One column: its commas belong to the text, whether or not it is quoted.
        rows = _rows(lines(text), ",", keep_spaces=True)
        return table.records((row._replace(cells=[",".join(row.cells)]) for row in rows), reading)
    separator = max(fits, key=lambda fit: (fit.votes > 0, fit.regularity)).separator
    if separator == "\t" and not _quotes_its_cells(text):
        return table.records((Row(at, at, line.split("\t")) for at, line in enumerate(lines(text), 1)), reading)
    return table.records(_rows(lines(text), separator), reading)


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


def _fit(text: str, separator: str, header_row: int | None = None) -> _Fit:
    lines = text[:_SAMPLE_CHARACTERS].split("\n")
    all_rows = _rows(lines, separator, strict=False)
    rows = list(islice((row for row in table.filled(all_rows) if row.number >= (header_row or 0)), header.SAMPLE_ROWS))
    start = header.table_start(rows) if rows and header_row is None else 0
    if not (rows := rows[start:]) or (width := len(rows[0].cells)) == 1:
        return _Fit(separator)
    votes = header.votes(rows)
    # In a sentence a space follows each comma, which few programs write between cells.
    is_spaced = lines[rows[0].line - 1].count(f"{separator} ") == width - 1
    if is_spaced and separator in ",;" and votes < 2 and (start or not all(map(header.is_short, rows[0].cells))):
        return _Fit(separator)
    regularity = sum(len(row.cells) >= width and not any(row.cells[width:]) for row in rows) / len(rows)
    return _Fit(separator, regularity, votes, len(rows), starts_at_top=not start)


def _quotes_its_cells(text: IO[str]) -> bool:
    """Most programs that write TSV quote nothing, so a quotation mark is just text."""
    with suppress(InputError):
        return all(_rows(lines(text), "\t"))
    return False


def _rows(
    lines: Iterable[str], separator: str, *, first_line: int = 1, strict: bool = True, keep_spaces: bool = False
) -> Iterator[Row]:
    csv.field_size_limit(MAX_FILE_BYTES)
    ended = (line.rstrip(" ") + "\n" for line in lines)
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=not keep_spaces, strict=strict)
    line = first_line
    try:
        for number, cells in enumerate(reader, 1):
            yield Row(number, line, cells)
            line = first_line + reader.line_num
    except csv.Error:
        raise InputError(
            f'a quotation mark in line {line} is not closed at the end of its cell. Inside a cell, write it as "".'
        ) from None
