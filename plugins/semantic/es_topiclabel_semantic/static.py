"""Static word vectors: meaning at the price of a table look-up."""

from collections.abc import Sequence
from typing import Annotated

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
        """From the pieces of each term's commonest spelling, so that no word is split twice."""
        model, tfidf = piece_vectors(self.model), corpus.tfidf
        is_used = np.bincount(tfidf.indices) > 0
        pieces, bounds = model.split(_spellings(corpus, is_used.nonzero()[0]))
        words = (is_used.cumsum() - 1).take(tfidf.indices)
        counts = np.diff(bounds).take(words)
        ends = np.append(0, counts.cumsum())
        pieces = pieces.take((bounds.take(words) - ends[:-1]).repeat(counts) + np.arange(ends[-1]))
        # A vector's length already says how telling a word is, so the IDF is taken out again.
        weights = tfidf.data / corpus.idf.take(tfidf.indices)
        vectors = unit_rows(model.weighted(pieces, weights.repeat(counts), ends[tfidf.indptr]) @ model.table)
        return _without_languages(vectors, np.array(corpus.languages)) if len(set(corpus.languages)) > 1 else vectors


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
