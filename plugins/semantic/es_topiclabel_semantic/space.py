"""Documents as points: their words and their meaning side by side."""

from collections.abc import Sequence

import numpy as np

from es_topiclabel.plugin import Corpus, Floats, Ints, Mask, Request, Sparse, sum_rows
from es_topiclabel_semantic.static import StaticEmbedder

# The share of meaning in the likeness of two documents; the rest is the words that they share.
STATIC_SHARE = 0.45
MODEL_SHARE = 0.5
STORED_SHARE = 0.85

FEW_TEXTS = 10


class Space:
    def __init__(self, corpus: Corpus, request: Request) -> None:
        self.corpus = corpus
        embedder, is_english = request.embedder, corpus.language == "en"
        is_static = isinstance(embedder, StaticEmbedder)
        if embedder and not embedder.understands(corpus.language):
            # English vectors help some other languages a little and mislead in others; the words alone do neither.
            self.vectors = None
        else:
            self.vectors = corpus.vectors
        self.is_stored = self.vectors is not None and embedder is None
        self.has_model = self.vectors is not None and embedder is not None and not is_static
        self.knows_words = embedder is not None and is_english
        """Whether the static vectors tell what the list's words mean."""
        self._share = STORED_SHARE if self.is_stored else MODEL_SHARE if self.has_model else STATIC_SHARE

        self.is_placed = corpus.has_text
        """The rows that anything is known of."""
        if self.is_stored and self.vectors is not None:
            self.is_placed = self.is_placed | self.vectors.any(axis=1)
        rows = np.arange(len(corpus))
        texts = np.count_nonzero(corpus.originals == rows)
        # Copies make no topic, unless the list is little but copies.
        counts_copies = self.is_stored or texts < min(FEW_TEXTS, len(corpus) / 2)
        self.originals = rows if counts_copies else corpus.originals
        self.distinct = (self.is_placed & (self.originals == rows)).nonzero()[0]

    def likeness(self, rows: Ints) -> Floats:
        """The cosines of these rows, seen from their own centre: what all hits of a search share is no topic."""
        words = shared_columns(self.corpus.tfidf, rows)
        by_words = words @ words.T
        np.fill_diagonal(by_words, 1)
        if self.vectors is None:
            return _centred(by_words)
        vectors = self.vectors[rows]
        return (1 - self._share) * _centred(by_words) + self._share * _centred(vectors @ vectors.T)

    def affinity(self, groups: Sequence[Ints]) -> Floats:
        """Rows × groups: how much liker a row is to a group's other members than to all other rows."""
        sets, tfidf = [*groups, self.distinct], self.corpus.tfidf
        members = membership(sets, len(self.corpus))
        sums: Floats = tfidf @ sum_rows(tfidf, sets).T.astype(np.float32, order="C") - members
        if (vectors := self.vectors) is not None:
            own = members * np.vecdot(vectors, vectors)[:, None]
            sums = (1 - self._share) * sums + self._share * (vectors @ (members.T @ vectors).T - own)
        means = sums / np.maximum(members.sum(axis=0) - members, 1)
        excess: Floats = means[:, :-1] - means[:, -1:]
        return excess


def membership(sets: Sequence[Ints], row_count: int) -> Floats:
    members = np.zeros((row_count, len(sets)), dtype=np.float32)
    members[np.concatenate(sets), np.arange(len(sets)).repeat(list(map(len, sets)))] = 1
    return members


def shared_columns(matrix: Sparse, rows: Ints, wanted: Mask | bool = True) -> Floats:
    """These rows as a dense array, with only the wanted columns that two or more of them use."""
    places = np.full(matrix.shape[0], -1)
    places[rows] = np.arange(len(rows))
    places = places.repeat(matrix.indptr[1:] - matrix.indptr[:-1])
    is_shared = (np.bincount(matrix.indices[places >= 0], minlength=matrix.shape[1]) > 1) & wanted
    entries = (is_shared.take(matrix.indices) & (places >= 0)).nonzero()[0]
    dense = np.zeros((len(rows), np.count_nonzero(is_shared)), dtype=np.float32)
    dense[places[entries], is_shared.cumsum().take(matrix.indices[entries]) - 1] = matrix.data[entries]
    return dense


def as_cosines(products: Floats) -> Floats:
    scale = np.maximum(products.diagonal(), 1e-6) ** -0.5
    products *= scale
    products *= scale[:, None]
    return products


def _centred(products: Floats) -> Floats:
    means = products.sum(axis=0) / len(products)
    products -= means
    products -= (means - means.sum() / len(means))[:, None]
    return as_cosines(products)
