"""The fields of an index, by their dotted paths."""

from collections.abc import Iterator

from es_topiclabel.base.json_types import Json, JsonView
from es_topiclabel.search.kinds import as_list
from es_topiclabel.sources.paths import matches


class Mapping:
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
