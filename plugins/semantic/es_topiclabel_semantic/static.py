"""Static word vectors: meaning at the price of a table look-up."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from es_topiclabel.plugin import Corpus, Embedder, Floats, Matrix, OperatorOnly, count_pairs, unit_rows
from es_topiclabel_semantic.word_pieces import piece_vectors

SUBLINEAR = 0.6
"""The power to which the sum of a word's mentions is raised."""


class StaticEmbedder(Embedder):
    """WordLlama's 256-dimensional word-piece vectors, summed. They ship in a package: nothing is downloaded."""

    name = "static"
    is_static = True

    model: Annotated[str | None, OperatorOnly] = None
    """A Model2Vec model on the Hugging Face hub, or a folder, to use in place of WordLlama's English vectors."""

    def embed(self, texts: Sequence[str]) -> Floats:
        pieces = piece_vectors(self.model)
        return pieces.counts(texts) @ pieces.table

    def understands(self, language: str) -> bool:
        return language == "en" or self.model is not None

    def embed_corpus(self, corpus: Corpus) -> Floats:
        """From the corpus's distinct words, so that no word is split twice."""
        rows, spellings, sums = count_pairs(corpus.tokens.row, corpus.tokens.word, corpus.token_prominence)
        weights = sums**SUBLINEAR * corpus.has_text[rows]
        words = Matrix.of_pairs(rows, spellings, weights, (len(corpus), len(corpus.words)))
        pieces = piece_vectors(self.model)
        vectors = words.through(pieces.counts(corpus.words)) @ pieces.table
        return _without_languages(vectors, np.array(corpus.languages)) if len(set(corpus.languages)) > 1 else vectors


def _without_languages(vectors: Floats, languages: NDArray[np.str_]) -> Floats:
    """A language is no topic, so each is moved to the common centre."""
    vectors = unit_rows(vectors)
    moved, centre = vectors.copy(), vectors.mean(axis=0)
    for language in np.unique(languages):
        moved[languages == language] += centre - vectors[languages == language].mean(axis=0)
    return unit_rows(moved * vectors.any(axis=1, keepdims=True))
