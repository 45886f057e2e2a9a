"""The phrases that may become labels, as vectors in the space of the documents."""

from collections.abc import Iterable, Iterator
from typing import Annotated

import numpy as np
from pydantic import Field

from es_topiclabel.plugin import Corpus, Floats, Group, Label, Request, best_labels, tally

SizeWeight = Annotated[
    float,
    Field(ge=0, le=2, description="A label scores its cosine times its documents to this power. 0 takes the nearest."),
]


class Candidates:
    """The complete noun phrases that several documents share."""

    def __init__(self, corpus: Corpus, request: Request) -> None:
        self._corpus, self._request = corpus, request
        phrases = corpus.phrases
        documents = phrases.document_frequency
        usable = corpus.may_label & (documents >= max(request.options.min_cluster_size, 2)) & ~phrases.is_filler
        for preferred in (phrases.is_noun_phrase, ~phrases.is_fragment):
            if (usable & preferred).any():
                usable &= preferred
        self.phrases = usable.nonzero()[0]

        words = phrases.term_matrix[self.phrases]
        owners = np.arange(len(self.phrases)).repeat(np.diff(words.indptr))
        idf = 1 + np.log((1 + len(corpus)) / (1 + documents[words.indices]))
        weights = idf / np.sqrt(np.bincount(owners, idf**2))[owners]
        self.vectors = tally(owners, words.indices, words.shape, weights)
        """Candidates × terms: inverse document frequencies, in rows of length 1."""

    def nearest(self, topics: Iterable[Floats], topic_count: int, size_weight: float) -> list[list[Label]]:
        """The best candidates for each topic, which is a unit vector of terms."""
        everywhere = [Group(np.arange(len(self._corpus)))] * topic_count
        count = self._request.options.labels_per_cluster
        return best_labels(self._corpus, everywhere, self._scores(topics, size_weight), count, noun_phrases=True)

    def _scores(self, topics: Iterable[Floats], size_weight: float) -> Iterator[Floats]:
        """One topic at a time, since long documents have very many phrases."""
        sizes = self._corpus.phrases.document_frequency[self.phrases]
        weights = (sizes / sizes.max(initial=1)) ** size_weight
        for topic in topics:
            scores = np.zeros(len(self._corpus.phrases))
            scores[self.phrases] = (self.vectors @ topic * weights).round(6)
            yield scores
