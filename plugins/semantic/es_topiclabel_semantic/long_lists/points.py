"""Document vectors that have learnt from the list which words go together."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array, issparse

from es_topiclabel.plugin import Floats, Ints, Sparse, unit_rows

# How far a document moves towards the others that have its words. A sentence model needs less help.
STATIC_PULL = 0.6
MODEL_PULL = 0.3

RANDOM_DIMENSIONS = 256
RANDOM_ROUNDS = 3
GRID = 2.0**11


@dataclass(frozen=True)
class Points:
    places: Ints
    """The documents that have a vector, or a word in common with another."""
    vectors: Floats
    words: Sparse
    """Their TF-IDF weights, without the terms of a single document."""

    @classmethod
    def of(cls, tfidf: Sparse, vectors: Floats | None, by_model: bool) -> Self:
        """Without vectors, a random projection of the words stands in, and learns for longer."""
        words = tfidf[:, (np.bincount(tfidf.indices) > 1).nonzero()[0]]
        rounds = RANDOM_ROUNDS if vectors is None else 1
        if vectors is None:
            directions = np.random.default_rng(0).standard_normal((words.shape[1], RANDOM_DIMENSIONS), np.float32)
            vectors = unit_rows(words @ directions)
        places = np.flatnonzero(vectors.any(axis=1))
        words, vectors = words[places], _centred(vectors[places].astype(np.float32, copy=False))
        for _ in range(rounds):
            vectors = _pulled_together(vectors, words, MODEL_PULL if by_model else STATIC_PULL)
        return cls(places, on_grid(vectors), words)


def centroids(vectors: Floats | Sparse, assignments: Ints) -> Floats:
    """A unit vector for each number in `assignments`; zeros for a number that no document has."""
    members = csr_array((np.ones(len(assignments), dtype=np.float32), (assignments, np.arange(len(assignments)))))
    sums = members @ vectors
    return on_grid(unit_rows(sums.toarray() if issparse(sums) else sums))


def on_grid(unit_vectors: Floats) -> Floats:
    """Rounded so that their dot products are exact in float32, and so the same for any order of summation.

    BLAS sums in an order that depends on its number of threads, and one changed tie would change every later step.
    """
    rounded: Floats = np.rint(unit_vectors * GRID)
    rounded /= GRID
    return rounded


def _pulled_together(vectors: Floats, words: Sparse, pull: float) -> Floats:
    """A term stands at the mean of its documents, and a document moves towards its terms."""
    terms = (words.T @ vectors) / np.maximum(words.sum(axis=0), 1e-9)[:, None]
    moved = unit_rows(words @ terms)
    has_words = np.diff(words.indptr) > 0
    moved[has_words] = _centred(moved[has_words])
    return unit_rows((1 - pull) * vectors + pull * moved)


def _centred(vectors: Floats) -> Floats:
    """What all documents share is no topic."""
    return unit_rows(vectors - vectors.sum(axis=0) / max(len(vectors), 1))
