"""Files that are written whole or not at all."""

import errno
import os
import shutil
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from es_topiclabel.base.errors import OptionError


def check_target(target: Path, inputs: Sequence[str]) -> None:
    """Refuse a file that cannot or must not be written, before the work is done."""
    if target.is_dir() or not target.parent.is_dir():
        raise OptionError(f"{target} cannot be written: name a file in a folder that exists.")
    if target.exists() and any(os.path.exists(file) and target.samefile(file) for file in inputs):  # noqa: PTH110 - Path raises for long text.
        raise OptionError(f"{target} is an input, and would be overwritten. Choose another name.")


def write_text(path: str | os.PathLike[str], text: str) -> None:
    """Replace a file with `text` in UTF-8."""
    with replacing(path) as file:
        file.write(text.encode(errors="replace"))


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once the block ends well. Until then, the old content stays.

    The old file's mode is kept, and a symbolic link stays one. An `OSError` from writing names `path`.
    """
    given = Path(path)
    target = Path(os.path.realpath(given))
    draft = target.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        # A pipe or a device, such as /dev/stdout, has no content to keep.
        with (
            unwinding(),
            given.open("wb") if given.exists() and not given.is_file() else _drafting(draft, target) as file,
        ):
            yield file
    except OSError as error:
        if error.errno and error.filename in (None, str(draft), str(target)):
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        raise


@contextmanager
def unwinding() -> Iterator[None]:
    """A signal that would end the process on the spot raises `SystemExit`, so that temporary files are removed."""
    with ExitStack() as restoring:
        for number in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
            if threading.current_thread() is threading.main_thread() and signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, lambda number, _: sys.exit(128 + number))
                restoring.callback(signal.signal, number, signal.SIG_DFL)
        yield


@contextmanager
def _drafting(draft: Path, target: Path) -> Iterator[BinaryIO]:
    if target.exists() and not os.access(target, os.W_OK):  # Renaming would get round the file's protection.
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
        # The caller may have closed the file by closing a wrapper around it.
        with draft.open("ab") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()
