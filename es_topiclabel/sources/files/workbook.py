"""Excel workbooks."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from typing import IO, Any, BinaryIO, NamedTuple

from es_topiclabel.base.errors import InputError
from es_topiclabel.sources.files import table
from es_topiclabel.sources.files.contents import Numbered, Reading
from es_topiclabel.sources.files.header import Row

_MOST_ROWS, _MOST_CHARACTERS = 1_048_576, 32_767
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_STRICT_NAME = re.compile(rb"purl\.oclc\.org/ooxml/(\w+)/")
_ESCAPES = re.compile(r"(?:_x[\dA-Fa-f]{4}_)+")
_MOST_DIGITS = 15
_PLAIN_NUMBER = re.compile(r"0|-?[1-9]\d*|-?(0|[1-9]\d*)\.\d*[1-9]", re.ASCII)


def records(file: IO[bytes], reading: Reading) -> Numbered:
    """The records on the sheet that was asked for, or else on the one that holds the most text."""
    try:
        sheets = _sheets(_checked(file, reading.max_bytes))
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error type of its own for a damaged file.
        raise InputError(f"the workbook is damaged ({error}).") from None
    if not sheets:
        return ()
    title = _fullest(sheets, reading) if reading.layout.sheet is None else _named(list(sheets), reading.layout.sheet)
    reading.found.sheets, reading.found.sheet = list(sheets), title
    width = max((len(row.cells) for row in sheets[title]), default=0)
    if width * len(sheets[title]) > reading.max_bytes // 8:
        raise InputError(f"the sheet {title!r} is too large, at {len(sheets[title])} rows of {width} columns.")
    return table.records(
        (row._replace(cells=row.cells + [""] * (width - len(row.cells))) for row in sheets[title]), reading
    )


class Sheet(NamedTuple):
    title: str
    rows: Iterable[Sequence[object]]
    """Values, or cells that were read from a workbook."""
    state: str = "visible"
    frozen: str | None = "A2"


def write(file: BinaryIO, sheets: Iterable[Sheet]) -> None:
    """Write a workbook in which no cell is a formula."""
    import openpyxl

    def cell(given: Any) -> Any:
        value = given.value if hasattr(given, "data_type") else _storable(given)
        # openpyxl would round a number to 16 digits.
        spelt = repr(value).removesuffix(".0") if type(value) in (int, float) else value
        written = openpyxl.cell.WriteOnlyCell(sheet, spelt)
        if type(value) in (int, float, str):
            written.data_type = getattr(given, "data_type", "s" if isinstance(value, str) else "n")
        if getattr(given, "has_style", False):
            written.number_format = given.number_format
        return written

    book = openpyxl.Workbook(write_only=True)
    for title, rows, state, frozen in sheets:
        with closing(sheet := book.create_sheet(title)):
            sheet.sheet_state, sheet.freeze_panes = state, frozen
            for number, row in enumerate(rows, 1):
                if number > _MOST_ROWS or any(isinstance(one, str) and len(one) > _MOST_CHARACTERS for one in row):
                    limits = f"{_MOST_ROWS:,} rows, and {_MOST_CHARACTERS:,} characters in a cell"
                    raise InputError(f"Row {number:,} does not fit: a workbook holds {limits}. Write CSV instead.")
                sheet.append(list(map(cell, row)))
    book.save(file)


def _storable(value: object) -> object:
    """Tables are read as text. A number becomes one again, unless that would change it, as with `007` or `1.50`."""
    if value is None or type(value) in (bool, float):
        return value
    if len(text := str(value)) <= _MOST_DIGITS and _PLAIN_NUMBER.fullmatch(text):
        return float(text)
    return _NOT_IN_XML.sub(" ", text) or None


def _fullest(sheets: dict[str, list[Row]], reading: Reading) -> str:
    chosen = max(sheets, key=lambda title: sum(len(cell) for row in sheets[title] for cell in row.cells))
    if others := ", ".join(repr(title) for title, rows in sheets.items() if title != chosen and rows):
        reading.warn(f"Read the sheet {chosen!r}, which has the most text, and not {others}. To choose, use --sheet.")
    return chosen


def _named(titles: list[str], name: str) -> str:
    numbered = {str(number): title for number, title in enumerate(titles, 1)}
    if title := (numbered | {title.strip().lower(): title for title in titles}).get(name.strip().lower()):
        return title
    raise InputError(f"it has no sheet {name!r}. Choose from: {', '.join(titles)}.")


def _checked(file: IO[bytes], max_bytes: int) -> IO[bytes]:
    """The workbook as openpyxl can read it: Strict xlsx gets the usual names for the same things."""
    with zipfile.ZipFile(file) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError("it is a zip archive, but no xlsx workbook. Unpack it, or save it as xlsx or CSV.")
        if sum(member.file_size for member in archive.infolist()) > max_bytes:
            raise InputError(f"it unpacks to more than the limit of {max_bytes / 2**20:g} MB.")
        if b"//purl.oclc.org/ooxml/" not in archive.read("xl/workbook.xml"):
            return file
        with zipfile.ZipFile(usual := io.BytesIO(), "w") as copy:
            for name in archive.namelist():
                content = _STRICT_NAME.sub(rb"schemas.openxmlformats.org/\1/2006/", archive.read(name))
                copy.writestr(name, re.sub(rb' dateCompatibility="\w+"', b"", content))
        return usual


def worksheets(file: IO[bytes]) -> Iterator[Any]:
    """openpyxl's sheets, in which a formula is its saved value."""
    # Not calamine: it allocates the whole rectangle up to the last cell, so a small upload could take gigabytes.
    import openpyxl

    with warnings.catch_warnings(action="ignore"):  # They are about styles, which are not read.
        for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()  # Some programs record a wrong size.
            yield sheet


def _sheets(file: IO[bytes]) -> dict[str, list[Row]]:
    """The filled rows of each visible sheet."""
    sheets = {}
    for sheet in worksheets(file):
        if sheet.sheet_state == "visible":
            rows = enumerate(sheet.iter_rows(values_only=True), 1)
            sheets[sheet.title] = [Row(at, at, cells) for at, row in rows if any(cells := list(map(_text, row)))]
    return sheets


def _text(value: object) -> str:
    """A cell as a CSV export would spell it."""
    match value:
        case None:
            return ""
        case str():
            # Excel escapes what XML cannot hold, such as `_x000A_` for a line break.
            return _ESCAPES.sub(_unescaped, value.replace("_x000D_", ""))
        case datetime.datetime():
            return value.isoformat().removesuffix("T00:00:00")
    return str(value)


def _unescaped(escapes: re.Match[str]) -> str:
    return bytes.fromhex(re.sub("[_x]", "", escapes[0])).decode("utf-16-be", "replace")
