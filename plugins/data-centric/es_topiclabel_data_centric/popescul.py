"""The two word labelers of Popescul and Ungar."""

from collections.abc import Sequence

import numpy as np
from pydantic import Field

from es_topiclabel.plugin import Corpus, Floats, Group, Label, Labeler, Mask, Request, best_labels, sum_rows

LAST_RESORT = 1e-6
"""The weight of a word that names a cluster only if no other can."""


class FrequentPredictiveWords(Labeler):
    """The words that are both frequent in a cluster and predictive of it: p(w|c)² / p(w)."""

    name = "fpw"
    paradigm = "data-centric"

    def label(self, corpus: Corpus, groups: Sequence[Group], request: Request) -> list[list[Label]]:
        inside = _shares(_word_counts(corpus, groups))
        overall = _shares(sum_rows(corpus.term_counts, [np.arange(len(corpus))]))
        scores = inside**2 / np.where(overall, overall, 1)
        return best_labels(corpus, groups, scores, request.options.labels_per_cluster)


class ChiSquare(Labeler):
    """A word spread evenly over sibling clusters belongs to their parent; each keeps its most frequent others."""

    name = "chi2"
    paradigm = "data-centric"

    significance: float = Field(0.05, gt=0, lt=1)
    """The level of the test. A lower one takes more words for evenly spread."""

    def label(self, corpus: Corpus, groups: Sequence[Group], request: Request) -> list[list[Label]]:
        counts = _word_counts(corpus, groups)
        is_own = (counts >= _expected(counts)) & ~self._is_spread_evenly(counts)
        for at, group in enumerate(groups):
            if len(group.children) > 1:
                is_own[at] &= self._is_spread_evenly(_word_counts(corpus, group.children))
        scores = counts * np.where(is_own, 1, LAST_RESORT)
        return best_labels(corpus, groups, scores, request.options.labels_per_cluster)

    def _is_spread_evenly(self, counts: Floats) -> Mask:
        """For each word, whether several clusters have it and the test cannot tell it from independent of them."""
        from scipy.special import chdtri

        expected = _expected(counts)
        statistic = ((counts - expected) ** 2 / np.where(expected, expected, 1)).sum(axis=0)
        is_even: Mask = (statistic < chdtri(len(counts) - 1, self.significance)) & ((counts > 0).sum(axis=0) > 1)
        return is_even


def _word_counts(corpus: Corpus, groups: Sequence[Group]) -> Floats:
    return sum_rows(corpus.term_counts, [group.rows for group in groups])


def _shares(counts: Floats) -> Floats:
    shares: Floats = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    return shares


def _expected(counts: Floats) -> Floats:
    """The counts if words were independent of clusters."""
    expected: Floats = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / max(counts.sum(), 1)
    return expected
