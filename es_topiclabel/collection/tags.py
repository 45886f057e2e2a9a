"""What is written for a document's topics, and the count of what happened."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from es_topiclabel.base.errors import InputError, OptionError
from es_topiclabel.base.json_types import Json, JsonView
from es_topiclabel.collection.assigning import Assigner, batches
from es_topiclabel.pipeline.kept import shown_tree
from es_topiclabel.pipeline.plan import Plan
from es_topiclabel.search.tag_record import TagRecord, tags_by_lineage
from es_topiclabel.sources.files.contents import Numbered
from es_topiclabel.sources.files.copies import Extended
from es_topiclabel.sources.paths import follow, matches

MOST_FAILURES_KEPT = 20


@dataclass
class Tally:
    tagged: int = 0
    skipped: int = 0
    """Documents that had their tag already."""
    deleted: int = 0
    """Documents that someone deleted meanwhile."""
    failed: int = 0
    failures: list[Json] = field(default_factory=list)
    """The first of them, each with `index`, `id` and `reason`."""
    tags: Counter[str] = field(default_factory=Counter)
    """How often each tag was written."""

    def add(self, tag: str) -> None:
        self.tagged += 1
        self.tags[tag] += 1

    def fail(self, hit: JsonView, reason: str) -> None:
        self.failed += 1
        if len(self.failures) < MOST_FAILURES_KEPT:
            self.failures.append({"index": hit["_index"], "id": hit["_id"], "reason": reason})


class Tagger:
    """A tag is a topic's key, or its label after those of its ancestors. A document without a topic gets `_other`."""

    def __init__(self, plan: Plan, field: str, *, keys: bool = False, retag: bool = False, force: bool = False) -> None:
        if plan.options.topic_set is None:
            raise OptionError("Name the topic set with --topics. 'es-topiclabel discover' makes one.")
        self.text_fields = list(plan.options.boosts())
        self.read_fields = [*self.text_fields, *filter(None, [plan.options.vector_field])]
        self.read_fields += [one.category.field for one in plan.options.topic_set.entries if one.category]
        if not field.strip(". ") or field.startswith("_") or "*" in field or "," in field:
            raise OptionError(f"{field!r} cannot be the name of a field.")
        if any(matches(f"{field}.", f"{path}.*") or path.startswith(f"{field}.") for path in self.read_fields):
            raise OptionError(f"The topics are found from {field!r}, so it cannot hold them. Choose another field.")
        self.field, self.retag, self.force, self.tally, self.assigner = field, retag, force, Tally(), Assigner(plan)
        self.tags = tags_by_lineage(shown_tree(plan.options.topic_set, plan.options), keys=keys)
        self.record = TagRecord.of(plan.options.topic_set, plan.options, keys=keys, depth=max(map(len, self.tags)))

    def tags_of(self, documents: Sequence[Any]) -> list[str]:
        lineages = self.assigner.assign(documents)
        if "other_model" in self.assigner.warnings:
            raise InputError("The topic set has vectors of another model. Use that model, or discover the topics anew.")
        return [self.tags[lineage] for lineage in lineages]

    def tagged_records(self, records: Numbered, advance: Callable[[int], None]) -> Iterator[Extended]:
        """Puts a tag into each record, or into its source if it is a hit."""
        for batch in batches(records):
            for (number, record), tag in zip(batch, self.tags_of([record for _, record in batch]), strict=True):
                source = record["_source"] if isinstance(record.get("_source"), dict) else record
                if not (self.retag or self.force) and values_at({"_source": source}, self.field):
                    raise OptionError(f"The file has values in {self.field!r}. Choose another --field, or add --force.")
                self.tally.add(tag)
                source[self.field] = tag
                yield number, record, {self.field: tag}
            advance(len(batch))
        are_found = all(any(matches(one, name) for one in self.assigner.fields_found) for name in self.text_fields)
        if not are_found and "unknown_field" in self.assigner.warnings:
            raise InputError(f"{self.assigner.warnings['unknown_field']} Name the text with --fields.")


def values_at(hit: JsonView, path: str) -> list[Any]:
    """The values at a dotted path of a hit's source. An empty string is none."""
    follow(hit.get("_source", {}), path, found := list[Any]())
    return [value for value in found if value != ""]
