"""A random sample that one request can hold, from documents of any number."""

import logging
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

from es_topiclabel.base import limits
from es_topiclabel.base.errors import OptionError
from es_topiclabel.base.json_types import Json, JsonView
from es_topiclabel.collection.engine import Engine, identity, point_in_time
from es_topiclabel.pipeline.plan import Plan
from es_topiclabel.search.connection import Index, index_path
from es_topiclabel.search.kinds import Search
from es_topiclabel.search.plan import SearchPlan
from es_topiclabel.sources.documents import read_documents
from es_topiclabel.sources.files import Layout, Record, stream_records
from es_topiclabel.sources.records import as_records

PILOT = 500
"""So many documents tell how long the texts are."""
PAGE_SIZE = 5_000
HEADROOM = 0.95


@dataclass(frozen=True)
class Sample:
    documents: Sequence[Any]
    total: int
    """How many they were drawn from."""

    @property
    def is_partial(self) -> bool:
        return len(self.documents) < self.total


@dataclass(frozen=True)
class _FileRecords:
    """A file's records, streamed anew for each pass. Its warnings are given once."""

    path: str | PathLike[str]
    layout: Layout
    _warn: Callable[[str], None] = field(default_factory=lambda: cache(logging.getLogger("es_topiclabel").warning))

    def __iter__(self) -> Iterator[Record]:
        return stream_records(self.path, self.layout, warn=self._warn)


def file_records(path: str | PathLike[str], layout: Layout) -> Iterable[Record]:
    """Standard input and pipes give an iterator, since they can be read only once."""
    records = _FileRecords(path, layout)
    return records if Path(path).is_file() or Path(path).is_dir() else iter(records)


def sample_documents(documents: Iterable[Any], size: int, plan: Plan) -> Sample:
    """Reservoir sampling. The sample keeps the order of the input."""
    rng, total = random.Random(0), 0
    kept: list[tuple[int, Any]] = []
    for total, document in enumerate(documents, 1):
        if total <= size:
            kept.append((total, document))
        elif (place := rng.randrange(total)) < size:
            kept[place] = total, document
    rng.shuffle(kept)
    del kept[_how_many_fit([document for _, document in kept[:PILOT]], plan) :]
    return Sample([document for _, document in sorted(kept, key=lambda pair: pair[0])], total)


def sample_index(engine: Engine, index: Index, body: JsonView, size: int, plan: Plan) -> Sample:
    """The engine gives each match a seeded random score, and the best of them are the sample."""
    if strange := body.keys() - {"query", "runtime_mappings"}:
        raise OptionError(f"The body of 'discover' takes a 'query', and no {min(strange)!r}.")
    matches = {"query": {"constant_score": {"filter": body.get("query", {"match_all": {}})}}, "boost_mode": "replace"}
    window = SearchPlan(Search({}, {**body, "size": 0}), plan.options, plan.needed_fields).first_window.body
    # Seeding by `_id` would load all ids into the engine's memory.
    shuffled = {"function_score": matches | {"random_score": {"seed": 0, "field": "_seq_no"}}}
    request, path = {**window, "query": shuffled, "sort": ["_score", "_doc"]}, index_path(index, "_search")
    try:
        first = engine.search(path, request | {"size": min(size, PILOT), "track_total_hits": True})
    except Exception as error:  # The clients' errors have no base class in common.
        if "_seq_no" not in str(error):
            raise
        # Without sequence numbers a score differs from page to page. It can still thin out a scan.
        with point_in_time(engine, index) as scan:
            total = scan.count(body)
            thinned = matches | {"random_score": {}, "min_score": max(0, 1 - 2 * size / max(total, 1))}
            drawn = scan.hits({**window, "query": {"function_score": thinned}}, PAGE_SIZE)
            return Sample(sample_documents(drawn, size, plan).documents, total)
    pilot, total = first["hits"]["hits"], first["hits"]["total"]["value"]
    size = min(size, total, _how_many_fit(pilot, plan))
    # A document that is updated meanwhile gets a new score, and may come twice.
    return Sample(list({identity(hit): hit for hit in _pages(engine, path, request, pilot, size)}.values()), total)


def _pages(engine: Engine, path: str, request: Json, hits: list[Json], size: int) -> Iterator[Json]:
    while hits:
        yield from hits
        if (size := size - len(hits)) <= 0:
            return
        following = {"size": min(size, PAGE_SIZE), "search_after": hits[-1]["sort"]}
        hits = engine.search(path, request | following)["hits"]["hits"]


def _how_many_fit(pilot: Sequence[Any], plan: Plan) -> int:
    """Fewer whole texts make better topics than more that a request would cut short."""
    columns = read_documents(as_records(pilot), plan.options, lambda message, code: None).columns
    characters = sum(len(text) for column in columns for text in column)
    return int(HEADROOM * limits.MAX_TOTAL_CHARACTERS * len(pilot) / max(characters, 1))
