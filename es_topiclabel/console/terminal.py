"""What commands write: results to standard output, progress and warnings to standard error."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import orjson
from rich.console import Console, RenderableType
from rich.text import Text

# Control characters, halves of surrogate pairs, and the marks that reverse the direction of what follows.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u2028-\u202e\u2066-\u2069]+")
_ESCAPE_SEQUENCE = re.compile(r"\x1b\[[0-9;?]*[a-zA-Z]")
_UNESCAPED_IN_JSON = re.compile(r"[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: object) -> str:
    """Anyone's text as one line that cannot command a terminal."""
    return _UNPRINTABLE.sub(" ", _ESCAPE_SEQUENCE.sub("", str(text))).strip()


def show(renderable: RenderableType = "", *, wrap: bool = True) -> None:
    """Print a string or a rich object. Square brackets are never read as markup."""
    _console().print(renderable, soft_wrap=not wrap)


def note(message: object) -> None:
    _report("Note:", "dim", message)


def warn(message: object) -> None:
    _report("Warning:", "bold yellow", message)


def report_error(message: object) -> None:
    _report("Error:", "bold red", message)


def print_json(value: object) -> None:
    """Print JSON in UTF-8, whatever the locale: indented for a person, on one line for a program."""
    style = orjson.OPT_INDENT_2 if sys.stdout.isatty() else 0
    text = orjson.dumps(value, option=style | orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY).decode()
    sys.stdout.flush()
    sys.stdout.buffer.write(_UNESCAPED_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", text).encode())
    sys.stdout.buffer.flush()


@contextmanager
def progress(description: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Show a bar while the block runs, if standard error is a terminal. Yields a function that counts steps done."""
    console = _console(stderr=True)
    if not console.is_terminal:
        yield lambda steps: None
        return
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    count = TextColumn("{task.completed:,.0f}" + (f"/{total:,}" if total else ""))
    columns = [TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()]
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(printable(description), total=total)

        def advance(steps: int) -> None:
            bar.columns = (*columns, count)  # Work that counts nothing shows no count.
            bar.advance(task, steps)

        yield advance


def _report(kind: str, style: str, message: object) -> None:
    _console(stderr=True).print(Text.assemble((kind, style), " ", printable(message)), soft_wrap=True)


_console = partial(Console, markup=False, emoji=False, highlight=False)
