"""Repeated string patterns (Tseng)."""

from collections.abc import Iterator, Sequence

import numpy as np
from pydantic import Field

from es_topiclabel.plugin import Corpus, Floats, Group, Ints, Label, Labeler, Mask, Request, best_labels
from es_topiclabel_data_centric.partition import group_sums

LAST_RESORT = 1e-6
"""The weight of an occurrence that names a cluster only if nothing repeats there."""


class RepeatedStringPatterns(Labeler):
    """Joins neighbouring words as long as the longer string repeats in the cluster, and ranks the maximal strings."""

    name = "rsp"
    paradigm = "keyword"

    min_repeats: int = Field(2, ge=2)
    """How often a string must occur in a cluster."""

    def label(self, corpus: Corpus, groups: Sequence[Group], request: Request) -> list[list[Label]]:
        return best_labels(corpus, groups, self._scores(corpus, groups, request), request.options.labels_per_cluster)

    def _scores(self, corpus: Corpus, groups: Sequence[Group], request: Request) -> Iterator[Floats]:
        phrases = corpus.phrases
        repeated = np.flatnonzero(phrases.frequency >= self.min_repeats)
        strings = repeated.repeat(phrases.frequency[repeated])
        starts = np.concatenate([np.zeros(0, dtype=int), *map(phrases.starts, repeated.tolist())])
        order = np.lexsort((-phrases.length[strings], starts))
        strings, starts = strings[order], starts[order]
        rows, ends = corpus.tokens.row[starts], starts + phrases.length[strings]

        for group, counts in zip(groups, group_sums(phrases.counts, groups), strict=True):
            request.check_time()
            own = (counts >= self.min_repeats)[strings] & np.isin(rows, group.rows, kind="table")
            maximal = np.bincount(strings[own][_is_maximal(ends[own])], minlength=len(phrases))
            yield np.where(maximal, maximal * phrases.length, counts * LAST_RESORT)


def _is_maximal(ends: Ints) -> Mask:
    """Of spans sorted by start and then longest first, those that reach further than all before them."""
    return np.diff(np.maximum.accumulate(ends), prepend=0) > 0
