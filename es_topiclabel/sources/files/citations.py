"""References in RIS, and in the tagged text of PubMed and of Web of Science."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from es_topiclabel.sources.files.contents import Record

_SAMPLE_CHARACTERS = 5_000


@dataclass(frozen=True)
class Style:
    """One way to tag the lines of a reference."""

    signature: str
    """Two lines that only such a file has. Exports may put a few lines of their own first."""
    tagged_line: str
    first_tag: str
    tags: dict[str, str]
    """For each field of a record, the tags that may fill it. The first that is there does."""
    lists: tuple[str, ...] = ("authors", "keywords")
    """The fields with one value a line. In the others, lines are joined."""


_STYLES = (
    Style(
        r"TY {1,2}- +\w[\w ]*\n+[A-Z][A-Z\d] {1,2}-",
        r"([A-Z][A-Z\d]) {1,2}-(?: |$)(.*)",
        "TY",
        {
            "id": "ID",
            "title": "TI T1",
            "abstract": "AB N2",
            "keywords": "KW",
            "authors": "AU A1",
            "journal": "T2 JF JO",
            "year": "PY Y1",
            "doi": "DO",
            "url": "UR",
        },
    ),
    Style(
        r"PMID- *\d+ *\n+[A-Z ]{4}-",
        r"(?=.{4}-)([A-Z]{2,4}) *-(.*)",
        "PMID",
        {
            "id": "PMID",
            "title": "TI BTI",
            "abstract": "AB",
            "keywords": "OT",
            "mesh": "MH",
            "authors": "FAU",
            "journal": "JT",
            "date": "DP",
        },
        lists=("authors", "keywords", "mesh"),
    ),
    Style(
        r"PT [A-Z] *\n+[A-Z][A-Z\d] ",
        r"([A-Z][A-Z\d])(?: |$)(.*)",
        "PT",
        {
            "id": "UT",
            "title": "TI",
            "abstract": "AB",
            "keywords": "DE",
            "authors": "AU",
            "journal": "SO",
            "year": "PY",
            "doi": "DI",
        },
        lists=("authors",),
    ),
)


def style_of(text: str) -> Style | None:
    start = text[:_SAMPLE_CHARACTERS]
    return next((style for style in _STYLES if re.match(rf"(?:.*\n){{0,20}}?{style.signature}", start)), None)


def records(lines: Iterable[str], style: Style) -> Iterator[Record]:
    import rispy

    class Parser(rispy.RisParser):  # type: ignore[misc]
        START_TAG = style.first_tag

        def parse_line(self, line: str) -> tuple[str | None, str]:
            return (tagged[1], tagged[2].strip()) if (tagged := tagged_line.match(line)) else (None, line.strip())

    tagged_line = re.compile(style.tagged_line)
    known = [style.first_tag, *" ".join(style.tags.values()).split()]
    parser = Parser(mapping={tag: tag for tag in known}, list_tags=known, skip_unknown_tags=True)
    for reference in _references(lines, tagged_line, style.first_tag):
        # PubMed ends a reference with no tag, and rispy would drop one whose end tag is missing.
        [found] = parser.parse_lines(iter([*reference, "ER  - "]))
        yield {name: _value(found, tags, name in style.lists) for name, tags in style.tags.items()}


def _references(lines: Iterable[str], tagged_line: re.Pattern[str], first_tag: str) -> Iterator[list[str]]:
    reference: list[str] = []
    for line in lines:
        if line.startswith(first_tag) and (tagged := tagged_line.match(line)) and tagged[1] == first_tag:
            if reference:
                yield reference
            reference = [line]
        elif reference:
            reference.append(line)
    yield reference


def _value(found: Record, tags: str, is_list: bool) -> str | list[str] | None:
    lines: str | list[str] = next((found[tag] for tag in tags.split() if tag in found), [])
    filled = list(filter(None, [lines] if isinstance(lines, str) else lines))
    return filled if is_list else " ".join(filled) or None
