"""Carrot2's XML: `<document>` elements inside a `<searchresult>`."""

import re
from collections.abc import Iterator
from xml.etree import ElementTree

from es_topiclabel.base.errors import InputError
from es_topiclabel.sources.files.contents import Record

_START = re.compile(r"(?:\s*+<[?!].*?>)*+\s*+<searchresult[\s/>]", re.DOTALL)


def looks_like_carrot2(text: str) -> bool:
    return _START.match(text) is not None


def records(blocks: Iterator[str]) -> Iterator[Record]:
    try:
        root = ElementTree.fromstringlist([next(blocks).lstrip(), *blocks])
    except ElementTree.ParseError as error:
        raise InputError(f"invalid XML: {error}.") from None
    # A saved result also lists documents inside its groups, but only by reference.
    return map(_record, root.iterfind("document"))


def _record(document: ElementTree.Element) -> Record:
    record: Record = dict(document.attrib)
    for child in document:
        if child.tag == "field":
            values = [value.get("value", value.text or "") for value in child.iter("value")]
            record[child.get("key", "field")] = values[0] if len(values) == 1 else values
        else:
            record[child.tag] = "".join(child.itertext()).strip()
    return record
