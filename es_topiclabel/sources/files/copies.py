"""A copy of a user's file with more columns.

Records are tidied: cells lose their spaces and types, and titles and totals are skipped. So a copy in the file's own
format is made from the file itself, and the records only say which row gets what.
"""

import csv
import io
import re
import shutil
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any, BinaryIO, NamedTuple

from es_topiclabel.base import atomic, exact_json
from es_topiclabel.base.json_types import Json, JsonView
from es_topiclabel.sources.files import workbook
from es_topiclabel.sources.files.contents import BulkRecord, File, Layout, Numbered, Reading, Record
from es_topiclabel.sources.files.reader import logger, name_of, numbered_records
from es_topiclabel.sources.files.streams import MAX_FILE_BYTES, decoded, naming, opened, unpacked
from es_topiclabel.sources.files.writer import as_cell, format_of, never_a_formula, packing, write_records
from es_topiclabel.tables import ADDED_COLUMNS, own_columns, with_topics

Extended = tuple[int, Record, Json]
"""A row's number, its record with the new values in it, and those values alone."""
Rows = Iterable[tuple[int, list[Any]]]
_NO_ROW = re.compile(r'"?sep=."? *|```\w*\s*')


class Original(NamedTuple):
    name: str
    layout: Layout
    data: bytes | None = None
    """The content of an upload or a pipe, which cannot be opened by its name."""


def write_table(original: Original, path: Path, result: JsonView, numbers: Sequence[int]) -> None:
    """The rows with these numbers, and their topics. The result's positions are places among the numbers."""

    def extend(records: Numbered) -> Iterator[Extended]:
        by_number = dict(records)
        rows = with_topics([by_number[number] for number in numbers], result, numbers)
        return ((at, row, dict([*row.items()][-len(ADDED_COLUMNS) :])) for at, row in zip(numbers, rows, strict=True))

    write_copy(original.name, original.layout, path, extend, whole=False, warn=lambda _: None, data=original.data)


def write_copy(
    source: str,
    layout: Layout,
    path: Path,
    extend: Callable[[Numbered], Iterable[Extended]],
    *,
    whole: bool = True,
    warn: Callable[[str], None] = logger.warning,
    data: bytes | None = None,
) -> None:
    """Unless it is `whole`, the copy has only the header and the rows that `extend` yields, in that order."""
    reading = Reading(name_of(source), layout, warn, MAX_FILE_BYTES, streaming=True, exact=True)
    with _rereadable(source, data) as kept:
        extended = iter(extend(numbered_records(kept, reading)))
        extended = chain([first], extended) if (first := next(extended, None)) else extended
        found, form, records = reading.found, format_of(path), (record for _, record, _ in extended)
        own_form = format_of(source) or (".tsv" if found.separator == "\t" else ".csv")
        if first and found.sheet and form == ".xlsx":
            with packing(path) as file, opened(kept, streaming=True) as original:
                _copy_workbook(unpacked(original), file, found, first[2], extended, whole)
        elif first and found.separator is not None and form == own_form and form in (".csv", ".tsv"):
            with packing(path) as file, opened(kept, streaming=True) as original:
                _Delimited(decoded(unpacked(original)), found, form).copy(file, first[2], extended, whole)
        elif first and isinstance(first[1], BulkRecord) and form in (".jsonl", ".ndjson", own_form):
            with packing(path) as file:
                file.writelines(exact_json.dumps(line) + b"\n" for one in records for line in one.lines)  # type: ignore[attr-defined]
        elif whole and found.envelope and form == ".json":
            deque(records, maxlen=0)
            with packing(path) as file:
                file.write(exact_json.dumps(found.envelope) + b"\n")
        else:
            is_table = form in (".csv", ".tsv", ".xlsx")
            write_records(path, map(own_columns, records) if is_table else records)


@contextmanager
def _rereadable(source: str, data: bytes | None) -> Iterator[str | Path]:
    if data is None and source != "-" and (Path(source).is_file() or Path(source).is_dir()):
        yield source
        return
    with atomic.unwinding(), TemporaryDirectory() as folder:
        content = opened(source, streaming=True) if data is None else io.BytesIO(data)
        with naming(name_of(source)), content as pipe, Path(folder, "input").open("wb") as file:
            shutil.copyfileobj(pipe, file)
        yield file.name


def _extended_rows(
    rows: Rows, found: File, header: Sequence[str], names: Iterable[str], extended: Iterable[Extended], whole: bool
) -> Iterator[tuple[list[Any], dict[int, Any]]]:
    """Each row's own cells, and the new values by column. A column that has a new one's name is filled."""
    known = [*header, *(name for name in names if name not in header)]
    places, top = {name: known.index(name) for name in names}, found.header_row or 0
    if not top:
        yield [], dict(enumerate(known))
    if not whole:
        by_number, extended = dict(rows), list(extended)
        rows = [(number, by_number[number]) for number in (top, *(one[0] for one in extended)) if number]
    coming = iter(extended)
    following = next(coming, None)
    for number, cells in rows:
        if following and number == following[0]:
            yield cells, {places[name]: as_cell(value) for name, value in following[2].items()}
            following = next(coming, None)
        elif number == top:
            yield cells, {at: name for name, at in places.items() if at >= len(header)}
        else:
            yield cells, dict.fromkeys(range(len(header), len(known)) if number > top and any(cells) else ())


def _placed(cells: list[Any], news: dict[int, Any], empty: Any) -> list[Any]:
    return [
        news.get(at, cells[at] if at < len(cells) else empty)
        for at in range(max(len(cells), max(news, default=-1) + 1))
    ]


def _unnamed(width: int) -> list[str]:
    return ["text"] if width == 1 else [f"column{at + 1}" for at in range(width)]


def _copy_workbook(
    original: IO[bytes], file: BinaryIO, found: File, names: Json, extended: Iterable[Extended], whole: bool
) -> None:
    sheets = []
    for sheet in workbook.worksheets(original):
        rows = [list(row) for row in sheet.iter_rows()]
        if sheet.title == found.sheet:
            width = max(at for row in rows for at, cell in enumerate(row, 1) if cell.value is not None)
            top = [str(cell.value).strip() for cell in rows[found.header_row - 1]] if found.header_row else None
            header = (top + [""] * width)[:width] if top else _unnamed(width)
            rows = [
                _placed(*one, None) for one in _extended_rows(enumerate(rows, 1), found, header, names, extended, whole)
            ]
        if whole or sheet.title == found.sheet:
            sheets.append(workbook.Sheet(sheet.title, rows, sheet.sheet_state, frozen=None))
    workbook.write(file, sheets)


class _Delimited:
    """Cells are copied as they are spelt, with their spaces and quotation marks."""

    def __init__(self, text: io.TextIOWrapper, found: File, form: str) -> None:
        text.reconfigure(newline="")
        self._text, self._found = text, found
        self._separator = found.separator or ("\t" if form == ".tsv" else ",")
        plain = f"[^{re.escape(self._separator)}]*"
        quoted = r'(?: *"[^"]*(?:""[^"]*)*")?' if found.is_quoted else ""
        self._cell = re.compile(f"{re.escape(self._separator)}({quoted}{plain})")

    def copy(self, file: BinaryIO, names: Json, extended: Iterable[Extended], whole: bool) -> None:
        if top := self._found.header_row:
            header = [cell.strip().strip('"').strip() for cell in next(row for at, row in self._rows() if at == top)]
        else:
            header = _unnamed(max(len(cells) for _, cells in self._rows()))
        # Without the byte-order mark Excel does not read UTF-8.
        file.write(b"\xef\xbb\xbf")
        for cells, news in _extended_rows(self._rows(), self._found, header, names, extended, whole):
            row = _placed(cells, {at: self._spelt(value) for at, value in news.items()}, "")
            file.write(f"{self._separator.join(row)}\r\n".encode(errors="replace"))

    def _spelt(self, value: Any) -> str:
        if not isinstance(value, str):
            return "" if value is None else str(value)
        text = str(never_a_formula(value))
        return _quoted(text) if self._found.is_quoted else " ".join(text.split())

    def _rows(self) -> Iterator[tuple[int, list[str]]]:
        """They are numbered as the reader numbers them."""
        self._text.seek(0)
        lines: Iterator[str] = iter(self._text.readline, "")
        if not _NO_ROW.fullmatch((first := next(lines)).rstrip("\r\n")):
            lines = chain([first], lines)
        read: list[str] = []
        is_one_column = not self._found.separator
        rows = csv.reader(
            (read.append(line) or line for line in lines),  # type: ignore[func-returns-value]
            delimiter=self._found.separator or ",",
            skipinitialspace=not is_one_column,
            quoting=csv.QUOTE_MINIMAL if self._found.is_quoted else csv.QUOTE_NONE,
        )
        for number, cells in enumerate(rows, 1):
            row, read[:] = "".join(read).rstrip("\r\n"), []
            if first.startswith("```") and row.strip() == "```":
                return
            spelt = [row and _quoted(",".join(cells))] if is_one_column else self._cell.findall(self._separator + row)
            if self._found.is_quoted and spelt[-1].lstrip(" ").startswith('"'):
                spelt[-1] = spelt[-1].rstrip(" ")  # Spaces may follow a closing mark only at the end of a row.
            yield number, spelt


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
