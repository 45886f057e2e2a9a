"""Suffix tree clustering (Zamir and Etzioni). The corpus's repeated phrases stand in for the tree's inner nodes."""

from collections.abc import Iterator

import numpy as np
from pydantic import Field

from es_topiclabel.plugin import Corpus, Floats, Group, Mask, Request, top
from es_topiclabel_description_aware.shared_phrases import SharedPhraseClusterer, as_labels, incidence, most_clusters

CLUMSY = 0.2
"""The weight of a phrase that is no noun phrase, and again of one that is a fragment."""
REPEAT = 0.5
"""How much of its worth a document keeps each time that a cluster shows it."""


class SuffixTreeClustering(SharedPhraseClusterer):
    """Documents that share a phrase form a base cluster; base clusters with mostly the same documents are merged."""

    name = "stc"

    base_clusters: int = Field(100, ge=1, le=1000)
    """How many of the best base clusters take part in merging. At least `max_clusters` do."""
    merge_overlap: float = Field(0.5, gt=0, lt=1)
    """Two base clusters merge if each has more than this share of its documents in the other."""
    length_weight: float = Field(0.5, ge=0, le=3)
    """A base cluster scores its size times its phrase's words to this power. More gives longer labels."""

    def cluster(self, corpus: Corpus, request: Request) -> list[Group]:
        phrases = corpus.phrases
        fit = np.where(phrases.is_noun_phrase, 1, CLUMSY) * np.where(phrases.is_fragment, CLUMSY, 1)
        scores = self._shared(corpus, request) * phrases.document_frequency * phrases.length**self.length_weight * fit
        bases = top(scores, max(self.base_clusters, most_clusters(request)))
        if not len(bases):
            return []
        has_phrase, scores = incidence(corpus, bases), scores / scores[bases[0]]
        is_part = self._merge(has_phrase)
        votes = (is_part * scores[bases]).astype(np.float32) @ has_phrase
        # Bases are sorted by score, so a cluster's first is its best.
        shown = list(_most_useful(scores[bases[is_part.argmax(axis=1)]], votes > 0, most_clusters(request)))
        strengths = votes[shown] / votes[shown].max(axis=1, keepdims=True)
        row_sets = [own.nonzero()[0] for own in strengths]
        names = [bases[own][: request.options.labels_per_cluster] for own in is_part[shown]]
        return [
            Group(rows, labels, own[rows], labels[0].score)
            for rows, labels, own in zip(row_sets, as_labels(corpus, names, row_sets, scores), strengths, strict=True)
        ]

    def _merge(self, has_phrase: Floats) -> Mask:
        """Clusters × base clusters: which are part of which."""
        from scipy.sparse.csgraph import connected_components

        shared = has_phrase @ has_phrase.T
        overlaps = shared > self.merge_overlap * shared.diagonal()
        count, assignments = connected_components(overlaps & overlaps.T, directed=False)
        is_part: Mask = np.arange(count)[:, None] == assignments
        return is_part


def _most_useful(scores: Floats, members: Mask, count: int) -> Iterator[int]:
    """The best clusters in turn; one loses worth as its documents are shown in others."""
    shares = (members * (scores / members.sum(axis=1))[:, None]).astype(np.float32)
    worth = np.ones(members.shape[1], dtype=np.float32)
    for _ in range(min(count, len(scores))):
        best = int((shares @ worth).argmax())
        yield best
        shares[best] = -1
        worth[members[best]] *= REPEAT
