"""References in RIS, and in the tagged text of PubMed and of Web of Science."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from es_topiclabel.sources.files.contents import Record

_SAMPLE_CHARACTERS = 5_000
_LISTS = ("authors", "keywords", "mesh")
# The tags that may fill each field, in RIS, PubMed and Web of Science. The first that is there does.
_TAGS = {
    "id": ("ID", "PMID", "UT"),
    "title": ("TI T1", "TI BTI", "TI"),
    "abstract": ("AB N2", "AB", "AB"),
    "keywords": ("KW", "OT", "DE"),
    "mesh": ("", "MH", ""),
    "authors": ("AU A1", "FAU", "AU"),
    "journal": ("T2 JF JO", "JT", "SO"),
    "date": ("", "DP", ""),
    "year": ("PY Y1", "", "PY"),
    "doi": ("DO", "", "DI"),
    "url": ("UR", "", ""),
}


class Style(NamedTuple):
    """One way to tag the lines of a reference."""

    signature: str
    """Two lines that only such a file has. Exports may put a few lines of their own first."""
    tagged_line: str
    first_tag: str
    lists: tuple[str, ...]
    """The fields with one value a line. In the others, lines are joined."""


_STYLES = (
    Style(r"TY {1,2}- +\w[\w ]*\n+[A-Z][A-Z\d] {1,2}-", r"([A-Z][A-Z\d]) {1,2}-(?: |$)(.*)", "TY", _LISTS),
    Style(r"PMID- *\d+ *\n+[A-Z ]{4}-", r"(?=.{4}-)([A-Z]{2,4}) *-(.*)", "PMID", _LISTS),
    Style(r"PT [A-Z] *\n+[A-Z][A-Z\d] ", r"([A-Z][A-Z\d])(?: |$)(.*)", "PT", ("authors",)),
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
    fields = {name: tags for name, by_style in _TAGS.items() if (tags := by_style[_STYLES.index(style)])}
    known = [style.first_tag, *" ".join(fields.values()).split()]
    parser = Parser(mapping={tag: tag for tag in known}, list_tags=known, skip_unknown_tags=True)
    for reference in _references(lines, tagged_line, style.first_tag):
        # PubMed ends a reference with no tag, and rispy would drop one whose end tag is missing.
        [found] = parser.parse_lines(iter([*reference, "ER  - "]))
        yield {name: _value(found, tags, name in style.lists) for name, tags in fields.items()}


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
