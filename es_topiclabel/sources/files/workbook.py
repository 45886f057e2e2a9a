"""Excel workbooks."""

import datetime
import io
import warnings
import zipfile
from collections.abc import Callable

from es_topiclabel.errors import InputError
from es_topiclabel.sources.files import table

_MOST_ROWS_OF_NOTES = 5


def records(data: bytes, max_bytes: int, warn: Callable[[str], None]) -> list[dict[str, str]] | None:
    """The records on the sheet that holds the most text."""
    try:
        _check_archive(data, max_bytes)
        sheets = _sheets(data)
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error type of its own for a damaged file.
        raise InputError(f"the workbook is damaged ({error}).") from None
    chosen = max(sheets, key=lambda title: sum(len(cell) for _, cells in sheets[title] for cell in cells), default=None)
    if chosen is None:
        return None
    if others := [title for title, rows in sheets.items() if title != chosen and len(rows) > _MOST_ROWS_OF_NOTES]:
        warn(f"Read the sheet {chosen!r}, which has the most text, and not {', '.join(map(repr, others))}.")
    width = max((len(cells) for _, cells in sheets[chosen]), default=0)
    if width * len(sheets[chosen]) > max_bytes // 8:
        raise InputError(f"the sheet {chosen!r} is too large, at {len(sheets[chosen])} rows of {width} columns.")
    rows = [(number, cells + [""] * (width - len(cells))) for number, cells in sheets[chosen]]
    return table.records(rows, warn) or None


def _check_archive(data: bytes, max_bytes: int) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError("it is a zip archive, but no xlsx workbook. Unpack it, or save it as xlsx or CSV.")
        if sum(member.file_size for member in archive.infolist()) > max_bytes:
            raise InputError(f"it unpacks to more than the limit of {max_bytes / 2**20:g} MB.")


def _sheets(data: bytes) -> dict[str, list[table.Row]]:
    """The filled rows of each visible sheet."""
    import openpyxl

    sheets = {}
    with warnings.catch_warnings(action="ignore"):  # They are about styles, which are not read.
        for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
            if sheet.sheet_state == "visible":
                sheet.reset_dimensions()  # Some programs record a wrong size.
                rows = enumerate(sheet.iter_rows(values_only=True), 1)
                sheets[sheet.title] = [(number, cells) for number, row in rows if any(cells := list(map(_text, row)))]
    return sheets


def _text(value: object) -> str:
    """A cell as a CSV export would spell it."""
    match value:
        case None:
            return ""
        case str():
            return value.replace("_x000D_", "")  # Excel's escape for a carriage return.
        case datetime.datetime():
            return value.isoformat().removesuffix("T00:00:00")
    return str(value)
