"""From a path or from bytes to records, all at once or one by one."""

import io
import logging
import os
from collections.abc import Callable, Iterator
from pathlib import Path

from es_topiclabel.base.errors import InputError
from es_topiclabel.sources.files import folder, formats
from es_topiclabel.sources.files.contents import File, Layout, Numbered, Reading, Record
from es_topiclabel.sources.files.streams import MAX_FILE_BYTES, naming, opened

_AS_FOUND = Layout()

logger = logging.getLogger(__name__)


def read_file(path: str | os.PathLike[str], layout: Layout = _AS_FOUND, *, unwrap: bool = True) -> File:
    """A file, a folder, or standard input (`-`).

    A file that is one JSON object stands for the list of documents inside it, unless `unwrap` is off.
    """
    reading = Reading(name_of(path), layout, logger.warning, MAX_FILE_BYTES, unwrap)
    return _gathered(numbered_records(path, reading), reading)


def read_records(path: str | os.PathLike[str], layout: Layout = _AS_FOUND, *, unwrap: bool = True) -> list[Record]:
    """The records that `read_file` finds."""
    return read_file(path, layout, unwrap=unwrap).records


def stream_records(
    path: str | os.PathLike[str], layout: Layout = _AS_FOUND, *, warn: Callable[[str], None] = logger.warning
) -> Iterator[Record]:
    """The same records one by one. JSON Lines, CSV, TSV, plain lines and Parquet may be of any length."""
    return (
        record
        for _, record in numbered_records(path, Reading(name_of(path), layout, warn, MAX_FILE_BYTES, streaming=True))
    )


def parse_file(
    data: bytes,
    name: str,
    layout: Layout = _AS_FOUND,
    *,
    max_bytes: int = MAX_FILE_BYTES,
    warn: Callable[[str], None] = logger.warning,
) -> File:
    """The bytes of a file called `name`. `max_bytes` also bounds what they unpack to."""
    reading = Reading(name, layout, warn, max_bytes)
    with naming(name):
        return _gathered(formats.records(io.BytesIO(data), reading), reading)


def name_of(path: str | os.PathLike[str]) -> str:
    return "standard input" if os.fspath(path) == "-" else os.fspath(path)


def numbered_records(path: str | os.PathLike[str], reading: Reading) -> Numbered:
    with naming(reading.name):
        if not Path(path).is_dir():
            with opened(path, reading.streaming) as file:
                if isinstance(file, io.BytesIO) and (os.fspath(path) == "-" or not Path(path).is_file()):
                    reading.found.piped = file.getvalue()
                yield from formats.records(file, reading)
        elif reading.layout != _AS_FOUND:
            raise InputError("a folder has no sheets and no header row.")
        else:
            yield from enumerate(folder.records(Path(path), reading), 1)


def _gathered(records: Numbered, reading: Reading) -> File:
    for number, record in records:
        reading.found.row_numbers.append(number)
        reading.found.records.append(record)
    return reading.found
