"""Which row of a table is its header. The first row is, unless there is strong evidence against it."""

import re
from collections import Counter
from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

SAMPLE_ROWS = 200

_MOST_ROWS_ABOVE = 20
_MOST_WORDS_IN_A_NAME = 4
_WORDS_IN_A_TEXT = 15
_PROMPT = re.compile(r"[?:]|\b(please|your?|describe|tell|explain)\b", re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?\d[\d.,:/ T-]*%?")
_YEAR = re.compile(r"(19|20)\d\d")
_QUESTION = re.compile(r"\?$|^Q\d+\b")
_TITLE = re.compile(r"\w (report|export|results|survey)$|^(exported|generated|created)\b|\b20\d\d$", re.IGNORECASE)
_USUAL_NAMES = re.compile(
    r"id|url|path|name|title|text|body|content|description|category|label|(comment|answer|response|review)s?|feedback",
    re.IGNORECASE,
)


class Row(NamedTuple):
    number: int
    """As a spreadsheet counts."""
    line: int
    """As an editor counts; a cell may hold line breaks."""
    cells: list[str]


def table_start(rows: list[Row]) -> int:
    """The place among some filled rows where the table starts, below any comments, titles and details."""
    start = next((place for place, row in enumerate(rows) if not _is_comment(row)), 0)
    margin = min(next(column for column, cell in enumerate(row.cells) if cell) for row in rows)
    widths = [1 + sum(map(bool, row.cells[margin + 1 :])) for row in rows]  # pandas leaves the first name empty.
    for place in range(start + 1, min(len(rows), _MOST_ROWS_ABOVE)):
        if _starts_anew(rows[start:], widths[start:], place - start):
            start = place
    return start


def _starts_anew(rows: list[Row], widths: list[int], place: int) -> bool:
    """Whether there is strong evidence that the rows above `place` are no part of the table."""
    above, usual = max(widths[:place]), median(widths[place:])
    is_wider, follows_gap = widths[place] > above, rows[place].number > rows[place - 1].number + 1
    # A survey's question over all columns is their header, whatever the answers look like.
    if not (is_wider or follows_gap) or sum(bool(_QUESTION.search(cell)) for cell in rows[0].cells) >= usual:
        return False
    has_better_names = _signs_of_names(rows[place:]) > _signs_of_names(rows)
    if usual == 1 and not is_wider:  # In one column a gap is more often a blank answer, so the words must tell.
        are_titles = all(_TITLE.search("".join(row.cells)) for row in rows[:place])
        return (has_better_names and place == 1) or (are_titles and votes(rows[place:]) > 0)
    stands_out = is_wider and usual > above and (follows_gap or widths[place] >= 2 * above)
    return has_better_names or (stands_out and not _has_usual_name(rows[0]))


def votes(rows: list[Row]) -> int:
    """Above 0 if the first row differs from those below it as a header does, below 0 if it is one of them."""
    return sum(_vote(cell, column) for cell, column in first_cells(rows))


def could_be_data(rows: list[Row]) -> bool:
    """Whether each cell of the first row is no question, and is long for a name or as long as the values below it."""
    return votes(rows) < 2 and all(
        not cell.endswith("?") and (not column or len(cell.split()) >= min(3, _usual_words(column)))
        for cell, column in first_cells(rows)
    )


def first_cells(rows: list[Row]) -> Iterator[tuple[str, list[str]]]:
    """Each filled cell of the first row, with the values below it."""
    for column, cell in enumerate(rows[0].cells):
        if cell:
            yield cell, [row.cells[column] for row in rows[1:] if column < len(row.cells) and row.cells[column]]


def is_short(cell: str) -> bool:
    return len(cell.split()) <= _MOST_WORDS_IN_A_NAME


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def shared_shape(column: list[str]) -> str | None:
    """The shape of a column of numbers, dates or codes such as `R17`."""
    return next((shape for shape, count in Counter(map(_shape, column)).items() if count > 0.8 * len(column)), None)


def _shape(cell: str) -> str | None:
    if is_number(cell):
        return "0"
    shape, numbers = re.subn(r"\d+", "0", cell)
    return shape if numbers and " " not in cell else None


def _vote(cell: str, column: list[str]) -> int:
    if _USUAL_NAMES.fullmatch(cell):
        return 2
    if _YEAR.fullmatch(cell) and not any(map(_YEAR.fullmatch, column)):
        return 0
    if shape := shared_shape(column):
        return -1 if _shape(cell) == shape else 2
    if not column:
        return 0
    if cell.endswith("?"):  # A survey's columns are named by its questions, and few answers ask back.
        return -1 if sum(value.endswith("?") for value in column) >= 0.3 * len(column) else 1
    if not is_short(cell):
        return -(min(len(cell.split()), _usual_words(column)) >= _WORDS_IN_A_TEXT and not _PROMPT.search(cell))
    return 1 if _usual_words(column) > _MOST_WORDS_IN_A_NAME else -_recurs(cell, column)


def _signs_of_names(rows: list[Row]) -> int:
    cell_votes = [_vote(cell, column) for cell, column in first_cells(rows)]
    return cell_votes.count(2) if min(cell_votes) >= 0 else 0


def _has_usual_name(row: Row) -> bool:
    return any(map(_USUAL_NAMES.fullmatch, row.cells))


def _is_comment(row: Row) -> bool:
    return row.cells[0].startswith("# ") and not _has_usual_name(row)


def _usual_words(column: list[str]) -> float:
    return median(len(value.split()) for value in column)


def _recurs(cell: str, column: list[str]) -> bool:
    """Whether a cell, or several of its words, are common below it. Joined files repeat their header, but rarely."""
    words = set(cell.lower().split())
    alike = sum(value == cell or len(words.intersection(value.lower().split())) > 1 for value in column)
    return alike > max(1, 0.1 * len(column))
