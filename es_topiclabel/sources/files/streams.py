"""From a path to bytes, and from bytes to text."""

import codecs
import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from es_topiclabel.base.errors import InputError

MAX_FILE_BYTES = 512 * 2**20
FORMATS = "CSV, TSV, xlsx, JSON, JSON Lines, Parquet or plain text"

_BLOCK_BYTES = 2**20
# A terminal's colours and cursor movements, its links, the reset that `tput` writes, and its bell.
_TERMINAL_CODE = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\(B(?=\x1b\[))|\x07"


def read_text(path: str | os.PathLike[str]) -> str:
    """The text of a file in any common encoding, with Unix line ends."""
    with naming(os.fspath(path)), Path(path).open("rb") as stream:
        return "".join(text_blocks(read_all(stream, MAX_FILE_BYTES), stream))


@contextmanager
def opened(path: str | os.PathLike[str]) -> Iterator[io.BufferedReader]:
    """A file, or standard input for `-`."""
    if os.fspath(path) != "-":
        with Path(path).open("rb") as stream:
            yield stream
        return
    stream = io.BufferedReader(sys.stdin.buffer)  # type: ignore[arg-type]
    try:
        yield stream
    finally:
        stream.detach()  # Standard input stays open.


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Put the file's name before whatever goes wrong."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{name}: the gzip file is damaged ({error}).") from None
    except OSError as error:
        raise InputError(f"{name}: {error.strerror or error}.") from None


def unpacked(stream: io.BufferedReader) -> io.BufferedIOBase:
    return gzip.GzipFile(fileobj=stream) if stream.peek(2).startswith(b"\x1f\x8b") else stream


def read_all(stream: io.BufferedIOBase, max_bytes: int, start: bytes = b"") -> bytes:
    data = start + stream.read(max(0, max_bytes + 1 - len(start)))
    if len(data) > max_bytes:
        raise too_large(max_bytes)
    return data


def too_large(max_bytes: int) -> InputError:
    return InputError(f"it is larger than the limit of {max_bytes / 2**20:g} MB.")


def text_blocks(start: bytes, rest: io.BufferedIOBase, warn: Callable[[str], None] | None = None) -> Iterator[str]:
    """The text in blocks of whole lines, without a terminal's codes. `start` decides the encoding."""
    encoding = _encoding(start)
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)("replace"), translate=True)
    data, open_line = start, ""
    while data:
        following = rest.read(_BLOCK_BYTES)
        text = open_line + decoder.decode(data, final=not following)
        if warn and data is not start and "\ufffd" in text:
            warn(f"The file starts in {encoding}, but some later characters are not. Save it as UTF-8.")
            warn = None
        end = text.rfind("\n") + 1 if following else len(text)
        data, open_line = following, text[end:]
        if len(open_line) > MAX_FILE_BYTES:
            raise InputError(f"a line is longer than the limit of {MAX_FILE_BYTES // 2**20} MB.")
        if end:
            yield re.sub(_TERMINAL_CODE, "", text[:end])


def lines(blocks: Iterable[str]) -> Iterator[str]:
    for block in blocks:
        yield from block.removesuffix("\n").split("\n")


def _encoding(start: bytes) -> str:
    import chardet

    in_use = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC
    sample = re.sub(_TERMINAL_CODE.encode(), b"", start)
    found = chardet.detect(sample, encoding_era=in_use, max_bytes=MAX_FILE_BYTES, prefer_superset=True)
    if found["encoding"] is None:
        raise InputError(f"it is not text ({found['mime_type']}). Save it as {FORMATS}.")
    # What follows a start in plain ASCII is most likely UTF-8.
    return "utf-8" if sample.isascii() and found["encoding"].lower() == "windows-1252" else found["encoding"]
