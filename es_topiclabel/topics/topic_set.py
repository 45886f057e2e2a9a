"""A topic set: how it is read, written, looked into and edited."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, ValidationError, model_validator

from es_topiclabel.base import atomic, limits
from es_topiclabel.base.errors import InputError, unknown
from es_topiclabel.base.json_types import Json, JsonView
from es_topiclabel.topics.checks import check_links, check_sizes, check_vectors, shown_parent
from es_topiclabel.topics.keys import new_key
from es_topiclabel.topics.parts import MOST_BUCKETS, Changes, Entries, Grams, Hits, Name, Part, Share, Topic, Vectors

FORMAT = "es-topiclabel topics"
VERSION = 2
"""Version 1 lacks some keys, whose defaults are what it meant."""


class TopicSet(Part):
    """Kept topics, for the option `topics`. A set never changes: each edit returns a new one."""

    language: Name = "en"
    fields: tuple[Name, ...] = Field((), max_length=limits.MAX_FIELDS)
    """The fields that held the text."""
    boosts: dict[Name, Annotated[float, Field(gt=0, le=1_000)]] = Field(
        default_factory=dict, max_length=limits.MAX_FIELDS
    )
    """Of the fields that have one."""
    synonyms: Entries = ()
    stop_words: Entries = ()
    """The request's, and the words that stood only in repeated text."""
    unassigned_share: Share = 0
    """Of the documents that the topics were found in. A much larger share of new ones shows a stale set."""
    entries: tuple[Topic, ...] = Field(alias="topics", max_length=limits.MAX_TOPICS)
    """All stored topics, with those that were merged into others or deleted."""
    nested: dict[Name, Name] = Field(default_factory=dict, max_length=limits.MAX_FIELDS)
    """The fields that the engine keeps in nested documents, each with its path."""
    grams: dict[Name, Grams] = Field(default_factory=dict, max_length=limits.MAX_FIELDS)
    """The fields that the engine analyses into n-grams."""
    vectors: Vectors | None = None
    other_hits: tuple[Hits, ...] = ()
    """Hits of the search that the topics were found in, which are in none of them."""
    word_counts: str | None = Field(None, pattern="^([A-Za-z0-9+/]{4})+$", max_length=MOST_BUCKETS * 4 // 3)
    """How common each word was in the collection, by its hash."""
    changes: Changes | None = None
    """Those of the last refresh."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        check_sizes(self.entries, self.other_hits)
        check_links(self.entries)
        check_vectors(self.entries, self.vectors)
        return self

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a saved set, or raise `InputError`."""
        try:
            with Path(path).open("rb") as file:
                data = file.read(limits.MAX_TOPIC_SET_BYTES + 1)
            if len(data) > limits.MAX_TOPIC_SET_BYTES:
                raise InputError(f"A topic set has at most {limits.MAX_TOPIC_SET_BYTES // 10**6} MB.")
            return cls.from_dict(json.loads(data))
        except OSError as error:
            reason = f"{error.strerror}."
        except (ValueError, RecursionError) as error:
            reason = f"It is not valid JSON ({error})."
        except InputError as error:
            reason = str(error)
        raise InputError(f"Cannot read the topic set {os.fspath(path)!r:.300}: {reason}")

    @classmethod
    def from_dict(cls, stored: JsonView) -> Self:
        """The inverse of `to_dict`. Raises `InputError` for a damaged, oversized or newer set."""
        if not isinstance(stored, Mapping) or stored.get("format") != FORMAT:
            raise InputError(f'This is no topic set: it lacks "format": "{FORMAT}".')
        if type(version := stored.get("version")) is not int or not 0 < version < 10**9:
            raise InputError("The topic set is damaged: its 'version' must be a whole number from 1.")
        if version > VERSION:
            raise InputError(f"The topic set has version {version}, which needs a newer es-topiclabel.")
        try:
            return cls.model_validate({key: value for key, value in stored.items() if key not in ("format", "version")})
        except ValidationError as error:
            raise InputError(f"The topic set is not valid: {_first_problem(error)}.") from None

    def to_dict(self) -> Json:
        """The set as plain JSON values."""
        content = self.model_dump(mode="json", by_alias=True, exclude_defaults=True)
        return {"format": FORMAT, "version": VERSION, "language": self.language, **content}

    def save(self, path: str | os.PathLike[str]) -> None:
        atomic.write_text(path, json.dumps(self.to_dict(), indent=2, ensure_ascii=False) + "\n")

    @property
    def topics(self) -> tuple[Topic, ...]:
        """The topics that results show, of all levels."""
        return tuple(topic for topic in self.entries if not (topic.merged_into or topic.deleted))

    @property
    def is_written(self) -> bool:
        """Whether it is a person's list of names, in which nothing was learnt from documents."""
        return self.vectors is None and all(entry.is_written for entry in self.entries)

    def __getitem__(self, key: str) -> Topic:
        topics = {topic.key: topic for topic in self.topics}
        if key not in topics:
            raise InputError(unknown("topic", key, topics))
        return topics[key]

    def children(self, key: str | None = None) -> list[Topic]:
        """The sub-topics of a topic, or the top level."""
        return self.tree().get(key, [])

    def tree(self) -> dict[str | None, list[Topic]]:
        """The sub-topics of each topic that has some, and the top level under `None`."""
        by_key = {topic.key: topic for topic in self.entries}
        tree: dict[str | None, list[Topic]] = {}
        for topic in self.topics:
            tree.setdefault(shown_parent(topic, by_key), []).append(topic)
        return tree

    def parts(self) -> dict[str, list[int]]:
        """For each topic, the places of the entries that it consists of: itself, its sub-topics and those merged in."""
        parts: dict[str, list[int]] = {topic.key: [] for topic in self.topics}
        for at, keys in enumerate(self._lineages()):
            for key in keys:
                parts[key].append(at)
        return parts

    def deleted_parts(self) -> dict[str | None, list[int]]:
        """The places of the deleted entries, by the topic that they lay in."""
        parts: dict[str | None, list[int]] = {}
        for at, keys in enumerate(self._lineages()):
            if self.entries[at].deleted:
                parts.setdefault(keys[0] if keys else None, []).append(at)
        return parts

    def moved(self) -> dict[int, list[str]]:
        """By its place, each entry that was merged into another branch, with the topics it left, narrowest first."""
        merged = {at: entry.parent for at, entry in enumerate(self.entries) if entry.merged_into and entry.parent}
        lineages = list(self._lineages()) if merged else []
        by_key = {entry.key: keys for entry, keys in zip(self.entries, lineages, strict=False)}
        left = {at: [key for key in by_key.get(old, ()) if key not in lineages[at]] for at, old in merged.items()}
        return {at: keys for at, keys in left.items() if keys}

    def _lineages(self) -> Iterator[list[str]]:
        """For each entry, the keys of the topics that it is part of, the narrowest first."""
        by_key = {topic.key: topic for topic in self.entries}
        for entry in self.entries:
            keys = [entry.merged_into or entry.key]
            while parent := shown_parent(by_key[keys[-1]], by_key):
                keys.append(parent)
            yield [key for key in keys if not by_key[key].deleted]

    def rename(self, key: str, label: str) -> Self:
        """The key and the documents stay. The confidence and origin were those of the old name, and go."""
        topic = self[key]
        words = {topic.label[:200]: 1.0} if topic.is_written and not topic.words else topic.words
        return self.annotated({key: {"label": label, "words": words, "confidence": None, "origin": None}})

    def merge(self, key: str, *others: str) -> Self:
        """The first topic takes the documents and the sub-topics of the others."""
        merged = {self[other].key for other in others} - {self[key].key}
        parts = [topic.key for topic in self.entries if {topic.key, topic.merged_into} & merged]
        changes: dict[str, Json] = {part: {"merged_into": key} for part in parts}
        # A topic that swallows one of its ancestors takes that one's place.
        by_key, place = {topic.key: topic for topic in self.entries}, self[key].parent
        above = shown_parent(self[key], by_key)
        while above:
            place = by_key[above].parent if above in merged else place
            above = shown_parent(by_key[above], by_key)
        return self.annotated(changes | {key: {"parent": place, "confidence": None, "count": None}})

    def delete(self, *keys: str) -> Self:
        """Without these topics and their sub-topics. Their documents are then in no topic of that level."""
        parts = self.parts()
        gone = {"deleted": True, "examples": (), "summary": None, "count": None}
        return self.annotated({self.entries[at].key: gone for key in keys for at in parts[self[key].key]})

    def add(self, label: str, words: Iterable[str] | Mapping[str, float] = (), *, parent: str | None = None) -> Self:
        """With one more topic, the last of `topics`, made from a name and some words or phrases."""
        if not isinstance(words, Mapping):
            words = dict.fromkeys(map(str.strip, words.split(",")) if isinstance(words, str) else words, 1.0)
        key = new_key(label, {topic.key for topic in self.entries})
        topic = {"key": key, "label": label, "parent": parent and self[parent].key, "words": {label: 1.0, **words}}
        return self._with([*self.entries, topic])

    def annotated(self, changes: Mapping[str, JsonView]) -> Self:
        """With other values for some topics, by key: `{"sea-kayak": {"summary": "..."}}`."""
        keys = {topic.key for topic in self.entries}
        if strange := changes.keys() - keys:
            raise InputError(unknown("topic", min(strange), keys))
        return self._with({**dict(one), **changes[one.key]} if one.key in changes else one for one in self.entries)

    def _with(self, entries: Iterable[Topic | JsonView]) -> Self:
        kept = {name: value for name, value in self if name != "entries"}
        return self.from_dict({"format": FORMAT, "version": VERSION, **kept, "topics": list(entries)})

    def __repr__(self) -> str:
        return f"<TopicSet of {len(self.topics)} topics: {', '.join(topic.label for topic in self.topics):.200}>"

    __str__ = __repr__


def _first_problem(error: ValidationError) -> str:
    problem: Any = error.errors(include_input=False)[0]
    reason = "no such key is known" if problem["type"] == "extra_forbidden" else problem["msg"]
    reason = reason.removeprefix("Value error, ").replace("tuple", "list").replace("Tuple", "List")
    place = "".join(f"[{step}]" if isinstance(step, int) else f".{step:.60}" for step in problem["loc"])
    return f"{place.removeprefix('.')}: {reason}" if place else reason
