"""The phrases that several documents share, and which documents those are."""

from collections.abc import Sequence

import numpy as np
from pydantic import Field

from es_topiclabel.plugin import Clusterer, Corpus, Floats, Ints, Label, Mask, Request

DEFAULT_CLUSTERS = 15


class SharedPhraseClusterer(Clusterer):
    paradigm = "description-aware"

    max_share: float = Field(0.9, gt=0, le=1)
    """A phrase in more than this share of the documents divides nothing, and is used only if there is no other."""

    def _shared(self, corpus: Corpus, request: Request) -> Mask:
        """The phrases that may name a cluster and stand in enough documents to form one."""
        documents = corpus.phrases.document_frequency
        shared = corpus.may_label & (documents >= smallest_cluster(request)) & ~corpus.phrases.is_filler
        dividing = shared & (documents <= self.max_share * np.count_nonzero(corpus.has_text))
        return dividing if dividing.any() else shared


def most_clusters(request: Request) -> int:
    return request.options.max_clusters or DEFAULT_CLUSTERS


def smallest_cluster(request: Request) -> int:
    return max(request.options.min_cluster_size, 2)


def incidence(corpus: Corpus, phrases: Ints) -> Floats:
    """These phrases × rows, dense: 1 where the phrase occurs."""
    return np.asarray(corpus.phrases.presence[:, phrases].T.toarray(order="C"))


def as_labels(corpus: Corpus, names: Sequence[Ints], row_sets: Sequence[Ints], scores: Floats) -> list[list[Label]]:
    """Each group's phrases as they are spelt in its rows. `scores` has an entry for each phrase of the corpus."""
    if not names:
        return []
    rows_of_names = [rows for own, rows in zip(names, row_sets, strict=True) for _ in range(len(own))]
    texts = iter(corpus.phrases.texts(np.concatenate(names), rows_of_names))
    return [[Label(next(texts), score) for score in scores[own].tolist()] for own in names]
