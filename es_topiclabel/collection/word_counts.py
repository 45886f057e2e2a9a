"""How common each word was when a set was made. That tells a new theme from one that merely got no topic then."""

from zlib import crc32

import numpy as np

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.base.arrays import Floats, Ints, presence
from es_topiclabel.topics.parts import MOST_BUCKETS, packed, unpacked

STEPS = 8
"""A count is stored as one byte, in so many steps to each doubling."""
NOVEL, FIT_WEIGHT = 0.3, 0.4
"""The share of new words from which a document is novel, and what its fit to the set counts against that share."""
PARTS, FEWEST = 6, 500
"""Topics are sought in twice the novel documents, but in one of so many parts at least, and in the fewest."""
LIGHTEST, ROUNDS = 0.2, 2
"""What a document of a grown topic counts at least. A large topic hides part of its growth in that of the whole."""
NEW_SHARE, SIGMAS = 0.6, 2.5
"""A theme is new if this share of its words' use was not there before, and so far beyond chance."""


def word_counts(corpus: Corpus) -> str:
    """How many documents have each word, in buckets by its hash."""
    size = 3 * min(len(corpus.stems), MOST_BUCKETS // 3)
    return packed(_steps(np.bincount(_buckets(corpus, size), presence(corpus.term_weights).sum(axis=0), size)))


def _buckets(corpus: Corpus, size: int) -> Ints:
    return np.array([crc32(stem.encode(errors="replace")) % size for stem in corpus.stems], dtype=int)


def _steps(counts: Floats | Ints) -> Floats:
    steps: Floats = np.rint(STEPS * np.log2(1 + counts)).clip(max=127)
    return steps


class Rise:
    """How many more documents have each term than the stored counts lead one to expect."""

    def __init__(self, corpus: Corpus, stored: str, homes: Ints) -> None:
        """`homes` has each row's old topic, or -1."""
        self._corpus, self._then = corpus, 2 ** (unpacked(stored).clip(0) / STEPS) - 1
        self._buckets, self._has = _buckets(corpus, len(self._then)), presence(corpus.term_weights)
        self._count(weights := np.ones(len(corpus)))
        # The parts of a topic that has grown as a whole are not new, so its documents count less.
        members = [np.flatnonzero(homes == home) for home in np.unique(homes[homes >= 0])]
        for _ in range(ROUNDS):
            for rows in members:
                weights[rows] = (weights[rows] * (1 - self._new_share(rows)[0])).clip(LIGHTEST, 1)
            self._count(weights)

    def suspects(self, similarity: Floats) -> Ints:
        """The rows with new words, among others that the set fits worst. Among all rows a small theme would drown."""
        novelty = self._corpus.tfidf.power(2) @ ((self._excess - self._variance**0.5).clip(0) / self._now)
        count = max(2 * int(np.count_nonzero(novelty > NOVEL)), FEWEST, len(novelty) // PARTS)
        return np.sort((FIT_WEIGHT * similarity - novelty).argsort(kind="stable")[:count])

    def is_new(self, rows: Ints) -> bool:
        share, error = self._new_share(rows)
        return share > max(NEW_SHARE, SIGMAS * error)

    def _count(self, weights: Floats) -> None:
        then, buckets, self._weights = self._then, self._buckets, weights.copy()
        now = 2 ** (_steps(np.bincount(buckets, weights @ self._has, len(then))) / STEPS) - 1
        growth = now.sum() / max(then.sum(), 1)
        self._now, self._excess = now[buckets].clip(1), (now - growth * then)[buckets]
        self._variance = growth * (now + then)[buckets]

    def _new_share(self, rows: Ints) -> tuple[float, float]:
        """The share of these rows that was not there before, by their telling words; and its standard error."""
        inside = self._weights[rows] @ self._has[rows]
        telling = (inside > 1) * inside / self._now
        total = max(telling @ inside, 1e-9)
        return float(telling @ self._excess / total), float(np.sqrt(telling**2 @ self._variance) / total)
