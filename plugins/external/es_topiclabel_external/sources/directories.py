"""The web directories' dumps, streamed: DMOZ's RDF and Curlie's tab-separated files."""

import gzip
import html
import re
import tarfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from es_topiclabel.plugin import InputError
from es_topiclabel_external.material import Entry, split_path, tidy
from es_topiclabel_external.settings import Settings

NOT_TOPICS = frozenset({"Adult", "Bookmarks", "Kids and Teens", "Netscape", "Regional", "World"})
"""Branches that repeat the topics by audience, place or language. `under` still reaches them."""
CHUNK_CHARACTERS = 2**18

# The dumps are not well-formed XML, so a parser would stop half-way.
_START = re.compile(r"<(?=Topic\s|ExternalPage\s)")
_TOPIC_ID = re.compile(r'Topic\s[^>]*\br:id="([^"]*)"')
_FIELD = re.compile(r"<(d:Title|d:Description|topic|catid)>([^<]*)<")


def is_dmoz(path: Path) -> bool:
    with _reading(path), _open_text(path) as file:
        return re.search(r"dmoz\.org/rdf|<ExternalPage\s|<Topic\s+r:id", file.read(4096)) is not None


def read_dmoz(path: Path, settings: Settings) -> Iterator[Entry]:
    """content.rdf.u8 gives documents; structure.rdf.u8 gives names and descriptions."""
    topic = ""
    for element in _elements(path):
        fields = {name: html.unescape(value) for name, value in _FIELD.findall(element)}
        description = fields.get("d:Description", "")
        if identity := _TOPIC_ID.match(element):
            topic = html.unescape(identity[1])
            yield Entry(_path(topic, settings), id=fields.get("catid", ""), description=description)
        elif element.startswith("ExternalPage"):
            # Early dumps leave out a page's topic: it is the one before.
            yield Entry(_path(fields.get("topic", topic), settings), f"{fields.get('d:Title', '')}\n{description}")


def read_curlie(path: Path, settings: Settings) -> Iterator[Entry]:
    """The archive or its unpacked folder: categories in `*-s.tsv`, sites in `*-c.tsv`."""
    paths = {}
    for identity, topic, _, description in _rows(path, "-s.tsv"):
        if names := _path(topic, settings):
            paths[identity] = names
            yield Entry(names, id=identity, description=description)
    if not paths:
        raise InputError(f"{path} is no Curlie dump: it has no categories in files named *-s.tsv.")
    for _, title, description, identity in _rows(path, "-c.tsv"):
        yield Entry(paths.get(identity, ()), f"{title}\n{description}")


def _path(topic: str, settings: Settings) -> tuple[str, ...]:
    """Without the root, and without the letters that long categories are divided by."""
    names = tuple(name for name in tidy(f"{topic}/".removeprefix("Top/").replace("_", " ").split("/")) if len(name) > 1)
    is_wanted = names and (names[0] not in NOT_TOPICS or split_path(settings.under or "", settings.separator))
    return names if is_wanted else ()


def _elements(path: Path) -> Iterator[str]:
    with _reading(path), _open_text(path) as file:
        unfinished = ""
        while chunk := file.read(CHUNK_CHARACTERS):
            *finished, unfinished = _START.split(unfinished[:CHUNK_CHARACTERS] + chunk)
            yield from finished
        yield unfinished


def _rows(path: Path, ending: str) -> Iterator[list[str]]:
    with _reading(path):
        for file in _files(path, ending):
            for line in file:
                yield [*line.decode("utf-8-sig", "replace").rstrip("\r\n").split("\t"), "", "", ""][:4]


def _files(path: Path, ending: str) -> Iterator[IO[bytes]]:
    if path.is_dir():
        for member in sorted(path.glob(f"*{ending}")):
            with member.open("rb") as file:
                yield file
        return
    with tarfile.open(path) as archive:
        yield from filter(
            None, (archive.extractfile(one) for one in archive if one.isfile() and one.name.endswith(ending))
        )


def _open_text(path: Path) -> IO[str]:
    if path.suffix.lower() == ".gz":
        return gzip.open(path, "rt", encoding="utf-8", errors="replace")
    return path.open(encoding="utf-8", errors="replace")


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error, tarfile.TarError) as error:
        reason = str(getattr(error, "strerror", None) or error).splitlines()[0].rstrip(".:")
        raise InputError(f"{path}: {reason}.") from None
