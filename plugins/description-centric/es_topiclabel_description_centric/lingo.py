"""Lingo (Osiński, Stefanowski and Weiss)."""

from typing import Literal

import numpy as np

from es_topiclabel.plugin import Corpus, Ints, Label, Request, Sparse, top
from es_topiclabel_description_centric.candidates import Candidates, SizeWeight
from es_topiclabel_description_centric.factorisation import non_negative_vectors, singular_vectors
from es_topiclabel_description_centric.label_first import LabelFirstClusterer

MOST_TERMS = 2000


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
        factorise = non_negative_vectors if self.factorisation == "nmf" else singular_vectors
        vectors = factorise(_with_unit_rows(corpus.tfidf[:, terms]), count, request)
        topics = (np.bincount(terms, vector, len(corpus.stems)).astype(float) for vector in vectors)
        return candidates.nearest(topics, len(vectors), self.size_weight)


def _nameable_terms(corpus: Corpus, candidates: Candidates) -> Ints:
    """The words of the candidates, without the query's: a base vector of any others would find no name."""
    phrases, term_count = corpus.phrases, len(corpus.stems)
    is_used = np.bincount(candidates.vectors.indices, minlength=term_count) > 0
    documents = (phrases.document_frequency * (corpus.may_label & ~phrases.is_filler))[:term_count]
    return np.sort(top(np.where(is_used, documents, 0.0), MOST_TERMS))


def _with_unit_rows(matrix: Sparse) -> Sparse:
    lengths = np.sqrt(matrix.power(2).sum(axis=1)).repeat(np.diff(matrix.indptr))
    return Sparse((matrix.data.astype(float) / lengths, matrix.indices, matrix.indptr), shape=matrix.shape)
