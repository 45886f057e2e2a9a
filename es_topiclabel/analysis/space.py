"""Documents as points, in which topics are learnt and documents assigned. A point depends on no other document."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from es_topiclabel.base.arrays import Floats, Ints, Mask, Sparse, membership, unit_rows

ORIGIN_SHARE = 0.9
"""Of the mean vector, since what all documents share is no topic. With all of it, a lone topic would have no centre."""
GRID = 2.0**11
"""Points lie on this grid, so that their products with whole numbers are exact, however BLAS orders the sums."""


def as_bytes(vectors: Floats) -> Floats:
    """Directions as a topic set stores them: whole numbers from -127 to 127."""
    scaled: Floats = np.rint(vectors * (127 / np.abs(vectors).max(axis=-1, keepdims=True, initial=1e-12)))
    return scaled


class Profile(NamedTuple):
    """A topic in the terms of one corpus."""

    centre: Floats
    """In whole numbers, as it is stored."""
    terms: Ints
    weights: Floats
    """Of those terms, the most useful first."""
    min_similarity: float


@dataclass(frozen=True)
class Space:
    words: Sparse
    """Rows × terms: `Corpus.term_weights`."""
    points: Floats
    """Rows × dimensions: unit vectors, seen from the origin. Without vectors there are no dimensions."""
    origin: Floats
    vector_share: float
    """Of the vectors in a similarity. The rest is the words'."""

    @classmethod
    def of(cls, words: Sparse, vectors: Floats | None, origin: Floats, vector_share: float) -> Self:
        if vectors is None:
            return cls(words, np.zeros((words.shape[0], 0), np.float32), np.zeros(0, np.float32), 0)
        points = vectors - origin.astype(np.float32)
        points *= (GRID * np.maximum(np.vecdot(points, points), 1e-24) ** -0.5 * vectors.any(axis=1))[:, None]
        np.rint(points, out=points)
        points /= GRID
        return cls(words, points, origin, vector_share)

    @classmethod
    def around_mean(cls, words: Sparse, vectors: Floats | None, is_counted: Mask, vector_share: float) -> Self:
        rows = membership([is_counted.nonzero()[0]], len(is_counted))
        if vectors is None or not (total := (rows @ vectors)[0]).any():
            return cls.of(words, None, np.zeros(0), 0)
        mean = total.astype(float) / len(rows.indices)
        length = round(ORIGIN_SHARE * float(np.linalg.norm(mean)), 3)
        return cls.of(words, vectors, unit_rows(as_bytes(mean[None]))[0] * length, vector_share)
