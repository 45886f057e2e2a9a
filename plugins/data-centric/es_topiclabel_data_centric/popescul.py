"""The two word labelers of Popescul and Ungar."""

from collections.abc import Iterator, Sequence

import numpy as np
from pydantic import Field

from es_topiclabel.plugin import Corpus, Floats, Group, Label, Labeler, Mask, Request, best_labels
from es_topiclabel_data_centric.partition import group_sums

LAST_RESORT = 1e-6
"""The weight of a word that names a cluster only if no other can."""


class FrequentPredictiveWords(Labeler):
    """The words that are both frequent in a cluster and predictive of it: p(w|c)² / p(w)."""

    name = "fpw"
    paradigm = "data-centric"

    def label(self, corpus: Corpus, groups: Sequence[Group], request: Request) -> list[list[Label]]:
        overall = _shares(corpus.term_counts.sum(axis=0, dtype=float))
        overall[overall == 0] = 1
        scores = (_shares(counts) ** 2 / overall for counts in group_sums(corpus.term_counts, groups))
        return best_labels(corpus, groups, scores, request.options.labels_per_cluster)


class ChiSquare(Labeler):
    """A word spread evenly over sibling clusters belongs to their parent; each keeps its most frequent others."""

    name = "chi2"
    paradigm = "data-centric"

    significance: float = Field(0.05, gt=0, lt=1)
    """The level of the test. A lower one takes more words for evenly spread."""

    def label(self, corpus: Corpus, groups: Sequence[Group], request: Request) -> list[list[Label]]:
        return best_labels(corpus, groups, self._scores(corpus, groups), request.options.labels_per_cluster)

    def _scores(self, corpus: Corpus, groups: Sequence[Group]) -> Iterator[Floats]:
        totals, is_even = self._test(corpus, groups)
        for group, counts in zip(groups, group_sums(corpus.term_counts, groups), strict=True):
            has_its_share = counts * totals.sum() >= totals * counts.sum()
            is_own = has_its_share & ~is_even
            if len(group.children) > 1:
                is_own &= self._test(corpus, group.children)[1]
            yield counts * np.where(is_own, 1, LAST_RESORT)

    def _test(self, corpus: Corpus, groups: Sequence[Group]) -> tuple[Floats, Mask]:
        """Each word's count in these groups, and whether several have it and it may be independent of them."""
        from scipy.special import chdtri

        totals, squares, holders = np.zeros((3, len(corpus.stems)))
        for counts in group_sums(corpus.term_counts, groups):
            totals += counts
            squares += counts**2 / max(counts.sum(), 1)
            holders += counts > 0
        # The sum of (observed - expected)² / expected is that of observed² / expected, less that of observed.
        statistic = squares * totals.sum() / np.maximum(totals, 1) - totals
        return totals, (statistic < chdtri(len(groups) - 1, self.significance)) & (holders > 1)


def _shares(counts: Floats) -> Floats:
    shares: Floats = counts / max(counts.sum(), 1)
    return shares
