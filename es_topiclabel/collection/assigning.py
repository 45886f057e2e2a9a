"""The topics of any number of documents, batch by batch."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from es_topiclabel.base import limits
from es_topiclabel.collection.describing import all_of
from es_topiclabel.pipeline import run
from es_topiclabel.pipeline.plan import Plan
from es_topiclabel.result import Result
from es_topiclabel.topics import OTHER_KEY

BATCH_SIZE = 5_000
NEVER_CUT = limits.MAX_TOTAL_CHARACTERS // limits.MAX_DOCUMENT_CHARACTERS
"""In a batch of this size, no text is cut for the sake of the others."""

Lineage = tuple[str, ...]
"""The keys of a document's topics, from the broadest down. It is empty if nothing fits."""


class Assigner:
    """Assigns by a plan that has `topics`, and keeps count."""

    def __init__(self, plan: Plan) -> None:
        self._plan, self._batch_size = plan, BATCH_SIZE
        self.counts: Counter[Lineage] = Counter()
        self.warnings: dict[str, str] = {}
        """The first sentence for each code."""
        self.fields_found: set[str] = set()
        self._in_stale_batches = 0

    def assign(self, documents: Sequence[Any]) -> list[Lineage]:
        return [lineage for batch in batches(documents, self._batch_size) for lineage in self._assign(batch)]

    @property
    def is_stale(self) -> bool:
        return 2 * self._in_stale_batches > self.counts.total()

    def _assign(self, documents: Sequence[Any]) -> list[Lineage]:
        result = run.cluster(documents, self._plan)
        if "text_cut" in result.warning_codes and len(documents) > NEVER_CUT:
            self._batch_size = NEVER_CUT
            return self.assign(documents)
        lineages = lineages_of(result, len(documents))
        self.counts.update(lineages)
        self.warnings = dict(zip(result.warning_codes, result.warnings, strict=True)) | self.warnings
        self.fields_found.update(result.fields)
        self._in_stale_batches += len(documents) * ("stale_topics" in result.warning_codes)
        return lineages


def count_documents(documents: Iterable[Any], plan: Plan, advance: Callable[[int], None]) -> dict[str, int]:
    """How many documents each key of the plan's topic set gets."""
    assigner = Assigner(plan)
    for batch in batches(documents):
        advance(len(assigner.assign(batch)))
    counts: Counter[str] = Counter()
    for lineage, count in assigner.counts.items():
        counts.update(dict.fromkeys(lineage or [OTHER_KEY], count))
    return {OTHER_KEY: 0, **counts}


def batches(documents: Iterable[Any], size: int = BATCH_SIZE) -> Iterator[list[Any]]:
    remaining = iter(documents)
    while batch := list(islice(remaining, size)):
        yield batch


def lineages_of(result: Result, count: int) -> list[Lineage]:
    lineages: list[Lineage] = [()] * count
    for cluster in all_of(result.clusters):
        for member in cluster.documents:
            lineages[member.position] += (str(cluster.key),)
    return lineages
