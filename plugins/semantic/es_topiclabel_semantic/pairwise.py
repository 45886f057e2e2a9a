"""The similarity of every pair among a few hundred documents."""

import numpy as np

from es_topiclabel.plugin import Corpus, Floats, Ints, Mask, Sparse

DIGITS = 7
"""The last digits of a product depend on the number of BLAS threads. Rounded off, they cannot break a tie."""
NEIGHBOURS = 1.2
"""Times the root of the number of documents."""


def similarities(corpus: Corpus, vectors: Floats | None, vector_share: float, rows: Ints) -> Floats:
    """The cosines of these rows, seen from their own centroid: what all hits of a search share is no topic."""
    words = shared_columns(corpus.tfidf, rows).astype(float)
    by_words = words @ words.T
    np.fill_diagonal(by_words, 1)
    if vectors is None:
        return _centred(by_words)
    own = vectors[rows].astype(float)
    return (1 - vector_share) * _centred(by_words) + vector_share * _centred(own @ own.T)


def smoothed(similarity: Floats) -> Floats:
    """Similarity after four steps of a lazy walk over each document's nearest neighbours.

    Two short texts on one topic often share no word, but their neighbourhoods overlap.
    """
    size = len(similarity)
    # Seen from their centroid, unrelated documents lie slightly opposite each other, which matters in a short list.
    links = np.maximum(similarity.round(DIGITS) + 1 / (size - 1), 0)
    np.fill_diagonal(links, 0)
    neighbours = min(round(NEIGHBOURS * size**0.5), size - 1)
    links *= links >= np.partition(links, -neighbours, axis=1)[:, -neighbours, None]
    links += links.T.copy()
    walk = links / np.maximum(links.sum(axis=1, keepdims=True), 1e-9)
    np.fill_diagonal(walk, 1)
    walk = walk @ walk
    walk = walk @ walk
    walk -= walk.mean(axis=0)
    return _as_cosines(walk @ similarity @ walk.T).round(DIGITS)


def shared_columns(matrix: Sparse, rows: Ints, wanted: Mask | bool = True) -> Floats:
    """These rows as a dense array, with only the wanted columns that two or more of them use."""
    place_of_row = np.full(matrix.shape[0], -1)
    place_of_row[rows] = np.arange(len(rows))
    places = place_of_row.repeat(np.diff(matrix.indptr))
    is_shared = (np.bincount(matrix.indices[places >= 0], minlength=matrix.shape[1]) > 1) & wanted
    entries = (is_shared[matrix.indices] & (places >= 0)).nonzero()[0]
    dense = np.zeros((len(rows), np.count_nonzero(is_shared)), dtype=np.float32)
    dense[places[entries], is_shared.cumsum()[matrix.indices[entries]] - 1] = matrix.data[entries]
    return dense


def _as_cosines(products: Floats) -> Floats:
    scale = np.maximum(products.diagonal(), 1e-6) ** -0.5
    products *= scale
    products *= scale[:, None]
    return products


def _centred(products: Floats) -> Floats:
    means = products.mean(axis=0)
    products -= means
    products -= (means - means.mean())[:, None]
    return _as_cosines(products)
