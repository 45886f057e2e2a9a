"""From records to a file, in constant memory."""

import csv
import gzip
import io
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from itertools import chain
from pathlib import PurePath
from tempfile import SpooledTemporaryFile
from typing import Any, BinaryIO

from es_topiclabel.base import atomic, exact_json
from es_topiclabel.base.errors import OptionError
from es_topiclabel.base.json_types import JsonView
from es_topiclabel.sources.files import workbook
from es_topiclabel.sources.paths import is_missing

Writer = Callable[[BinaryIO, Iterable[JsonView]], None]

_FORMULA_START = re.compile(r"^(?![-+]\d+([.,]\d+)?([eE][-+]?\d+)?\Z)(?=\s*[=+\-@]|[\t\r])")
_SPOOL_BYTES = 16 * 2**20


def write_records(path: str | os.PathLike[str], records: Iterable[JsonView]) -> None:
    """Replace a file with `records`, in the format that its extension names."""
    write = writer_for(path)
    with packing(path) as file:
        write(file, records)


@contextmanager
def packing(path: str | os.PathLike[str]) -> Iterator[Any]:
    """A file that replaces `path`, and is gzipped if the name says so."""
    with atomic.replacing(path) as file:
        is_packed = os.fspath(path).lower().endswith(".gz")
        with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file) if is_packed else nullcontext(file) as packed:
            yield packed


def format_of(path: str | os.PathLike[str]) -> str:
    return PurePath(os.fspath(path).lower().removesuffix(".gz")).suffix


def writer_for(path: str | os.PathLike[str]) -> Writer:
    """Raises for a format that cannot be written, so it also serves as a check before the work is done."""
    if write := _WRITERS.get(format_of(path)):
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
    sheet.writerows(map(never_a_formula, row) for row in rows)
    text.detach()


def never_a_formula(cell: object) -> object:
    return _FORMULA_START.sub("'", cell) if isinstance(cell, str) else cell


def _write_delimited(separator: str, file: BinaryIO, records: Iterable[JsonView]) -> None:
    with _as_rows(records) as rows:
        write_rows(file, rows, separator)


def _write_workbook(file: BinaryIO, records: Iterable[JsonView]) -> None:
    with _as_rows(records) as rows:
        workbook.write(file, [workbook.Sheet("Topics", rows)])


def _write_lines(file: BinaryIO, records: Iterable[JsonView]) -> None:
    file.writelines(exact_json.dumps(record) + b"\n" for record in records)


def _write_list(file: BinaryIO, records: Iterable[JsonView]) -> None:
    file.write(b"[")
    for place, record in enumerate(records):
        file.write((b",\n" if place else b"\n") + exact_json.dumps(record))
    file.write(b"\n]\n")


@contextmanager
def _as_rows(records: Iterable[JsonView]) -> Iterator[Iterator[list[Any]]]:
    """A header and a row for each record. The last record may bring a new column, so they wait in a spool."""
    columns: dict[str, None] = {}
    with SpooledTemporaryFile(_SPOOL_BYTES) as spool:
        for record in records:
            columns |= dict.fromkeys(record)
            spool.write(exact_json.dumps(record) + b"\n")
        spool.seek(0)
        rows = ([as_cell(record.get(name)) for name in columns] for record in map(exact_json.loads, spool))
        yield chain([list(columns)], rows)


def as_cell(value: Any) -> Any:
    if isinstance(value, list) and all(isinstance(element, str) for element in value):
        return "; ".join(value)
    return None if is_missing(value) else exact_json.dumps(value).decode() if isinstance(value, list | dict) else value


_WRITERS: dict[str, Writer] = {
    ".csv": partial(_write_delimited, ","),
    ".tsv": partial(_write_delimited, "\t"),
    ".xlsx": _write_workbook,
    ".jsonl": _write_lines,
    ".ndjson": _write_lines,
    ".json": _write_list,
}
