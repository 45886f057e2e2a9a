"""Weighted Centroid Covering (Stein and Meyer zu Eissen)."""

from collections.abc import Sequence

import numpy as np
from pydantic import Field

from es_topiclabel.plugin import Corpus, Group, Label, Labeler, Request, best_labels
from es_topiclabel_data_centric.partition import group_sums

BLOCK_CELLS = 2_000_000
"""How many offers are sorted at a time."""


class WeightedCentroidCovering(Labeler):
    """Each word offers itself to the k clusters where it is most frequent; each cluster takes its l best offers."""

    name = "wcc"
    paradigm = "data-centric"

    l: int | None = Field(None, ge=1, le=100)  # noqa: E741
    """Terms for each cluster, up to `labels_per_cluster`, which is the default."""
    k: int = Field(1, ge=1)
    """How many clusters may share a term."""

    def label(self, corpus: Corpus, groups: Sequence[Group], request: Request) -> list[list[Label]]:
        count = self.l or request.options.labels_per_cluster
        if count > request.options.labels_per_cluster:
            request.warn(f"To see all {count} terms of 'wcc', raise 'labels_per_cluster'.", "wcc_terms_cut")
        offers = np.zeros((len(groups), len(corpus.stems)), dtype=np.float32)
        for at, counts in enumerate(group_sums(corpus.term_counts, groups)):
            offers[at] = counts
        for words in np.array_split(offers, offers.size // BLOCK_CELLS + 1, axis=1):
            passed_over = (-words).argsort(axis=0, kind="stable")[self.k :]
            np.put_along_axis(words, passed_over, 0, axis=0)
        # An offer is to one cluster only, so the paper's l rounds leave each cluster with its l best.
        return best_labels(corpus, groups, offers, count)
