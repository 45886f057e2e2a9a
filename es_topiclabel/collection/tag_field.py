"""Makes sure that an index can take tags, before any is written."""

from es_topiclabel.base.errors import InputError
from es_topiclabel.collection.engine import Engine
from es_topiclabel.collection.tags import Tagger
from es_topiclabel.search.connection import index_path


def prepare_field(engine: Engine, index: str, tagger: Tagger, *, dry_run: bool) -> None:
    """Adds the keyword field to the mapping if it is new; left to itself, the engine would map it as text."""
    _check_source(engine, index)
    names = [tagger.field, *tagger.text_fields]
    known = engine.send("GET", index_path(index, "_field_caps"), fields=names, include_unmapped=True)["fields"]
    kinds = {name: set(by_kind) for name, by_kind in known.items()}
    # The reply also lists the objects above each field.
    above = {name for name in kinds if tagger.field.startswith(f"{name}.")}
    if not any(kinds[name] - {"unmapped"} for name in kinds.keys() - above - {tagger.field}):
        raise InputError(f"The index {index!r} has no field {' or '.join(map(repr, names[1:]))}. Set --fields.")
    own = kinds.get(tagger.field, {"unmapped"})
    if wrong := own - {"keyword", "unmapped"}:
        raise InputError(f"{tagger.field!r} is a field of type {min(wrong)}. Name a keyword field, or a new one.")
    if "unmapped" in own and not dry_run:
        engine.send("PUT", index_path(index, "_mapping"), {"properties": {tagger.field: {"type": "keyword"}}})


def _check_source(engine: Engine, index: str) -> None:
    """An update rebuilds a document from its `_source`, and so loses whatever that leaves out."""
    for name, one in engine.send("GET", index_path(index, "_mapping"), filter_path="*.mappings._source").items():
        source = one["mappings"]["_source"]
        if source.get("enabled") is False or source.get("includes") or source.get("excludes"):
            raise InputError(f"The index {name!r} leaves fields out of _source, so tagging would lose them.")
