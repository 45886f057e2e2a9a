"""A folder of texts."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from es_topiclabel.base.errors import InputError
from es_topiclabel.sources.files.contents import Record
from es_topiclabel.sources.files.streams import read_text

_TEXT_SUFFIXES = {"", ".txt", ".text", ".md", ".markdown", ".rst", ".html", ".htm"}


def records(folder: Path, warn: Callable[[str], None]) -> Iterator[Record]:
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    visible = sorted(path for path in paths if not any(part.startswith(".") for part in path.parts))
    texts = [path for path in visible if path.suffix.lower() in _TEXT_SUFFIXES]
    if not texts:
        raise InputError("the folder holds no text files (.txt, .md, .rst, .html). Name one of its files instead.")
    if skipped := sorted(set(visible) - set(texts)):
        warn(f"Skipped {len(skipped)} file(s) that are not plain text, such as {str(skipped[0])!r}.")
    return (_record(folder, path) for path in texts)


def _record(folder: Path, path: Path) -> Record:
    name = os.fsencode(path.as_posix()).decode(errors="replace")
    category = name.rpartition("/")[0]
    return {"id": name, "text": read_text(folder / path)} | ({"category": category} if category else {})
