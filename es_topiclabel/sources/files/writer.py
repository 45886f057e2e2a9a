"""From records to a file, in constant memory."""

import csv
import gzip
import io
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import PurePath
from tempfile import SpooledTemporaryFile
from typing import Any, BinaryIO

from es_topiclabel.base import atomic
from es_topiclabel.base.errors import OptionError
from es_topiclabel.base.json_types import JsonView
from es_topiclabel.sources.files import workbook

Writer = Callable[[BinaryIO, Iterable[JsonView]], None]

_FORMULA_START = re.compile(r"^(?![-+]\d+([.,]\d+)?\Z)(?=\s*[=+\-@]|[\t\r])")
_SPOOL_BYTES = 16 * 2**20

_as_json = partial(json.dumps, ensure_ascii=False, default=str)


def write_records(path: str | os.PathLike[str], records: Iterable[JsonView]) -> None:
    """Replace a file with `records`, in the format that its extension names."""
    write = writer_for(path)
    with atomic.replacing(path) as file:
        if not os.fspath(path).lower().endswith(".gz"):
            write(file, records)
            return
        with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file) as packed:
            write(packed, records)  # type: ignore[arg-type]


def writer_for(path: str | os.PathLike[str]) -> Writer:
    """Raises for a format that cannot be written, so it also serves as a check before the work is done."""
    if write := _WRITERS.get(PurePath(os.fspath(path).lower().removesuffix(".gz")).suffix):
        return write
    raise OptionError(f"{os.fspath(path)} cannot be written: end its name in one of {', '.join(_WRITERS)}.")


def as_csv(records: Iterable[JsonView]) -> bytes:
    _write_delimited(",", file := io.BytesIO(), records)
    return file.getvalue()


def write_rows(file: BinaryIO, rows: Iterable[Sequence[object]], separator: str = ",") -> None:
    """Write CSV in which no cell is a formula."""
    # Without the byte-order mark Excel does not read UTF-8.
    text = io.TextIOWrapper(file, "utf-8-sig", "replace", newline="")
    sheet = csv.writer(text, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
    sheet.writerows(map(_never_a_formula, row) for row in rows)
    text.detach()


def _never_a_formula(cell: object) -> object:
    return _FORMULA_START.sub("'", cell) if isinstance(cell, str) else cell


def _write_delimited(separator: str, file: BinaryIO, records: Iterable[JsonView]) -> None:
    with _as_rows(records) as rows:
        write_rows(file, rows, separator)


def _write_workbook(file: BinaryIO, records: Iterable[JsonView]) -> None:
    with _as_rows(records) as rows:
        workbook.write(file, rows)


def _write_lines(file: BinaryIO, records: Iterable[JsonView]) -> None:
    file.writelines(f"{_as_json(record)}\n".encode(errors="replace") for record in records)


def _write_list(file: BinaryIO, records: Iterable[JsonView]) -> None:
    file.write(b"[")
    for place, record in enumerate(records):
        file.write(f"{',' if place else ''}\n{_as_json(record)}".encode(errors="replace"))
    file.write(b"\n]\n")


@contextmanager
def _as_rows(records: Iterable[JsonView]) -> Iterator[Iterator[list[Any]]]:
    """A header and a row for each record. The last record may bring a new column, so they wait in a spool."""
    columns: dict[str, None] = {}
    with SpooledTemporaryFile(_SPOOL_BYTES) as spool:
        for record in records:
            columns |= dict.fromkeys(record)
            spool.write(json.dumps(record, default=str).encode() + b"\n")
        spool.seek(0)
        rows = ([_cell(record.get(name)) for name in columns] for record in map(json.loads, spool))
        yield chain([list(columns)], rows)


def _cell(value: Any) -> Any:
    if isinstance(value, list) and all(isinstance(element, str) for element in value):
        return "; ".join(value)
    return _as_json(value) if isinstance(value, list | dict) else value


_WRITERS: dict[str, Writer] = {
    ".csv": partial(_write_delimited, ","),
    ".tsv": partial(_write_delimited, "\t"),
    ".xlsx": _write_workbook,
    ".jsonl": _write_lines,
    ".ndjson": _write_lines,
    ".json": _write_list,
}
