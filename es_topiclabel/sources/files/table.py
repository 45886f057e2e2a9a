"""From rows of cells to records: finding the table and its header among titles, notes and empty rows."""

import re
from collections.abc import Callable, Iterator
from itertools import dropwhile, takewhile
from statistics import median

from es_topiclabel.errors import InputError

Row = tuple[int, list[str]]
"""A row's number in the file, and its cells."""

SAMPLE_ROWS = 200

_NUMBER = re.compile(r"[-+]?\d[\d.,:/ T-]*%?")
_USUAL_NAMES = frozenset(
    {"id", "title", "text", "body", "content", "description", "name", "category", "path", "label", "url", "comment"}
)
_MOST_WORDS_IN_A_NAME = 4
_MOST_ROWS_ABOVE = 20


def records(all_rows: list[Row], warn: Callable[[str], None]) -> list[dict[str, str]]:
    """One record for each data row. Columns without a header are called `column1`, `column2` and so on."""
    rows = trimmed(all_rows)
    if not rows:
        return []
    above = (row for row in takewhile(lambda row: row[0] < rows[0][0], all_rows) if row[1] and not _is_comment(row))
    if not all(_is_name(cell) for _, cells in above for cell in cells):
        warn(f"Line {rows[0][0]} was taken for the header, and the text above it was skipped.")
    if (votes := header_votes(rows)) >= 0:
        header, body = rows[0][1], rows[1:]
        if votes < 2 and body and all(_could_be_value(cell, column) for cell, column in _first_cells(rows)):
            shown = ", ".join(filter(None, header))
            warn(f"Line {rows[0][0]} ({shown:.60}) was taken for the header. If it is a document, add a header.")
    else:
        header, body = [""] * max(len(cells) for _, cells in rows), rows
    if body and _is_total(body[-1][1]):
        body = body[:-1]
    if len(header) > 1 and _starts_with_units(body):
        body = body[1:]
    for number, cells in body:
        if any(cells[len(header) :]):
            raise InputError(
                f"line {number} has {len(cells)} cells, but the header has {len(header)}. "
                "Put text that contains the separator in quotation marks."
            )
    names = _column_names(header, body)
    return [{name: _cell(cells, column) for column, name in names.items()} for _, cells in body]


def trimmed(rows: list[Row]) -> list[Row]:
    """The filled rows, from the header on."""
    stripped = ((number, [cell.strip() for cell in cells]) for number, cells in rows)
    filled = list(dropwhile(_is_comment, (row for row in stripped if any(row[1]))))
    return filled[_header_position(filled[:SAMPLE_ROWS]) :] if filled else []


def header_votes(rows: list[Row]) -> int:
    """Above 0 if the first row differs from those below it as a header does, below 0 if it looks like data."""
    return sum(_vote(cell, column) for cell, column in _first_cells(rows))


def _first_cells(rows: list[Row]) -> Iterator[tuple[str, list[str]]]:
    """Each filled cell of the first row, with some of the values below it."""
    for column, cell in enumerate(rows[0][1]):
        if cell:
            yield cell, [value for _, cells in rows[1:SAMPLE_ROWS] if (value := _cell(cells, column))]


def _header_position(rows: list[Row]) -> int:
    """The most header-like of the rows that could start a table: wider than all above them, or after a gap."""
    widths = [1 + sum(map(bool, cells[1:])) for _, cells in rows]  # pandas leaves the first name empty.
    usual_width = median(widths)
    likeness = {}
    for position, (number, cells) in enumerate(rows[:_MOST_ROWS_ABOVE]):
        votes = header_votes(rows[position:])
        if votes < 0 and widths[position] >= usual_width:
            break
        if position == 0 or (
            all(map(_is_name, cells))
            and (widths[position] > max(widths[:position]) or number > rows[position - 1][0] + 1)
        ):
            likeness[position] = votes, widths[position], -len(cells[0].split())
    return max(likeness, key=likeness.__getitem__, default=0)


def _is_comment(row: Row) -> bool:
    first, *others = row[1]
    return first.startswith("# ") and not any(cell.lower() in _USUAL_NAMES for cell in others)


def _vote(cell: str, column: list[str]) -> int:
    if cell.lower() in _USUAL_NAMES:
        return 2
    if not column:
        return 0
    if _are_numbers(column):
        return -1 if _is_number(cell) else 2
    if not _is_name(cell) or (cell.endswith("?") and sum(value.endswith("?") for value in column) > 0.15 * len(column)):
        return -2
    if median(len(value.split()) for value in column) > _MOST_WORDS_IN_A_NAME:
        return 1
    return -_recurs(cell, column)


def _recurs(cell: str, column: list[str]) -> bool:
    """Whether a cell, or several of its words, are common below it. Joined files repeat their header, but rarely."""
    words = set(cell.lower().split())
    alike = sum(value == cell or len(words.intersection(value.lower().split())) > 1 for value in column)
    return alike > max(1, 0.1 * len(column))


def _could_be_value(cell: str, column: list[str]) -> bool:
    """Whether a cell is long for a name, or as long as the values below it."""
    words = len(cell.split())
    return words > 2 or not column or words >= median(len(value.split()) for value in column)


def _is_name(cell: str) -> bool:
    # The columns of a survey are named by its questions.
    return (len(cell.split()) <= _MOST_WORDS_IN_A_NAME and len(cell) <= 60) or cell.endswith(("?", ":"))


def _is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def _are_numbers(column: list[str]) -> bool:
    return sum(map(_is_number, column)) > 0.8 * len(column)


def _starts_with_units(rows: list[Row]) -> bool:
    return bool(rows) and all(_are_numbers(column) and not _is_number(cell) for cell, column in _first_cells(rows))


def _is_total(cells: list[str]) -> bool:
    label, *sums = filter(None, cells)
    return label.lower().rstrip(":") in ("total", "sum", "grand total") and bool(sums) and all(map(_is_number, sums))


def _column_names(header: list[str], body: list[Row]) -> dict[int, str]:
    """A name of its own for each column that has a header or a value."""
    used = [column for column, name in enumerate(header) if name or any(_cell(cells, column) for _, cells in body)]
    names: dict[int, str] = {}
    taken: set[str] = set()
    for place, column in enumerate(used, 1):
        name = header[column] or ("text" if len(used) == 1 else f"column{place}")
        while name in taken:
            name = f"{name}_{place}"
        names[column] = name
        taken.add(name)
    return names


def _cell(cells: list[str], column: int) -> str:
    return cells[column] if column < len(cells) else ""
