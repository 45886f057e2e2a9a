"""What a taxonomy knows of its categories. Every classifier is stored as linear scores, so NumPy alone applies it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from es_topiclabel.plugin import Floats, Ints, Sparse


@dataclass(frozen=True)
class Features:
    """Documents as a taxonomy sees them."""

    words: Sparse
    """Rows × own terms: each word that a document has, weighted by its IDF, in rows of length 1."""
    terms: Ints
    """The taxonomy's number for each own term; -1 for one that it lacks."""
    vectors: Floats | None


@dataclass(frozen=True)
class Vocabulary:
    term_of_stem: Mapping[str, int]
    idf: Floats
    """For each term, and last for any unknown word."""

    def features(self, counts: Sparse, terms: Ints, vectors: Floats | None) -> Features:
        weights = self.idf[terms][counts.indices]
        rows = np.arange(counts.shape[0]).repeat(np.diff(counts.indptr))
        weights /= np.sqrt(np.bincount(rows, weights * weights))[rows]
        return Features(Sparse((weights, counts.indices, counts.indptr), shape=counts.shape), terms, vectors)


@dataclass(frozen=True)
class Linear:
    """Scores as weights times features, plus a bias."""

    weights: Sparse | Floats
    bias: Floats

    def of_words(self, words: Sparse, terms: Ints) -> Floats:
        """The weights are sparse, and end with an empty row for unknown words."""
        rows: Sparse = self.weights
        return np.asarray(words @ rows[terms].toarray() + self.bias)

    def of_vectors(self, vectors: Floats) -> Floats:
        return np.asarray(vectors @ self.weights + self.bias)


@dataclass(frozen=True)
class Forks:
    """The decisions on the way down a tree. A *choice* is one way out of a fork; those of a fork stand together."""

    starts: Ints
    """Each fork's first choice."""
    routes: Sparse
    """Categories × choices: 1 for each choice on the way to a category."""

    def follow(self, scores: Floats) -> Floats:
        """Each category's log probability. Every path is followed, so a doubtful first turn can be made good."""
        widths = np.diff(self.starts, append=scores.shape[1])
        scores = scores - np.maximum.reduceat(scores, self.starts, axis=1).repeat(widths, axis=1)
        scores -= np.log(np.add.reduceat(np.exp(scores), self.starts, axis=1)).repeat(widths, axis=1)
        arrivals: Floats = (self.routes @ scores.T).T
        return arrivals


@dataclass(frozen=True)
class Classifier:
    """Gives a document's probability for each category, calibrated on held-out documents."""

    forks: Forks
    words: Linear
    vectors: Linear | None
    word_trust: float
    """The weight of the words' verdict where the vectors' stands beside it."""
    by_presence: bool
    """Whether a word counts 1, whatever its weight."""

    def word_scores(self, features: Features) -> Floats:
        return self.words.of_words(features.words.sign() if self.by_presence else features.words, features.terms)

    def probabilities(self, features: Features) -> Floats:
        scores = self.forks.follow(self.word_scores(features))
        if self.vectors and features.vectors is not None:
            scores = self.word_trust * scores + self.vectors.of_vectors(features.vectors)
        return softmax(scores)


@dataclass(frozen=True)
class Profiles:
    """What each category is like: the centroid of its documents, or its name and description."""

    words: Linear
    vectors: Linear | None
    cohesion: Floats
    """The mean similarity of two of its documents by their words."""

    @cached_property
    def kinship(self) -> float:
        """The same for documents of two different categories."""
        weights: Sparse = self.words.weights
        total, count = weights @ self.cohesion, len(self.cohesion)
        return max(float(total @ total - (weights * weights).sum(axis=0) @ self.cohesion**2), 0) / (count * (count - 1))


@dataclass(frozen=True)
class Knowledge:
    categories: Ints
    """The concepts that documents can be given to, in the order of the columns."""
    vocabulary: Vocabulary
    profiles: Profiles
    classifier: Classifier | None
    """`None` for a taxonomy that has only names."""


def softmax(scores: Floats) -> Floats:
    # The floor keeps later products clear of underflow.
    odds: Floats = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -30))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds
