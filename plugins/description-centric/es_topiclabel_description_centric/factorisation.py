"""The base vectors of a documents × terms matrix, as rows of length 1."""

# With scikit-learn's randomized_svd or NMF, a list of 100 hits takes 20 to 50% longer, and the first one seconds.

import numpy as np

from es_topiclabel.plugin import Floats, Request, Sparse, unit_rows

SPARE_DIRECTIONS = 10
POWER_ITERATIONS = 4
UPDATES = 15
TINY = 1e-9


def singular_vectors(matrix: Sparse, count: int, request: Request) -> Floats:
    """Truncated SVD by subspace iteration, each vector with its heavier side positive. May give fewer than `count`."""
    transposed = matrix.T.tocsr()
    width = min(count + SPARE_DIRECTIONS, *matrix.shape)
    basis = np.random.default_rng(0).standard_normal((matrix.shape[0], width))
    for _ in range(POWER_ITERATIONS):
        request.check_time()
        basis = np.linalg.qr(matrix @ (transposed @ basis)).Q
    projected = (transposed @ basis).T
    squares, directions = np.linalg.eigh(projected @ projected.T)
    vectors = unit_rows(directions.T[squares > TINY][::-1][:count] @ projected)
    oriented: Floats = vectors * np.where(vectors.max(axis=1) >= -vectors.min(axis=1), 1, -1)[:, None]
    return oriented


def non_negative_vectors(matrix: Sparse, count: int, request: Request) -> Floats:
    """NMF by Lee and Seung's updates. They start from the singular vectors, so that no luck is involved."""
    transposed = matrix.T.tocsr()
    start = singular_vectors(matrix, count, request).clip(0)
    topics = (start + start.mean()).T
    mixtures = matrix @ topics
    for _ in range(UPDATES):
        request.check_time()
        mixtures *= (matrix @ topics) / (mixtures @ (topics.T @ topics) + TINY)
        topics *= (transposed @ mixtures) / (topics @ (mixtures.T @ mixtures) + TINY)
    return unit_rows(topics.T)
