"""A folder of texts, or of the parts of one export."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from es_topiclabel.base.errors import InputError
from es_topiclabel.sources.files import formats
from es_topiclabel.sources.files.contents import Reading, Record
from es_topiclabel.sources.files.streams import naming, opened, read_text, too_large

_TEXT_SUFFIXES = {"", ".txt", ".text", ".md", ".markdown", ".rst", ".html", ".htm"}
_PART = re.compile(r"\.(jsonl?|ndjson|parquet|csv|tsv)(\.gz)?$", re.IGNORECASE)
_CHAT_NOTICE = re.compile(r"(channel|group|pinned|reminder)_\w+|bot_(add|remove)|tombstone")


def records(folder: Path, reading: Reading) -> Iterator[Record]:
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    visible = sorted(path for path in paths if not any(part.startswith(".") for part in path.parts))
    texts = [path for path in visible if path.suffix.lower() in _TEXT_SUFFIXES]
    # Spark keeps its own records under names such as `_SUCCESS`.
    own = [path for path in visible if not any(part.startswith("_") for part in path.parts)]
    parts = [path for path in own if _PART.search(path.name)]
    if any(path.parent.name and re.search(r"\d", path.stem) for path in parts):
        # Above folders of numbered parts, a file such as `users.json` only describes them.
        parts = [path for path in parts if path.parent.name or re.search(r"\d", path.stem)]
    is_export = len(parts) > sum(path.stem.lower() not in ("readme", "license") for path in set(texts) & set(own))
    if not is_export and not texts:
        raise InputError("the folder holds no text files (.txt, .md, .rst, .html), and no JSON, CSV or Parquet.")
    if skipped := sorted(set(own) - set(parts) if is_export else set(visible) - set(texts)):
        kind = "part of the export" if is_export else "plain text"
        reading.warn(f"Skipped {len(skipped)} file(s) that are not {kind}, such as {str(skipped[0])!r}.")
    if (
        is_export
        and not reading.streaming
        and sum((folder / path).stat().st_size for path in parts) > reading.max_bytes
    ):
        raise too_large(reading.max_bytes)
    for path in parts if is_export else texts:
        name = os.fsencode(path.as_posix()).decode(errors="replace")
        found = _part(folder / path, name, reading) if is_export else [{"id": name, "text": read_text(folder / path)}]
        for record in found:
            yield {**record, "category": name.rpartition("/")[0], **record} if path.parent.name else record


def _part(path: Path, name: str, reading: Reading) -> Iterator[Record]:
    with naming(name), opened(path, reading.streaming) as file, suppress(formats.EmptyError):
        for _, record in formats.records(file, replace(reading, name=name)):
            if record.get("type") != "message" or "ts" not in record:
                yield record
            elif not _CHAT_NOTICE.fullmatch(str(record.get("subtype"))):
                # What Slack nests in a message repeats its text, or describes its author.
                yield {key: value for key, value in record.items() if not isinstance(value, dict | list)}
