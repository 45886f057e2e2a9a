"""From a path to bytes, and from bytes to text."""

import gzip
import io
import os
import re
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from itertools import dropwhile, islice
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, cast

from es_topiclabel.base.errors import InputError

MAX_FILE_BYTES = 512 * 2**20
FORMATS = "CSV, TSV, xlsx, JSON, JSON Lines, Parquet or plain text"

_BLOCK_BYTES = 2**20
_SAMPLE_BLOCKS = 4
# A terminal's colours and cursor movements, its links, the reset that `tput` writes, and its bell.
_TERMINAL_CODE = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\(B(?=\x1b\[))|\x07"


def read_text(path: str | os.PathLike[str]) -> str:
    """The text of a file in any common encoding, with Unix line ends."""
    with naming(os.fspath(path)), opened(Path(path).absolute(), streaming=False) as file:
        return "".join(blocks(decoded(file)))


@contextmanager
def opened(path: str | os.PathLike[str], streaming: bool) -> Iterator[IO[bytes]]:
    """A file, or standard input for `-`. What comes through a pipe is kept, since it is read more than once."""
    with nullcontext(sys.stdin.buffer) if os.fspath(path) == "-" else Path(path).open("rb") as file:
        if not streaming:
            yield in_memory(file, MAX_FILE_BYTES)
        elif os.fspath(path) != "-" and file.seekable():
            yield file
        else:
            with SpooledTemporaryFile(_BLOCK_BYTES) as copy:
                shutil.copyfileobj(file, copy)
                copy.seek(0)
                yield copy


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Put the file's name before whatever goes wrong."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{name}: the gzip file is damaged ({error}).") from None
    except UnicodeDecodeError as error:
        place = error.object[max(0, error.start - 20) : error.end + 20]
        raise InputError(f"{name}: it mixes encodings, or is cut off, at {place!r}. Save it as UTF-8.") from None
    except OSError as error:
        raise InputError(f"{name}: {error.strerror or error}.") from None


def starts_with(file: IO[bytes], magic: bytes) -> bool:
    start = file.read(len(magic))
    file.seek(0)
    return start == magic


def unpacked(file: IO[bytes]) -> IO[bytes]:
    return cast(IO[bytes], gzip.GzipFile(fileobj=file, mode="rb")) if starts_with(file, b"\x1f\x8b") else file


def in_memory(file: IO[bytes], max_bytes: int) -> IO[bytes]:
    if len(data := file.read(max_bytes + 1)) > max_bytes:
        raise too_large(max_bytes)
    return io.BytesIO(data)


def too_large(max_bytes: int) -> InputError:
    return InputError(f"it is larger than the limit of {max_bytes / 2**20:g} MB.")


def decoded(file: IO[bytes]) -> io.TextIOWrapper:
    """chardet sees the start, and 4 MB from where the file stops being plain ASCII, however late that is."""
    import chardet

    parts = iter(lambda: file.read(_BLOCK_BYTES), b"")
    sample = b"".join([next(parts, b""), *islice(dropwhile(bytes.isascii, parts), _SAMPLE_BLOCKS)])
    file.seek(0)
    in_use = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC
    sample = re.sub(_TERMINAL_CODE.encode(), b"", sample)
    if re.search(rb"[\xc0-\xff]{4}", sample):
        # A word in another alphabet would be outvoted by the lines of plain ASCII. A lone accent needs them as context.
        sample = re.sub(rb"(?<=\n)[\t\r -~]*\n", b"", sample)
    found = chardet.detect(sample, encoding_era=in_use, max_bytes=MAX_FILE_BYTES, prefer_superset=True)
    if found["encoding"] is None:
        raise InputError(f"it is not text ({found['mime_type']}). Save it as {FORMATS}.")
    return io.TextIOWrapper(file, found["encoding"])


def blocks(text: IO[str]) -> Iterator[str]:
    """The text from its start, in blocks of whole lines and without a terminal's codes."""
    text.seek(0)
    while block := text.read(_BLOCK_BYTES) + text.readline(MAX_FILE_BYTES):
        if len(block) > MAX_FILE_BYTES:
            raise InputError(f"a line is longer than the limit of {MAX_FILE_BYTES // 2**20} MB.")
        yield re.sub(_TERMINAL_CODE, "", block)


def lines(text: IO[str]) -> Iterator[str]:
    return (line for block in blocks(text) for line in block.removesuffix("\n").split("\n"))
