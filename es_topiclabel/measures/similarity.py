"""How similar documents are, by their words and their meaning together."""

import numpy as np

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.base.arrays import Floats, Mask, entry_rows, sparse


class Similarity:
    """Works on sums over sets of rows, so its cost grows with the list and not with its square."""

    def __init__(self, corpus: Corpus, vectors: Floats | None, vector_share: float, is_counted: Mask) -> None:
        self.vectors, self.vector_share = vectors, 0 if vectors is None else vector_share
        self.is_counted = is_counted
        """The rows that have a say. A copy has none."""
        # A word of one document adds nothing to the similarity of two.
        tfidf = corpus.tfidf
        is_shared = np.bincount(tfidf.indices, minlength=tfidf.shape[1]) > 1
        kept = is_shared[tfidf.indices]
        rows, columns = entry_rows(tfidf)[kept], (is_shared.cumsum() - 1)[tfidf.indices[kept]]
        self.words = sparse(rows, columns, tfidf.data[kept], (len(corpus), int(is_shared.sum())))
        """Rows × shared terms: TF-IDF."""
        self._by_term = self.words.T
        self._own = (1 - self.vector_share) * np.bincount(rows, self.words.data**2, len(corpus)).astype(np.float32)
        if vectors is not None:
            self._own += self.vector_share * np.vecdot(vectors, vectors)
        self._usual = self._mean_to_others(np.ones((1, len(corpus)), dtype=np.float32))

    def affinity(self, sets: Floats) -> Floats:
        """Sets × rows: how much more similar a row is to the others of a set than to all others.

        `sets` has the weight of each row in each set.
        """
        return self._mean_to_others(sets) - self._usual

    def _mean_to_others(self, sets: Floats) -> Floats:
        sets = sets * self.is_counted
        sums = (1 - self.vector_share) * (self.words @ (self._by_term @ sets.T)).T - sets * self._own
        if self.vectors is not None:
            sums += self.vector_share * (sets @ self.vectors) @ self.vectors.T
        means: Floats = sums / np.maximum(sets.sum(axis=1, keepdims=True) - sets, 1)
        return means
