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
NEW_SHARE, SIGMAS = 0.6, 3
"""A theme is new if this share of its words' use was not there before, and so far beyond chance."""


def word_counts(corpus: Corpus, size: int = 0) -> str:
    """How many documents have each word, in buckets by its hash."""
    size = size or 3 * min(len(corpus.stems), MOST_BUCKETS // 3)
    counts = np.bincount(_buckets(corpus, size), presence(corpus.term_weights).sum(axis=0), size)
    return packed(np.rint(STEPS * np.log2(1 + counts)).clip(max=127))


def _buckets(corpus: Corpus, size: int) -> Ints:
    return np.array([crc32(stem.encode(errors="replace")) % size for stem in corpus.stems], dtype=int)


class Rise:
    """How many more documents have each term than the stored counts lead one to expect."""

    def __init__(self, corpus: Corpus, stored: str) -> None:
        size, self._corpus = len(unpacked(stored)), corpus
        then, now = (2 ** (unpacked(text).clip(0) / STEPS) - 1 for text in (stored, word_counts(corpus, size)))
        growth, buckets = now.sum() / max(then.sum(), 1), _buckets(corpus, size)
        self._now, self._excess = now[buckets].clip(1), (now - growth * then)[buckets]
        self._variance = growth * (now + then)[buckets]

    def suspects(self, similarity: Floats) -> Ints:
        """The rows with new words, among others that the set fits worst. Among all rows a small theme would drown."""
        novelty = self._corpus.tfidf.power(2) @ ((self._excess - self._variance**0.5).clip(0) / self._now)
        count = max(2 * int(np.count_nonzero(novelty > NOVEL)), FEWEST, len(novelty) // PARTS)
        return np.sort((FIT_WEIGHT * similarity - novelty).argsort(kind="stable")[:count])

    def is_new(self, rows: Ints) -> bool:
        inside = presence(self._corpus.term_weights[rows]).sum(axis=0)
        weights = (inside > 1) * inside / self._now
        chance = SIGMAS * np.sqrt(weights**2 @ self._variance)
        return bool(weights @ self._excess > max(NEW_SHARE * weights @ inside, chance))
