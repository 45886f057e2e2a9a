"""Which row of a table is its header: of the rows that could start it, the one that most plainly names the columns.

Each test takes some filled rows, and judges the first by those below it.
"""

import re
from collections import Counter
from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

from es_topiclabel.sources.non_answers import is_non_answer

SAMPLE_ROWS = 200

_MOST_ROWS_ABOVE = 20
_WORDS_IN_A_TEXT = 15
_PROMPT = re.compile(r"[?:]|\b(please|your?|describe|tell|explain)\b", re.IGNORECASE)
_TITLE = re.compile(r"\w (report|export|results|survey)$|^(exported|generated|created)\b|\b20\d\d$", re.IGNORECASE)
_USUAL_NAME = re.compile(
    r"id|url|path|name|title|subject|text|body|content|description|category|label|feedback"
    r"|(comment|answer|response|review)s?",
    re.IGNORECASE,
)


class Row(NamedTuple):
    number: int
    """As a spreadsheet counts."""
    line: int
    """As an editor counts; a cell may hold line breaks."""
    cells: list[str]


def table_start(rows: list[Row]) -> int:
    """The header's place. A table can start at the top, after an empty row, or where the rows grow wider."""
    margin = min(next(column for column, cell in enumerate(row.cells) if cell) for row in rows)
    widths = [1 + sum(map(bool, row.cells[margin + 1 :])) for row in rows]  # pandas leaves the first name empty.
    usual, is_named = median(widths), [any(map(_USUAL_NAME.fullmatch, row.cells)) for row in rows]
    starts = [next((at for at, row in enumerate(rows) if is_named[at] or not row.cells[0].startswith("# ")), 0)]
    for at in range(starts[0] + 1, min(len(rows), _MOST_ROWS_ABOVE)):
        above, follows_gap = rows[starts[0] : at], rows[at].number > rows[at - 1].number + 1
        if follows_gap and usual == 1 and all(_TITLE.search("".join(row.cells)) for row in above):
            starts = [at]
        elif widths[at] > max(widths[starts[0] : at]):
            starts = [at] if follows_gap and max(widths[:at]) < usual and not any(is_named[:at]) else [*starts, at]
        # In one column, an empty row is more often a blank answer.
        elif follows_gap and (usual > 1 or (at == 1 and "?" not in "".join(rows[0].cells))):
            starts.append(at)
    return max(starts, key=lambda at: (2 * widths[at] > usual or is_named[at], plain_names(rows[at:])))


def plain_names(rows: list[Row]) -> int:
    """How many cells can only be names: a usual one, or a word over numbers, dates or codes."""
    return sum(
        bool(_USUAL_NAME.fullmatch(cell)) or (cell[0] != "{" and shared_shape(column) not in (None, shape(cell)))
        for cell, column in first_cells(rows)
    )


def is_data(rows: list[Row]) -> bool:
    return not plain_names(rows) and any(_is_value(cell, column) for cell, column in first_cells(rows) if column)


def is_clear(rows: list[Row]) -> bool:
    """Whether it is a header beyond doubt, by a plain name, a question, or a word or two over longer values."""
    cells = [(cell, column) for cell, column in first_cells(rows) if column]
    stands_out = any(cell.endswith("?") or len(cell.split()) < min(3, _usual_words(column)) for cell, column in cells)
    return plain_names(rows) > 0 or (stands_out and not is_data(rows))


def continues(names: Row, rows: list[Row]) -> bool:
    """Whether the row goes on with the header above it, with units, longer names or a program's own keys."""
    cells = [(cell, column, shared_shape(column)) for cell, column in first_cells(rows)]
    if len(names.cells) == 1 or any(kind and shape(cell) == kind for cell, _, kind in cells):
        return False
    words = {cell for cell, _, kind in cells if kind and (cell.lower() == "no." or not is_non_answer(cell))}
    are_units = bool(words) and all(kind == "0" for *_, kind in cells)
    are_keys = all(cell.startswith('{"') and column and not column[0].startswith("{") for cell, column, _ in cells)
    return len(words) > 1 or are_units or are_keys or "open-ended response" in map(str.lower, rows[0].cells)


def first_cells(rows: list[Row]) -> Iterator[tuple[str, list[str]]]:
    """Each filled cell of the first row, with the values below it."""
    for column, cell in enumerate(rows[0].cells):
        if cell:
            yield cell, [row.cells[column] for row in rows[1:] if column < len(row.cells) and row.cells[column]]


def shape(cell: str) -> str | None:
    """`0` for a number or a date, and `R0` for a code such as `R17`."""
    if re.fullmatch(r"[-+]?\d[\d.,:/ T-]*%?", cell):
        return "0"
    masked, numbers = re.subn(r"\d+", "0", cell)
    return masked if numbers and " " not in cell else None


def shared_shape(column: list[str]) -> str | None:
    return next((found for found, count in Counter(map(shape, column)).items() if count > 0.8 * len(column)), None)


def _is_value(cell: str, column: list[str]) -> bool:
    """Whether a cell is like those below it: in shape, as a question among questions, in length, or in its words."""
    if shared_shape(column):
        return len({bool(re.fullmatch(r"(19|20)\d\d", value)) for value in (cell, column[0])}) == 1  # Years are names.
    if cell.endswith("?"):  # A survey's columns are named by its questions, and few answers ask back.
        return sum(value.endswith("?") for value in column) >= 0.3 * len(column)
    if max(len(words := set(cell.lower().split())), _usual_words(column)) > 4:
        return min(len(cell.split()), _usual_words(column)) >= _WORDS_IN_A_TEXT and not _PROMPT.search(cell)
    alike = sum(value == cell or len(words.intersection(value.lower().split())) > 1 for value in column)
    return alike > max(1, 0.1 * len(column))  # Joined files repeat their header, but rarely.


def _usual_words(column: list[str]) -> float:
    return median(len(value.split()) for value in column)
