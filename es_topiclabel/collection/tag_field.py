"""Makes sure that an index can take tags without a loss, and records whose tags it holds."""

from collections.abc import Iterator

from es_topiclabel.base.errors import InputError
from es_topiclabel.base.json_types import Json, JsonView
from es_topiclabel.collection.engine import Engine, point_in_time
from es_topiclabel.collection.tags import Tagger, values_at
from es_topiclabel.search.connection import RefusedError, index_path
from es_topiclabel.search.kinds import as_list
from es_topiclabel.search.tag_record import META_KEY, TagRecord
from es_topiclabel.sources.paths import matches

_DESCRIBED = ["*.aliases", "*.data_stream", "*.mappings", "*.settings.index.uuid"]
_DESCRIBED += [f"*.*.index.{name}" for name in ("final_pipeline", "mapping.exclude_source_vectors")]
_FILTERS = {"filter", "search_routing"}
_MOST_META_ENTRIES = 5
_PAGE_SIZE = 10_000


class Mapping:
    """The fields of an index, by their dotted paths."""

    def __init__(self, mappings: JsonView) -> None:
        self.fields: dict[str, Json] = {}
        self.origins: dict[str, list[str]] = {}
        """For a multi-field, an alias or a target of `copy_to`, the fields that its values come from."""
        self.is_dynamic = True
        """Whether every field of every document is mapped."""
        self._add(mappings, "")

    def has(self, pattern: str) -> bool:
        inside = [path for path, field in self.fields.items() if field.get("type") in ("flattened", "flat_object")]
        return any(matches(path, pattern) for path in self.fields) or pattern.startswith(tuple(inside))

    def source_paths(self, path: str) -> Iterator[str]:
        """Where in `_source` a field's values are."""
        pending = [path]
        for one in pending:
            pending += [origin for origin in self.origins.get(one, ()) if origin not in pending]
            yield one

    def _add(self, parent: JsonView, prefix: str) -> None:
        self.is_dynamic &= parent.get("dynamic", "true") in ("true", "strict") and parent.get("enabled", True)
        for name, field in {**parent.get("properties", {}), **parent.get("fields", {})}.items():
            self.fields[path := prefix + name] = field
            if "fields" in parent or field.get("type") == "alias":
                self.origins[path] = [field.get("path", prefix[:-1])]
            for target in as_list(field.get("copy_to")):
                self.origins.setdefault(target, []).append(path)
            self._add(field, f"{path}.")


class TagField:
    """The field in one index."""

    def __init__(self, engine: Engine, index: str, described: JsonView, tagger: Tagger) -> None:
        self.index, self._engine, self._tagger, self._described = index, engine, tagger, described
        self.names = [index, *described.get("aliases", {}), described.get("data_stream", index)]
        self._settings = described["settings"]["index"]
        self._mappings = described.get("mappings", {})
        self.mapping = Mapping(self._mappings)
        self._definition = self.mapping.fields.get(tagger.field, {"type": "keyword"})
        self.record = TagRecord.read(self._definition.get("meta", {}))
        self.is_trusted = self.record == tagger.record._replace(is_trusted=True)
        self.is_data_stream = self._mappings.get("_data_stream_timestamp", {}).get("enabled", False)
        hiding = self._settings.get("mapping") or described.get("defaults", {}).get("index", {}).get("mapping", {})
        self.hides_vectors = hiding.get("exclude_source_vectors") == "true"
        self.paths = {
            name: [path for path in self.mapping.source_paths(name) if path != tagger.field]
            for name in tagger.read_fields
        }
        """For each field that is read, where in `_source` its values are."""

    def check(self) -> None:
        if problem := self._problem():
            raise InputError(f"The index {self.index!r} cannot be tagged: {problem}.")
        if META_KEY not in self._definition.get("meta", {}):
            self.is_trusted = self._is_empty()

    def is_filtered(self, asked: str) -> bool:
        """Whether the indices that were asked for show only a part of this one."""
        partial = [name for name, alias in self._described.get("aliases", {}).items() if alias.keys() & _FILTERS]
        return any(matches(name, pattern) for name in partial for pattern in asked.split(","))

    def write_record(self, record: TagRecord) -> None:
        """It also maps a new field, which the engine would otherwise take for text."""
        if record != self.record:
            definition = self._definition | {"meta": self._definition.get("meta", {}) | record.as_meta()}
            body = {"properties": {self._tagger.field: definition}}
            self._engine.send("PUT", index_path(self.index, "_mapping"), body)
            self.record = record

    def _problem(self) -> str | None:
        name, source, own = self._tagger.field, self._mappings.get("_source", {}), self._definition
        above = [one for path, one in self.mapping.fields.items() if name.startswith(f"{path}.")]
        if source.get("enabled") is False or source.get("includes") or source.get("excludes"):
            return "it leaves fields out of _source, so tagging would lose them"
        if self._settings.get("final_pipeline", "_none") != "_none":
            return "its final pipeline would run on each document again, and may change other fields"
        if (kind := own.get("type", "object")) != "keyword":
            return f"{name!r} is a field of type {kind}. Name a keyword field, or a new one"
        if name in self.mapping.origins or name in self._mappings.get("runtime", {}):
            return f"{name!r} gets its values from other fields. Name a new one"
        if any(one.get("type", "object") != "object" or one.get("enabled") is False for one in above):
            return f"{name!r} is inside a field that is no plain object. Name a new one"
        if len(own.get("meta", {}).keys() - {META_KEY}) >= _MOST_META_ENTRIES:
            return f"the 'meta' of {name!r} has no room to record the topic set"
        if "ignore_above" in own and own["ignore_above"] < max(map(len, self._tagger.tags.values())):
            return f"some tags are longer than the 'ignore_above' of {name!r}"
        return None

    def _is_empty(self) -> bool:
        """Refuses values that are no tags of this set. Only `_source` shows them all, since not all are indexed."""
        name, tags, is_empty = self._tagger.field, set(self._tagger.tags.values()), True
        with point_in_time(self._engine, self.index) as scan:
            for hit in scan.hits({"_source": [name]}, _PAGE_SIZE):
                for value in values_at(hit, name):
                    if value not in tags and not self._tagger.force:
                        raise InputError(
                            f"In {self.index!r}, {name!r} has values that are no tags of this set, such as "
                            f"{value!r:.60}. Choose another --field, or add --force to replace them."
                        )
                    is_empty = False
        return is_empty


def tag_fields(engine: Engine, index: str, tagger: Tagger) -> dict[str, TagField]:
    """The field in each index, by the index's own name. All that was written so far can then be searched."""
    path = index_path(index, "").removesuffix("/")
    described = engine.send("GET", path, include_defaults=True, filter_path=_DESCRIBED)
    try:
        engine.send("POST", index_path(index, "_refresh"))
    except RefusedError as error:
        if error.status_code != 403:  # A user who may not refresh relies on the engine's own refreshes.
            raise
    return {name: TagField(engine, name, one, tagger) for name, one in described.items()}
