"""CSV and TSV."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import IO

from es_topiclabel.base.errors import InputError
from es_topiclabel.sources.files import header, table
from es_topiclabel.sources.files.contents import Numbered, Reading
from es_topiclabel.sources.files.header import Row
from es_topiclabel.sources.files.streams import MAX_FILE_BYTES, lines

_SEPARATORS = "\t;,|"
_EXCEL_HINT = re.compile(r'"?sep=(.)"? *\n')
_NO_FIT = (False, 0.0)
_REGULAR = 0.9
_ROWS_BEYOND_CHANCE = 5


def looks_like_table(start: str) -> bool:
    """Whether a file that does not say what it is has columns under a header, and is not just lines of prose."""
    return bool(_EXCEL_HINT.match(start)) or any(_fit(start, each)[0] for each in _SEPARATORS)


def records(start: str, text: IO[str], reading: Reading) -> Numbered:
    """The records in `text`, whose first block is `start`."""
    if hint := _EXCEL_HINT.match(start):
        reading.found.separator = hint[1]
        return table.records(_rows(islice(lines(text), 1, None), hint[1], first_line=2), reading)
    fits = {separator: _fit(start, separator, reading.layout.header_row) for separator in _SEPARATORS}
    separator = max(fits, key=fits.__getitem__)
    reading.found.separator = "" if fits[separator] == _NO_FIT else separator
    if not reading.found.separator:
        # One column: its commas belong to the text, whether or not it is quoted.
        rows = _rows(lines(text), ",", keep_spaces=True)
        return table.records((row._replace(cells=[",".join(row.cells)]) for row in rows), reading)
    if separator == "\t" and not _quotes_its_cells(text):
        reading.found.is_quoted = False
        return table.records((Row(at, at, line.split("\t")) for at, line in enumerate(lines(text), 1)), reading)
    return table.records(_rows(lines(text), separator), reading)


def _fit(start: str, separator: str, header_row: int | None = None) -> tuple[bool, float]:
    """Whether a separator gives regular rows under a clear header, and the share of rows that are as wide as that."""
    all_rows = table.filled(_rows(first_lines := start.split("\n"), separator, strict=False))
    rows = list(islice((row for row in all_rows if row.number >= (header_row or 0)), header.SAMPLE_ROWS))
    skipped = header.table_start(rows) if rows and header_row is None else 0
    if not (rows := rows[skipped:]) or (width := len(rows[0].cells)) == 1:
        return _NO_FIT
    names, is_clear = header.plain_names(rows), header.is_clear(rows)
    # In a sentence a space follows each comma, which few programs write between cells.
    is_spaced = separator in ",;" and first_lines[rows[0].line - 1].count(f"{separator} ") == width - 1
    if is_spaced and not names and (skipped or any(len(cell.split()) > 4 for cell in rows[0].cells)):
        return _NO_FIT
    regularity = sum(len(row.cells) >= width and not any(row.cells[width:]) for row in rows) / len(rows)
    # In a single column of prose, some line further down will look like a header by chance.
    is_regular = regularity > _REGULAR and (not skipped or names or len(rows) >= _ROWS_BEYOND_CHANCE)
    is_plausible = is_regular or (names > 1 if skipped else is_clear)
    return (is_clear and regularity > _REGULAR, regularity) if is_plausible else _NO_FIT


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
