"""Lingo (Osiński, Stefanowski and Weiss)."""

from typing import Literal

import numpy as np

from es_topiclabel.plugin import Corpus, Floats, Ints, Label, Request, Sparse, top, unit_rows
from es_topiclabel_description_centric.candidates import Candidates, SizeWeight
from es_topiclabel_description_centric.label_first import LabelFirstClusterer

MOST_TERMS = 2000
NMF_UPDATES = 15


class Lingo(LabelFirstClusterer):
    """Factorises the term-document matrix, names each base vector by a phrase, and gives each name its documents."""

    name = "lingo"

    factorisation: Literal["nmf", "svd"] = "nmf"
    """Non-negative factors are easier to name; the paper uses singular vectors."""
    size_weight: SizeWeight = 0.3

    def _name_topics(self, corpus: Corpus, count: int, request: Request) -> list[list[Label]]:
        candidates = Candidates(corpus, request)
        terms = _nameable_terms(corpus, candidates)
        if not len(terms):
            return []
        vectors = self._base_vectors(corpus.tfidf[:, terms], count)
        topics = (np.bincount(terms, vector, len(corpus.stems)).astype(float) for vector in vectors)
        return candidates.nearest(topics, len(vectors), self.size_weight)

    def _base_vectors(self, weights: Sparse, count: int) -> Floats:
        """Rows of length 1, each with its heavier side positive. There may be fewer than `count`."""
        from sklearn.decomposition import non_negative_factorization
        from sklearn.preprocessing import normalize
        from sklearn.utils.extmath import randomized_svd

        matrix = normalize(weights.astype(float))
        _, values, vectors = randomized_svd(matrix, count, random_state=0)
        vectors = (vectors * np.where(vectors.max(axis=1) >= -vectors.min(axis=1), 1, -1)[:, None])[values > 1e-5]
        if self.factorisation == "nmf" and len(vectors):
            start = vectors.clip(0) + vectors.clip(0).mean()
            _, vectors, _ = non_negative_factorization(
                matrix, matrix @ start.T, start, len(start), init="custom", solver="mu", max_iter=NMF_UPDATES, tol=0
            )
        return unit_rows(vectors)


def _nameable_terms(corpus: Corpus, candidates: Candidates) -> Ints:
    """The words of the candidates, without the query's: a base vector of any others would find no name."""
    phrases, term_count = corpus.phrases, len(corpus.stems)
    is_used = np.bincount(candidates.vectors.indices, minlength=term_count) > 0
    documents = (phrases.document_frequency * (corpus.may_label & ~phrases.is_filler))[:term_count]
    return np.sort(top(np.where(is_used, documents, 0.0), MOST_TERMS))
