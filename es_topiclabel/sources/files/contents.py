"""What the readers of all formats are told, and what they give back."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from es_topiclabel.base.errors import OptionError

Record = dict[str, Any]
Numbered = Iterable[tuple[int, Record]]
"""Records, each after the number of its row."""


class BulkRecord(dict[str, Any]):
    """A document of a bulk file, as a hit."""

    lines: list[Any]
    """Its action and its source, and any updates and deletions around them."""


@dataclass(frozen=True)
class Layout:
    """Where the table is in a file. What is not given is found."""

    sheet: str | None = None
    """A sheet of a workbook: its name, or its number from 1."""
    header_row: int | None = None
    """The row with the columns' names, from 1. With 0 there is none."""

    def __post_init__(self) -> None:
        if self.header_row is not None and self.header_row < 0:
            raise OptionError(f"The header row is a number from 1, or 0 for none (got {self.header_row}).")


@dataclass
class File:
    """The records of a file, and where in it they were found."""

    records: list[Record] = field(default_factory=list)
    row_numbers: list[int] = field(default_factory=list)
    """From 1, each record's row as a spreadsheet shows it, its line among plain lines, or else its place."""
    sheets: list[str] = field(default_factory=list)
    """The visible sheets of a workbook."""
    sheet: str | None = None
    header_row: int | None = None
    """0 for a table without a header, and `None` for a file that is no table."""
    separator: str | None = None
    """What parts the cells of CSV or TSV. It is empty if there is only one column."""
    is_quoted: bool = True
    envelope: Record | None = None
    """The JSON object that the records are inside."""
    piped: bytes | None = None
    """What came through a pipe, which cannot be read again."""


@dataclass(frozen=True)
class Reading:
    """One pass through one file."""

    name: str
    layout: Layout
    warn: Callable[[str], None]
    max_bytes: int
    """The most that is held in memory at once."""
    unwrap: bool = True
    streaming: bool = False
    """Whether records are let go as they are read, so that the file may be of any length."""
    exact: bool = False
    """Whether JSON is read for a copy, so that its numbers must keep their digits."""
    found: File = field(default_factory=File)
    """Readers note here which sheet and header they took."""
