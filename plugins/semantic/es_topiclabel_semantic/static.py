"""Static word vectors: meaning at the price of a table look-up."""

from collections.abc import Sequence
from typing import Annotated
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from es_topiclabel.plugin import Corpus, Embedder, Floats, Ints, OperatorOnly, unit_rows
from es_topiclabel_semantic.word_pieces import piece_vectors


class StaticEmbedder(Embedder):
    """WordLlama's 256-dimensional word-piece vectors, summed. They ship in a package: nothing is downloaded."""

    name = "static"

    model: Annotated[str | None, OperatorOnly] = None
    """A Model2Vec model on the Hugging Face hub, or a folder, to use in place of WordLlama's English vectors."""

    def embed(self, texts: Sequence[str]) -> Floats:
        pieces = piece_vectors(self.model)
        sums: Floats = pieces.counts(texts) @ pieces.table
        return sums

    def understands(self, language: str) -> bool:
        return language == "en" or self.model is not None

    def embed_corpus(self, corpus: Corpus) -> Floats:
        return static_vectors(corpus, self.model).documents


class StaticVectors:
    """The vectors of a corpus's documents and phrases, from the pieces of each term's commonest spelling."""

    def __init__(self, corpus: Corpus, model: str | None) -> None:
        self._model = piece_vectors(model)
        tfidf = corpus.tfidf
        used = np.bincount(tfidf.indices).nonzero()[0]
        self._pieces, bounds = self._model.split(_spellings(corpus, used))
        self._starts, self._counts = np.zeros((2, tfidf.shape[1]), dtype=np.intp)
        self._starts[used], self._counts[used] = bounds[:-1], bounds[1:] - bounds[:-1]
        # A vector's length already says how telling a word is, so the IDF is taken out again.
        self.documents = self.of_term_lists(tfidf.indices, tfidf.data / corpus.idf.take(tfidf.indices), tfidf.indptr)
        if len(set(corpus.languages)) > 1:
            self.documents = _without_languages(self.documents, np.array(corpus.languages))

    def of_term_lists(self, terms: Ints, weights: Floats, bounds: Ints) -> Floats:
        """A unit vector for each stretch of `terms` between two bounds."""
        counts = self._counts.take(terms)
        ends = np.append(0, counts.cumsum())
        pieces = self._pieces[(self._starts.take(terms) - ends[:-1]).repeat(counts) + np.arange(ends[-1])]
        return unit_rows(self._model.weighted(pieces, weights.repeat(counts), ends[bounds]) @ self._model.table)


_of_live_corpora: WeakKeyDictionary[Corpus, StaticVectors] = WeakKeyDictionary()


def static_vectors(corpus: Corpus, model: str | None = None) -> StaticVectors:
    if corpus not in _of_live_corpora:
        _of_live_corpora[corpus] = StaticVectors(corpus, model)
    return _of_live_corpora[corpus]


def _spellings(corpus: Corpus, terms: Ints) -> list[str]:
    tokens, word_count = corpus.tokens, len(corpus.words)
    commonest = np.zeros(len(corpus.stems), dtype=np.int64)
    np.maximum.at(commonest, tokens.term, np.bincount(tokens.word)[tokens.word] * word_count + tokens.word)
    return list(map(corpus.words.__getitem__, (commonest[terms] % word_count).tolist()))


def _without_languages(vectors: Floats, languages: NDArray[np.str_]) -> Floats:
    """A language is no topic, so each is moved to the common centre."""
    moved, centre = vectors.copy(), vectors.mean(axis=0)
    for language in np.unique(languages):
        moved[languages == language] += centre - vectors[languages == language].mean(axis=0)
    return unit_rows(moved * vectors.any(axis=1, keepdims=True))
