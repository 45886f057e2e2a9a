"""Writes tags into an index. The index itself is the only record of progress, so a run may be killed at any time."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any

from es_topiclabel.base.errors import EngineError
from es_topiclabel.base.json_types import Json, JsonView
from es_topiclabel.collection.engine import Engine
from es_topiclabel.collection.scanning import Slice, point_in_time
from es_topiclabel.collection.tag_field import prepare_field
from es_topiclabel.collection.tags import Tagger
from es_topiclabel.search.connection import reason_of

PAGE_SIZE = 2_000
CONFLICT = 409
MOST_CONFLICTS = 5

Progress = Callable[[int], AbstractContextManager[Callable[[int], None]]]
"""Given the total, opens a display, and yields a function that counts documents done."""


@dataclass(frozen=True)
class IndexTagging:
    engine: Engine
    index: str
    tagger: Tagger
    query: JsonView
    share: Slice = field(default_factory=Slice)
    page_size: int = PAGE_SIZE
    dry_run: bool = False

    def run(self, progress: Progress) -> None:
        tagger, tally = self.tagger, self.tagger.tally
        prepare_field(self.engine, self.index, tagger, dry_run=self.dry_run)
        done = [] if tagger.retag else [{"terms": {tagger.field: sorted(set(tagger.tags.values()))}}]
        everything = {"query": self.query, **self.share.clause()}
        to_do = everything | {"query": {"bool": {"filter": self.query, "must_not": done}}}
        with point_in_time(self.engine, self.index) as scan:
            total = scan.count(to_do)
            tally.skipped += scan.count(everything) - total
            with progress(total) as advance:
                for hits in scan.pages(to_do | {"_source": self._source, "seq_no_primary_term": True}, self.page_size):
                    self._tag(hits)
                    advance(len(hits))
                    if tally.failed >= self.page_size and not tally.tagged:
                        raise EngineError(f"No document could be tagged: {tally.failures[0]['reason']}.")

    @property
    def _source(self) -> list[str]:
        return [*dict.fromkeys(self.tagger.read_fields), self.tagger.field.partition(".")[0], self.tagger.field]

    def _tag(self, hits: Sequence[JsonView]) -> None:
        """A document that changed since it was read is read again, and gets the tag of its new text."""
        for _ in range(MOST_CONFLICTS):
            if not (changed := list(self._write(hits))):
                return
            hits = list(self._read_again(changed))
        for hit in hits:
            self.tagger.tally.fail(hit, "it kept changing")

    def _write(self, hits: Sequence[JsonView]) -> Iterator[JsonView]:
        """Yields the hits that someone else changed first."""
        tally, path = self.tagger.tally, self.tagger.field
        tagged = zip(hits, self.tagger.tags_of(hits), strict=True)
        news = [(hit, tag) for hit, tag in tagged if _value_at(hit.get("_source", {}), path) != tag]
        tally.skipped += len(hits) - len(news)
        outcomes: list[Json] = [{"status": 200}] * len(news)
        if news and not self.dry_run:
            outcomes = self.engine.bulk([_update(hit, path, tag) for hit, tag in news])
        for (hit, tag), outcome in zip(news, outcomes, strict=True):
            if outcome["status"] < 300:
                tally.add(tag)
            elif outcome["status"] == CONFLICT or outcome["error"].get("type") == "document_missing_exception":
                yield hit
            else:
                tally.fail(hit, reason_of(outcome))

    def _read_again(self, hits: Sequence[JsonView]) -> Iterator[JsonView]:
        wanted = [{**_address(hit), "_source": self._source} for hit in hits]
        for hit, now in zip(hits, self.engine.send("POST", "/_mget", {"docs": wanted})["docs"], strict=True):
            if "error" in now:
                self.tagger.tally.fail(hit, reason_of(now))
            elif now["found"]:
                yield now
            else:
                self.tagger.tally.deleted += 1


def _address(hit: JsonView) -> Json:
    return {"_index": hit["_index"], "_id": hit["_id"], **({"routing": hit["_routing"]} if "_routing" in hit else {})}


def _update(hit: JsonView, path: str, tag: str) -> list[Json]:
    unchanged = {"if_seq_no": hit["_seq_no"], "if_primary_term": hit["_primary_term"]}
    return [{"update": _address(hit) | unchanged}, {"doc": _change(hit.get("_source", {}), path, tag)}]


def _change(source: JsonView, path: str, tag: str) -> Json:
    """Where an object in the path would replace a list or a value, the key keeps its dots."""
    step, _, rest = path.partition(".")
    inner = source.get(step, {})
    return (
        {step: _change(inner, rest, tag)} if rest and path not in source and isinstance(inner, Mapping) else {path: tag}
    )


def _value_at(source: Any, path: str) -> Any:
    if not isinstance(source, Mapping):
        return None
    step, _, rest = path.partition(".")
    return source[path] if path in source else _value_at(source.get(step), rest)
