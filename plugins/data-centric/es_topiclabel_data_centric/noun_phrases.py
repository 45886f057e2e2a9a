"""Labelers that rank noun phrases."""

from collections.abc import Sequence

import numpy as np
from pydantic import Field

from es_topiclabel.plugin import Corpus, Floats, Group, Label, Labeler, Request, best_labels, sum_rows

LAST_RESORT = 1e-3
"""The weight of a phrase that names a cluster only if no other can."""


class NounPhrases(Labeler):
    """Each cluster's most frequent noun phrases, whatever the other clusters hold."""

    name = "noun_phrases"
    paradigm = "keyword"

    def label(self, corpus: Corpus, groups: Sequence[Group], request: Request) -> list[list[Label]]:
        counts = sum_rows(corpus.phrases.counts, [group.rows for group in groups])
        return _best_noun_phrases(corpus, groups, counts, request)


class Informativeness(Labeler):
    """The noun phrases whose use in a cluster departs most from that in all other documents (Tomokiyo and Hurst)."""

    name = "informativeness"
    paradigm = "data-centric"

    smoothing: float = Field(2, gt=0, le=1000)
    """Added to each phrase's count outside the cluster. More favours frequent phrases over exclusive ones."""

    def label(self, corpus: Corpus, groups: Sequence[Group], request: Request) -> list[list[Label]]:
        phrases = corpus.phrases
        counts = sum_rows(phrases.counts, [group.rows for group in groups])
        rest = phrases.frequency - counts + self.smoothing
        inside = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        lift = inside * rest.sum(axis=1, keepdims=True) / rest
        scores = inside * np.maximum(np.log(np.maximum(lift, 1)), LAST_RESORT)
        return _best_noun_phrases(corpus, groups, scores, request)


def _best_noun_phrases(corpus: Corpus, groups: Sequence[Group], scores: Floats, request: Request) -> list[list[Label]]:
    phrases = corpus.phrases
    weights = np.where(~phrases.is_fragment & ~phrases.is_filler, 1, LAST_RESORT)
    return best_labels(corpus, groups, scores * weights, request.options.labels_per_cluster, noun_phrases=True)
