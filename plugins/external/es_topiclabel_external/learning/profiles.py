"""What each category is like, from its documents or from its name."""

from typing import Any

import numpy as np
from sklearn.preprocessing import normalize

from es_topiclabel.plugin import Floats, Ints, Sparse, tally, unit_rows
from es_topiclabel_external.knowledge import Linear, Profiles

DESCRIPTION_WEIGHT = 0.25
"""In a concept's vector, beside the name's 1: the name is what the reader will see."""
PRIOR_PAIRS = 10
"""A category with few pairs of documents is taken to be as cohesive as the others."""
LEAST_COHESION = 0.005
FAINT = 0.01
"""Words below this share of a centroid's strongest are dropped."""


def of_documents(words: Sparse, vectors: Floats | None, categories: Ints) -> Profiles:
    """Centroids, each scaled so that a new document of its category scores 1 on average."""
    centroids = means(words, categories)
    cohesion = _cohesion(words, centroids, categories)
    centroids.data[centroids.data < FAINT * centroids.max(axis=1).toarray().repeat(np.diff(centroids.indptr))] = 0
    centroids.eliminate_zeros()
    by_words = _linear(Sparse(centroids.T / cohesion))
    if vectors is None:
        return Profiles(by_words, None, cohesion)
    # What all categories share says nothing about any.
    shared = unit_rows(means(vectors, categories).mean(axis=0, keepdims=True))
    distinct = vectors - vectors @ shared.T @ shared
    centroids = means(distinct, categories)
    scales = _cohesion(distinct, centroids, categories)
    # A vague category lies near the middle. Scaled by its own cohesion it would seem to know every stranger.
    return Profiles(by_words, _linear(centroids.T / scales.clip(np.median(scales))), cohesion)


def of_names(words: Sparse, vectors: Floats | None) -> Profiles:
    """Unit vectors. The first half of the rows are the names, the second half their descriptions."""
    count = words.shape[0] // 2
    by_words = _linear(Sparse(normalize(words[:count] + words[count:]).T))
    mixed = None if vectors is None else unit_rows(vectors[:count] + DESCRIPTION_WEIGHT * vectors[count:])
    by_vectors = None if mixed is None else _linear(mixed.T)
    return Profiles(by_words, by_vectors, np.zeros(count, dtype=np.float32))


def means(matrix: Any, categories: Ints) -> Any:
    """The mean row of each category, sparse or dense as the matrix is."""
    sizes = np.bincount(categories)
    return tally(categories, np.arange(len(categories)), (len(sizes), len(categories)), 1 / sizes[categories]) @ matrix


def _cohesion(matrix: Any, centroids: Any, categories: Ints) -> Floats:
    sizes = np.bincount(categories)
    similarity = (centroids * centroids).sum(axis=1) * sizes**2 - np.bincount(categories, (matrix * matrix).sum(axis=1))
    pairs = sizes * (sizes - 1)
    usual = np.mean(similarity / pairs)
    cohesion: Floats = ((similarity + PRIOR_PAIRS * usual) / (pairs + PRIOR_PAIRS)).clip(LEAST_COHESION)
    return cohesion.astype(np.float32)


def _linear(weights: Any) -> Linear:
    return Linear(weights.astype(np.float32), np.zeros(weights.shape[1], dtype=np.float32))
