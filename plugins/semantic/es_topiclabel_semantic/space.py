"""Documents as points: their words and their meaning side by side."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from es_topiclabel.plugin import Corpus, Floats, Ints, Request, sum_rows, tally, unit_rows
from es_topiclabel_semantic.forms import Forms
from es_topiclabel_semantic.minilm import ENGLISH_MODEL, MiniLm
from es_topiclabel_semantic.static import StaticEmbedder, document_vectors, sum_pieces
from es_topiclabel_semantic.terms import Terms

# The share of meaning in the likeness of two documents; the rest is the words that they share.
STATIC_SHARE = 0.4
MODEL_SHARE = 0.7
STORED_SHARE = 0.85
FILLER_WEIGHT = 0.3


class Space:
    def __init__(self, corpus: Corpus, request: Request) -> None:
        self.corpus, self.terms = corpus, Terms(corpus)
        embedder = request.embedder
        is_english = corpus.language == "en"
        # In other languages English word pieces still match related spellings; an English sentence model only misleads.
        is_foreign = isinstance(embedder, MiniLm) and embedder.model == ENGLISH_MODEL and not is_english
        self.is_static = isinstance(embedder, StaticEmbedder) or is_foreign
        self.has_model = embedder is not None and not self.is_static
        self.knows_words = embedder is not None and is_english
        """Whether the static vectors tell what the list's words mean."""

        self.vectors = self.static_vectors if self.is_static else corpus.vectors
        self.is_stored = embedder is None and self.vectors is not None
        self.share = STATIC_SHARE if self.is_static else STORED_SHARE if self.is_stored else MODEL_SHARE
        self.originals = np.arange(len(corpus)) if self.is_stored else corpus.originals
        self.distinct = (corpus.has_text & (self.originals == np.arange(len(corpus)))).nonzero()[0]
        """The rows that have text and are no copy."""

    @cached_property
    def term_vectors(self) -> Floats:
        return sum_pieces(self.terms.spellings)

    @cached_property
    def forms(self) -> Forms:
        return Forms(self.corpus, self.terms)

    @cached_property
    def has_family(self) -> csr_array:
        tfidf = self.corpus.tfidf
        rows = np.arange(tfidf.shape[0]).repeat(np.diff(tfidf.indptr))
        return tally(rows, self.terms.families[tfidf.indices], tfidf.shape).sign()

    @cached_property
    def phrase_lengths(self) -> Floats:
        count = len(self.term_vectors)
        sums = self._phrase_sums(np.arange(count, len(self.corpus.phrases)))
        return np.sqrt(np.concatenate([np.einsum("ij,ij->i", part, part) for part in (self.term_vectors, sums)])) + 1e-9

    def phrase_vectors(self, phrases: Ints) -> Floats:
        return self._phrase_sums(phrases) / self.phrase_lengths[phrases, None]

    def _phrase_sums(self, phrases: Ints) -> Floats:
        return np.einsum(
            "wp,wpd->pd",
            self.forms.is_own[:, phrases].astype(np.float32),
            self.term_vectors[self.forms.own_terms[:, phrases]],
        )

    def shared_names(self, rows: Ints) -> Floats:
        has = self.corpus.phrases.presence[rows]
        return has[:, (self.forms.is_fit & (has.sum(axis=0) > 1)).nonzero()[0]].toarray()

    @cached_property
    def static_vectors(self) -> Floats:
        vectors = unit_rows(document_vectors(self.corpus, self.term_vectors))
        if len(set(self.corpus.languages)) > 1:
            # A language is no topic.
            languages, overall = np.array(self.corpus.languages), vectors.mean(axis=0)
            for language in np.unique(languages):
                vectors[languages == language] += overall - vectors[languages == language].mean(axis=0)
        return vectors

    @cached_property
    def words(self) -> csr_array:
        """TF-IDF with filler words turned down."""
        tfidf = self.corpus.tfidf
        weights = tfidf.data * np.where(self.corpus.phrases.is_filler, FILLER_WEIGHT, 1)[tfidf.indices]
        rows = np.arange(tfidf.shape[0]).repeat(np.diff(tfidf.indptr))
        weights /= np.sqrt(np.bincount(rows, weights * weights))[rows]
        return csr_array((weights.astype(np.float32), tfidf.indices, tfidf.indptr), shape=tfidf.shape)

    def likeness(self, rows: Ints) -> Floats:
        """The cosines of these rows, seen from their own centre: what all hits of a search share is no topic."""
        words = self.words if len(rows) == len(self.corpus) else self.words[rows]
        by_words = _centred((words @ words.T).toarray())
        if self.vectors is None:
            return by_words
        vectors = self.vectors[rows]
        return (1 - self.share) * by_words + self.share * _centred(vectors @ vectors.T)

    def affinity(self, groups: Sequence[Ints]) -> Floats:
        """Rows × groups: how much liker a row is to a group's other members than to all other rows."""
        sets = [*groups, self.distinct]
        members = np.zeros((len(self.corpus), len(sets)), dtype=np.float32)
        for column, rows in enumerate(sets):
            members[rows, column] = 1
        sums: Floats = self.words @ sum_rows(self.words, sets).T.astype(np.float32) - members
        if (vectors := self.vectors) is not None:
            own = np.einsum("ij,ij->i", vectors, vectors)[:, None] * members
            sums = (1 - self.share) * sums + self.share * (vectors @ (vectors.T @ members) - own)
        means = sums / np.maximum(members.sum(axis=0) - members, 1)
        return means[:, :-1] - means[:, -1:]


def _centred(products: Floats) -> Floats:
    means = products.mean(axis=0)
    return as_cosines(products - means - means[:, None] + means.mean())


def as_cosines(products: Floats) -> Floats:
    lengths = np.sqrt(np.maximum(products.diagonal(), 1e-6))
    cosines: Floats = products / lengths / lengths[:, None]
    return cosines
