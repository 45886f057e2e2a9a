"""The choice of a file's format, by its name and by how it starts."""

import io
import re
from pathlib import PurePath
from typing import IO

from es_topiclabel.base.errors import InputError
from es_topiclabel.sources.files import carrot2, citations, delimited, json_values, parquet, unread, workbook
from es_topiclabel.sources.files.contents import Numbered, Reading
from es_topiclabel.sources.files.streams import blocks, decoded, in_memory, lines, starts_with, too_large, unpacked

_ZIP, _OLD_OFFICE, _PARQUET = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1\x15"
_CODE_FENCE = re.compile(r"\s*```\w*[ \t]*\n(.*\n)```\s*", re.DOTALL)


class EmptyError(InputError):
    """A file without documents."""


def records(packed: IO[bytes], reading: Reading) -> Numbered:
    file = unpacked(packed) if reading.streaming else in_memory(unpacked(packed), reading.max_bytes)
    if starts_with(file, _ZIP):
        yield from _not_empty(workbook.records(in_memory(file, reading.max_bytes), reading))
    elif starts_with(file, _OLD_OFFICE):
        raise InputError("it is an xls or doc file, or a workbook with a password. Save it as plain xlsx or CSV.")
    elif reading.layout.sheet is not None:
        raise InputError("it is no xlsx workbook, so it has no sheets.")
    elif starts_with(file, _PARQUET):
        # Its index is at its end, and going back in a gzip file is slow.
        whole = file if file is packed else in_memory(file, reading.max_bytes)
        yield from _headerless(_not_empty(enumerate(parquet.records(whole, reading), 1)), reading)
    else:
        with decoded(file) as text:
            yield from _text_records(text, reading)


def _text_records(text: IO[str], reading: Reading) -> Numbered:
    suffix = PurePath(reading.name.lower().removesuffix(".gz")).suffix
    start = next(blocks(text), "")
    if fenced := _CODE_FENCE.fullmatch(start):
        text = io.StringIO(start := fenced[1])
    if not start.strip():
        return _not_empty(())
    if suffix in (".json", ".jsonl", ".ndjson") or json_values.looks_like_json(start):
        return _headerless(json_values.records(blocks(text), reading), reading)
    is_table = suffix in (".csv", ".tsv", ".tab") or reading.layout.header_row is not None
    if not is_table and (style := citations.style_of(start)):
        return enumerate(citations.records(lines(text), style), 1)
    if carrot2.looks_like_carrot2(start):
        if sum(map(len, blocks(text))) > reading.max_bytes:
            raise too_large(reading.max_bytes)
        return _headerless(_not_empty(enumerate(carrot2.records(blocks(text)), 1)), reading)
    unread.refuse(start, suffix)
    if is_table or delimited.looks_like_table(start):
        return _not_empty(delimited.records(start, text, reading))
    return ((number, {"text": line.strip()}) for number, line in enumerate(lines(text), 1) if line.strip())


def _headerless(records: Numbered, reading: Reading) -> Numbered:
    if reading.layout.header_row is not None:
        raise InputError("it is no CSV, TSV or xlsx file, so it has no header row.")
    return records


def _not_empty(records: Numbered) -> Numbered:
    record = None
    for record in records:
        yield record
    if record is None:
        raise EmptyError("it holds no documents.")
