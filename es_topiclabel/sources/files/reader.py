"""From a path or from bytes to records: limits, decoding and the choice of format."""

import gzip
import io
import logging
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import Any

from es_topiclabel.errors import InputError
from es_topiclabel.sources.files import delimited, json_values, workbook

Record = dict[str, Any]

MAX_FILE_BYTES = 512 * 2**20

_GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"
_TEXT_SUFFIXES = {"", ".txt", ".text", ".md", ".markdown", ".rst", ".html", ".htm"}
_FORMATS = "JSON, JSON Lines, CSV, TSV, xlsx or plain text"
_CODE_FENCE = re.compile(r"\s*```\w*[ \t]*\n(.*\n)```\s*", re.DOTALL)

logger = logging.getLogger(__name__)


def read_records(path: str | os.PathLike[str], *, unwrap: bool = True) -> list[Record]:
    """The records of a file, of a folder of texts, or of standard input (`-`).

    A file that is one JSON object stands for the list of documents inside it, unless `unwrap` is off.
    """
    if os.fspath(path) == "-":
        return parse_records(sys.stdin.buffer.read(MAX_FILE_BYTES + 1), "standard input", unwrap=unwrap)
    with _naming(path):
        if Path(path).is_dir():
            return _folder_records(Path(path))
        return _records(_read_bytes(path), os.fspath(path), unwrap, MAX_FILE_BYTES, logger.warning)


def parse_records(
    data: bytes,
    name: str,
    *,
    unwrap: bool = True,
    max_bytes: int = MAX_FILE_BYTES,
    warn: Callable[[str], None] = logger.warning,
) -> list[Record]:
    """The records in the bytes of a file called `name`. `max_bytes` also bounds what they unpack to."""
    with _naming(name):
        return _records(data, name, unwrap, max_bytes, warn)


def read_text(path: str | os.PathLike[str]) -> str:
    """The text of a file in any common encoding, with Unix line ends."""
    with _naming(path):
        return _decode(_within(MAX_FILE_BYTES, _read_bytes(path)))


@contextmanager
def _naming(path: str | os.PathLike[str]) -> Iterator[None]:
    """Put the file's name before whatever goes wrong."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{os.fspath(path)}: {error}") from None
    except OSError as error:
        raise InputError(f"{os.fspath(path)}: {error.strerror or error}.") from None


def _records(data: bytes, name: str, unwrap: bool, max_bytes: int, warn: Callable[[str], None]) -> list[Record]:
    if _within(max_bytes, data).startswith(_GZIP):
        data = _within(max_bytes, _gunzip(data, max_bytes))
    if data.startswith(_ZIP):
        records = workbook.records(data, max_bytes, warn)
    else:
        records = _text_records(_decode(data), PurePath(name.lower().removesuffix(".gz")).suffix, unwrap, warn)
    if records is None:
        raise InputError("it holds no documents.")
    return records


def _text_records(text: str, suffix: str, unwrap: bool, warn: Callable[[str], None]) -> list[Record] | None:
    if fenced := _CODE_FENCE.fullmatch(text):
        text = fenced[1]
    if not text.strip():
        return None
    if suffix in (".json", ".jsonl", ".ndjson") or json_values.looks_like_json(text):
        return json_values.records(text, unwrap, warn)
    if suffix in (".csv", ".tsv", ".tab") or delimited.looks_like_table(text):
        return delimited.records(text, warn) or None
    return [{"text": line.strip()} for line in text.split("\n") if line.strip()]


def _folder_records(folder: Path) -> list[Record]:
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    visible = sorted(path for path in paths if not any(part.startswith(".") for part in path.parts))
    texts = [path for path in visible if path.suffix.lower() in _TEXT_SUFFIXES]
    if not texts:
        raise InputError("the folder holds no text files (.txt, .md, .rst, .html). Name one of its files instead.")
    if skipped := sorted(set(visible) - set(texts)):
        logger.warning("Skipped %d file(s) that are not plain text, such as %r.", len(skipped), str(skipped[0]))
    return [_text_file_record(folder, path) for path in texts]


def _text_file_record(folder: Path, path: Path) -> Record:
    name = os.fsencode(path.as_posix()).decode(errors="replace")
    category = name.rpartition("/")[0]
    return {"id": name, "text": read_text(folder / path)} | ({"category": category} if category else {})


def _read_bytes(path: str | os.PathLike[str]) -> bytes:
    if Path(path).stat().st_size > MAX_FILE_BYTES:
        raise _too_large(MAX_FILE_BYTES)
    with Path(path).open("rb") as file:
        # A pipe has no size to check beforehand.
        return file.read(MAX_FILE_BYTES + 1)


def _within(max_bytes: int, data: bytes) -> bytes:
    if len(data) > max_bytes:
        raise _too_large(max_bytes)
    return data


def _too_large(max_bytes: int) -> InputError:
    return InputError(f"it is larger than the limit of {max_bytes / 2**20:g} MB.")


def _gunzip(data: bytes, max_bytes: int) -> bytes:
    try:
        return gzip.GzipFile(fileobj=io.BytesIO(data)).read(max_bytes + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"the gzip file is damaged ({error}).") from None


def _decode(data: bytes) -> str:
    import chardet

    in_use = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC
    encoding = chardet.detect(data, encoding_era=in_use, max_bytes=MAX_FILE_BYTES, prefer_superset=True)["encoding"]
    if encoding is None:
        raise InputError(f"it is not text. Save it as {_FORMATS}.")
    return io.TextIOWrapper(io.BytesIO(data), encoding, errors="replace").read()
