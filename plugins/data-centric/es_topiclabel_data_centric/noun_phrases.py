"""Labelers that rank noun phrases."""

from collections.abc import Iterable, Sequence

import numpy as np
from pydantic import Field

from es_topiclabel.plugin import Corpus, Floats, Group, Ints, Label, Labeler, Request, best_labels
from es_topiclabel_data_centric.partition import group_sums

LAST_RESORT = 1e-3
"""The weight of a phrase that names a cluster only if no other can."""


class NounPhrases(Labeler):
    """Each cluster's most frequent noun phrases, whatever the other clusters hold."""

    name = "noun_phrases"
    paradigm = "keyword"

    def label(self, corpus: Corpus, groups: Sequence[Group], request: Request) -> list[list[Label]]:
        return _best_noun_phrases(corpus, groups, group_sums(corpus.phrases.counts, groups), request)


class Informativeness(Labeler):
    """The noun phrases whose use in a cluster departs most from that in all other documents (Tomokiyo and Hurst)."""

    name = "informativeness"
    paradigm = "data-centric"

    smoothing: float = Field(2, gt=0, le=1000)
    """Added to each phrase's count outside the cluster. More favours frequent phrases over exclusive ones."""

    def label(self, corpus: Corpus, groups: Sequence[Group], request: Request) -> list[list[Label]]:
        frequency = corpus.phrases.frequency
        scores = (self._divergence(counts, frequency) for counts in group_sums(corpus.phrases.counts, groups))
        return _best_noun_phrases(corpus, groups, scores, request)

    def _divergence(self, counts: Floats, frequency: Ints) -> Floats:
        """Each phrase's part in the divergence of one group's counts from those of the rest."""
        rest = frequency - counts + self.smoothing
        inside = counts / max(counts.sum(), 1)
        lift = inside * rest.sum() / rest
        divergence: Floats = inside * np.maximum(np.log(np.maximum(lift, 1)), LAST_RESORT)
        return divergence


def _best_noun_phrases(
    corpus: Corpus, groups: Sequence[Group], scores: Iterable[Floats], request: Request
) -> list[list[Label]]:
    phrases = corpus.phrases
    weights = np.where(~phrases.is_fragment & ~phrases.is_filler, 1, LAST_RESORT)
    weighted = (row * weights for row in scores)
    return best_labels(corpus, groups, weighted, request.options.labels_per_cluster, noun_phrases=True)
