"""Writes tags into an index. The index itself is the only record of progress, so a run may be killed at any time."""

import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import cache
from typing import NamedTuple

from es_topiclabel.base.errors import EngineError, InputError
from es_topiclabel.base.json_types import Json, JsonView
from es_topiclabel.collection.assigning import batches
from es_topiclabel.collection.engine import PASSING, Engine, attempts, identity, point_in_time
from es_topiclabel.collection.rewriting import Rewriter
from es_topiclabel.collection.tag_field import tag_fields
from es_topiclabel.collection.tags import Tagger, values_at
from es_topiclabel.search.connection import reason_of
from es_topiclabel.sources.records import as_records

PAGE_SIZE = 2_000
WRITE_SIZE = 250
"""Whole documents may be large, and little time should pass between reading and writing one."""
CONFLICT = 409
MOST_CONFLICTS = 5
_SHARD_AWAY = re.compile("rejected_execution|no_shard_available|circuit_breaking")

Progress = Callable[[int | None], AbstractContextManager[Callable[[int], None]]]
"""Given the total, opens a display, and yields a function that counts documents done."""
Tagged = tuple[JsonView, str]


class Slice(NamedTuple):
    """One of `parts` disjoint shares of an index, counted from 1."""

    number: int = 1
    parts: int = 1

    def has(self, hit: JsonView) -> bool:
        """Under a point in time, Elasticsearch itself slices only by Lucene's numbers, which any write changes."""
        return zlib.crc32(hit["_id"].encode(errors="replace")) % self.parts == self.number - 1


class IndexTagging:
    def __init__(self, engine: Engine, index: str, tagger: Tagger, *, dry_run: bool = False) -> None:
        self._engine, self._index, self._tagger, self._dry_run = engine, index, tagger, dry_run
        self._tally, self._fields = tagger.tally, tag_fields(engine, index, tagger)
        self._rewriter, self._conflicts = Rewriter(engine, self._fields, tagger.field), Counter[object]()
        self._begin = cache(self._claim_fields)

    def run(self, query: JsonView, share: Slice, page_size: int, progress: Progress) -> None:
        tagger, tally, fields = self._tagger, self._tally, self._fields.values()
        with progress(None):
            self._check()
        trusted = [field.index for field in fields if field.is_trusted and not tagger.retag]
        done = [{"terms": {"_index": trusted}}, {"terms": {tagger.field: sorted(set(tagger.tags.values()))}}]
        to_do = {"query": {"bool": {"filter": query, "must_not": [{"bool": {"filter": done}}] if trusted else []}}}
        source = sorted({path for field in fields for paths in field.paths.values() for path in paths} | {tagger.field})
        with point_in_time(self._engine, self._index) as scan:
            total = scan.count(to_do)
            tally.skipped += scan.count({"query": query}) - total if share.parts == 1 else 0
            with progress(total // share.parts) as advance:
                for hits in batches(filter(share.has, scan.hits(to_do | {"_source": source}, page_size)), page_size):
                    self._tag(hits)
                    advance(len(hits))
                    if tally.failed >= page_size and not tally.tagged:
                        raise EngineError(f"No document could be tagged: {tally.failures[0]['reason']}.")
        if not self._dry_run:
            self._finish(is_whole=query == {"match_all": {}} and share.parts == 1 and not tally.failed)

    def _check(self) -> None:
        names, fields = self._tagger.text_fields, self._fields.values()
        missing = [name for name in names if not any(field.mapping.has(name) for field in fields)]
        if missing == names or (missing and all(field.mapping.is_dynamic for field in fields)):
            raise InputError(f"The index {self._index!r} has no field {' or '.join(map(repr, missing))}. Set --fields.")
        for field in fields:
            field.check()

    def _claim_fields(self) -> None:
        """It waits until documents have been assigned, since that may still show a reason to refuse."""
        self._rewriter.check_privileges()
        for field in self._fields.values():
            field.write_record(self._tagger.record._replace(is_trusted=field.is_trusted))

    def _finish(self, is_whole: bool) -> None:
        self._begin()
        now = [one for name, one in tag_fields(self._engine, self._index, self._tagger).items() if name in self._fields]
        for field in now:
            if field.record and field.record._replace(is_trusted=False) != self._tagger.record:
                field.write_record(field.record._replace(is_trusted=False))
                raise EngineError(
                    f"Another run tagged {field.index!r} by other topics meanwhile. Run one of them again."
                )
            if is_whole and not field.is_filtered(self._index):
                field.write_record(self._tagger.record._replace(is_trusted=True))

    def _tag(self, hits: Sequence[JsonView]) -> None:
        pending = self._news(hits)
        if self._dry_run:
            for _, tag in pending:
                self._tally.add(tag)
            return
        self._begin()
        for _ in attempts():
            if not (pending := [left for some in batches(pending, WRITE_SIZE) for left in self._write(some)]):
                return
        raise EngineError("The engine has taken no writes for ten minutes. Run the command again to resume.")

    def _news(self, hits: Sequence[JsonView]) -> list[Tagged]:
        """The hits whose tag changes."""
        documents = [{**hit, "fields": texts} for hit, texts in zip(hits, self._texts(hits), strict=True)]
        tagged = zip(hits, self._tagger.tags_of(documents), strict=True)
        news = [(hit, tag) for hit, tag in tagged if values_at(hit, self._tagger.field) != [tag]]
        self._tally.skipped += len(hits) - len(news)
        return news

    def _texts(self, hits: Sequence[JsonView]) -> Iterator[Json]:
        """The values of the fields that are read. No source has a multi-field or an alias under its own name."""
        for hit, record in zip(hits, as_records(hits), strict=True):
            fields = self._fields[hit["_index"]].paths.items()
            yield {name: [value for path in paths for value in record.values(path)] for name, paths in fields}

    def _write(self, tagged: Sequence[Tagged]) -> Iterator[Tagged]:
        """Yields what must be tried again. A document whose text has changed gets the tag of its new text."""
        hits, ready, edited = [hit for hit, _ in tagged], list[Tagged](), []
        current = self._rewriter.read(hits)
        for (hit, tag), now, old, new in zip(tagged, current, self._texts(hits), self._texts(current), strict=True):
            if _SHARD_AWAY.search(str(now.get("error"))):
                yield hit, tag
            elif "error" in now:
                self._tally.fail(hit, reason_of(now))
            elif not now["found"]:
                self._tally.deleted += 1
            elif old == new:
                ready.append((now, tag))
            elif self._may_retry(now):
                edited.append(now)
        yield from self._written(ready)
        yield from self._news(edited)

    def _written(self, ready: Sequence[Tagged]) -> Iterator[Tagged]:
        for (now, tag), outcome in zip(ready, self._rewriter.write(ready), strict=True):
            if outcome.get("result") == "created":
                self._tally.deleted += 1
            elif outcome["status"] < 300:
                self._tally.add(tag)
            elif outcome["status"] not in (CONFLICT, *PASSING):
                self._tally.fail(now, reason_of(outcome))
            elif outcome["status"] != CONFLICT or self._may_retry(now):
                yield now, tag

    def _may_retry(self, hit: JsonView) -> bool:
        self._conflicts[identity(hit)] += 1
        if is_hopeless := self._conflicts[identity(hit)] > MOST_CONFLICTS:
            self._tally.fail(hit, "it kept changing")
        return not is_hopeless
