"""Tells what a source is, and reads it as a stream of entries."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from es_topiclabel.plugin import InputError, OptionError
from es_topiclabel.plugin.commands import Connection, read_records
from es_topiclabel_external.material import Entry, LeftOut
from es_topiclabel_external.settings import Format, Settings
from es_topiclabel_external.sources import directories, engine, records, thesauri

DIRECTORY_DEPTH = 2
"""The web directories have some 700,000 categories; their first two levels are general knowledge."""


def is_url(source: object) -> bool:
    return isinstance(source, str) and source.lower().startswith(("http://", "https://"))


def read_source(source: Any, settings: Settings) -> tuple[Iterable[Entry | LeftOut], int | None]:
    """The source's entries, and how many levels of them to keep."""
    if is_url(source) or hasattr(source, "perform_request") or hasattr(source, "transport"):
        if not settings.index:
            raise OptionError("Name the engine's index with 'index'.")
        return (_at_url(source, settings) if is_url(source) else engine.read(source, settings)), settings.max_depth
    if settings.index:
        raise OptionError("'index' needs an engine as the source: a client, or a URL such as http://localhost:9200.")
    if not isinstance(source, str | os.PathLike):
        return records.read(source, settings), settings.max_depth
    path = Path(source)
    kind = settings.format or _format(path)
    readers = {
        "skos": thesauri.read_skos,
        "wordnet": thesauri.read_wordnet,
        "dmoz": directories.read_dmoz,
        "curlie": directories.read_curlie,
    }
    depth = settings.max_depth or (DIRECTORY_DEPTH if kind in ("dmoz", "curlie") else None)
    return readers.get(kind, _read_file)(path, settings), depth


def _at_url(url: str, settings: Settings) -> Iterator[Entry | LeftOut]:
    with Connection(url) as client:
        yield from engine.read(client, settings)


def _read_file(path: Path, settings: Settings) -> Iterable[Entry]:
    whole = read_records(path, unwrap=False)
    if settings.format != "records" and len(whole) == 1 and "conceptSet" in whole[0]:
        return thesauri.read_iptc(whole[0], settings)
    if settings.format == "iptc":
        raise InputError(f"{path} is not IPTC's JSON: it has no 'conceptSet'.")
    return records.read(read_records(path) if len(whole) == 1 and path.is_file() else whole, settings)


def _format(path: Path) -> Format:
    name = path.name.lower()
    if (path / "data.noun").is_file():
        return "wordnet"
    if name.endswith((".tar.gz", ".tgz", ".tar")) or (path.is_dir() and any(path.glob("*-s.tsv"))):
        return "curlie"
    suffix = Path(name.removesuffix(".gz")).suffix
    if suffix == ".u8" or (suffix in (".rdf", ".xml") and directories.is_dmoz(path)):
        return "dmoz"
    return "skos" if suffix in thesauri.RDF_SYNTAXES else "records"
