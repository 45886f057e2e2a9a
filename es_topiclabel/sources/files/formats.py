"""The choice of a file's format, by its name and by how it starts."""

import io
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import PurePath

from es_topiclabel.base.errors import InputError
from es_topiclabel.sources.files import carrot2, citations, delimited, json_values, parquet, unread, workbook
from es_topiclabel.sources.files.contents import Numbered, Reading
from es_topiclabel.sources.files.streams import lines, read_all, text_blocks, too_large, unpacked

_START_BYTES = 4 * 2**20
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_CODE_FENCE = re.compile(r"\s*```\w*[ \t]*\n(.*\n)```\s*", re.DOTALL)


def records(file: io.BufferedReader, reading: Reading) -> Numbered:
    stream = unpacked(file)
    start = stream.read(_START_BYTES) if reading.streaming else read_all(stream, reading.max_bytes)
    if start.startswith(_ZIP):
        return _not_empty(workbook.records(read_all(stream, reading.max_bytes, start), reading))
    if start.startswith(_OLD_OFFICE):
        raise InputError("it is an xls or doc file, or a workbook with a password. Save it as plain xlsx or CSV.")
    if reading.layout.sheet is not None:
        raise InputError("it is no xlsx workbook, so it has no sheets.")
    if parquet.looks_like_parquet(start):
        # Its index is at its end, which a pipe cannot go to and come back from.
        whole = file if stream is file and file.seekable() else io.BytesIO(read_all(stream, reading.max_bytes, start))
        return _headerless(_not_empty(enumerate(parquet.records(whole, reading), 1)), reading)
    suffix = PurePath(reading.name.lower().removesuffix(".gz")).suffix
    return _text_records(text_blocks(start, stream, reading.warn), suffix, reading)


def _text_records(blocks: Iterator[str], suffix: str, reading: Reading) -> Numbered:
    start = next(blocks, "")
    if fenced := _CODE_FENCE.fullmatch(start):
        start = fenced[1]
    if not start.strip():
        raise _empty()
    blocks = chain([start], blocks)
    if suffix in (".json", ".jsonl", ".ndjson") or json_values.looks_like_json(start):
        return _headerless(json_values.records(blocks, reading), reading)
    is_table = suffix in (".csv", ".tsv", ".tab") or reading.layout.header_row is not None
    if not is_table and (style := citations.style_of(start)):
        return enumerate(citations.records(lines(blocks), style), 1)
    if carrot2.looks_like_carrot2(start):
        return _headerless(_not_empty(enumerate(carrot2.records(_whole(blocks, reading.max_bytes)), 1)), reading)
    unread.refuse(start, suffix)
    if is_table or delimited.looks_like_table(start):
        return _not_empty(delimited.records(start, lines(blocks), reading))
    return ((number, {"text": line.strip()}) for number, line in enumerate(lines(blocks), 1) if line.strip())


def _whole(blocks: Iterator[str], max_bytes: int) -> str:
    text = io.StringIO()
    for block in blocks:
        if text.write(block) and text.tell() > max_bytes:
            raise too_large(max_bytes)
    return text.getvalue()


def _headerless(records: Numbered, reading: Reading) -> Numbered:
    if reading.layout.header_row is not None:
        raise InputError("it is no CSV, TSV or xlsx file, so it has no header row.")
    return records


def _not_empty(records: Numbered) -> Numbered:
    rest = iter(records)
    if (first := next(rest, None)) is None:
        raise _empty()
    return chain([first], rest)


def _empty() -> InputError:
    return InputError("it holds no documents.")
