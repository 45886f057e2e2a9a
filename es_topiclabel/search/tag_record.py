"""What the `meta` of a tag field says of its tags. The mapping and `_field_caps` both return it."""

import hashlib
import json
import re
from typing import Any, NamedTuple, Self

from es_topiclabel.base.json_types import JsonView
from es_topiclabel.options import Options
from es_topiclabel.pipeline.kept import Tree
from es_topiclabel.topics import OTHER_KEY, TopicSet

META_KEY = "es_topiclabel"
"""One entry holds it all: a field may have only five, and `_field_caps` merges each on its own over the indices."""
TAG_LOOKUP = {"fields": "*", "filter_path": f"fields.*.keyword.meta.{META_KEY},fields.*.keyword.indices"}
"""The parameters of the `_field_caps` request that shows the tag fields."""
DECIDING_OPTIONS = {"fields", "assign_all", "min_confidence", "vector_field", "params"}
DECIDING_OPTIONS |= {"stop_words", "synonyms", "ignore_values_of"}
_DESCRIPTIONS = {"count", "examples", "summary", "origin", "other_labels", "rule"}
_ENTRY = re.compile(r"(\w+) (\w+) (keys|labels) (\d+) (trusted|mixed)")


class TagRecord(NamedTuple):
    topics: str
    """The `fingerprint` of the topic set."""
    options: str
    """That of the `DECIDING_OPTIONS`."""
    keys: bool
    """Whether the tags are keys, and not labels."""
    depth: int
    is_trusted: bool = False
    """Whether it is true of every document that has a tag. Until then, some may have an earlier set's."""

    @classmethod
    def of(cls, topic_set: TopicSet, options: Options, *, keys: bool, depth: int) -> Self:
        deciding = options.model_dump(mode="json", include=DECIDING_OPTIONS, exclude_defaults=True)
        return cls(fingerprint(topic_set), _digest(deciding)[:8], keys, depth)

    @classmethod
    def read(cls, meta: JsonView) -> Self | None:
        """`None` if there is no record, or if indices differ in it. `_field_caps` hides an index that has none."""
        entry = meta.get(META_KEY, "")
        if not (found := _ENTRY.fullmatch(entry if isinstance(entry, str) else ",".join(entry))):
            return None
        return cls(found[1], found[2], found[3] == "keys", int(found[4]), found[5] == "trusted")

    def as_meta(self) -> dict[str, str]:
        kind, state = "keys" if self.keys else "labels", "trusted" if self.is_trusted else "mixed"
        return {META_KEY: f"{self.topics} {self.options} {kind} {self.depth} {state}"}


class Tags(NamedTuple):
    """A field in which every value is a tag of one topic set."""

    depth: int
    field: str
    by_lineage: dict[tuple[str, ...], str]

    @classmethod
    def find(cls, field_caps: JsonView, topic_set: TopicSet) -> Self | None:
        """The finest tags of this set. A field that lists `indices` has another type in some."""
        fields = {name: types["keyword"] for name, types in field_caps.get("fields", {}).items() if "keyword" in types}
        records = {name: TagRecord.read(one.get("meta", {})) for name, one in fields.items() if "indices" not in one}
        found = [
            cls(record.depth, name, tags_by_lineage(topic_set.tree(), keys=record.keys))
            for name, record in records.items()
            if record and record.is_trusted and record.topics == fingerprint(topic_set)
        ]
        return max(found, default=None)


def tags_by_lineage(tree: Tree, *, keys: bool) -> dict[tuple[str, ...], str]:
    """The tag for the keys of a document's topics, from the broadest down."""
    tags, pending = {tuple[str, ...](): OTHER_KEY}, [tuple[str, ...]()]
    for above in pending:
        for topic in tree.get(above[-1] if above else None, ()):
            label = f"{tags[above]} > {topic.label}" if above else topic.label
            tags[(*above, topic.key)] = topic.key if keys else label
            pending.append((*above, topic.key))
    return tags


def fingerprint(topic_set: TopicSet) -> str:
    """It changes with whatever decides a tag, and not with what only describes a topic."""
    ignored: Any = dict.fromkeys(("unassigned_share", "nested", "grams", "word_counts", "changes"), True)
    ignored["entries"] = {"__all__": _DESCRIPTIONS}
    return _digest(topic_set.model_dump(mode="json", exclude=ignored, exclude_defaults=True))[:16]


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
