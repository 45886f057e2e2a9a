"""What the default methods know of each term beyond its counts."""

from collections import defaultdict
from functools import cached_property
from itertools import count

import numpy as np

from es_topiclabel.plugin import Corpus, Floats, Ints

FAMILY_LETTERS = 5


class Terms:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._word_counts = np.bincount(corpus.tokens.word, minlength=len(corpus.words))
        self._word_terms = np.zeros(len(corpus.words), dtype=int)
        self._word_terms[corpus.tokens.word] = corpus.tokens.term

    @cached_property
    def spellings(self) -> list[str]:
        """The commonest; "." for a term without content."""
        words = (*self._corpus.words, ".")
        commonest = np.zeros(len(self._corpus.stems), dtype=np.int64)
        np.maximum.at(commonest, self._word_terms, self._word_counts * len(words) + np.arange(len(words) - 1))
        return list(map(words.__getitem__, np.where(self._corpus.is_content, commonest % len(words), -1).tolist()))

    @cached_property
    def capitalised(self) -> Floats:
        """The share of its occurrences with a capital: high for names and for what titles speak of."""
        is_lower = np.fromiter(map(str.islower, self._corpus.words), bool, len(self._word_counts))
        size = len(self._corpus.stems)
        with_capital = np.bincount(self._word_terms, self._word_counts * ~is_lower, size)
        return (with_capital + 0.5) / (np.bincount(self._word_terms, self._word_counts, size) + 1)

    @cached_property
    def families(self) -> Ints:
        """Terms that begin alike ("astronomy", "astronomer"), which a stemmer keeps apart, share a number."""
        numbers: dict[str, int] = defaultdict(count().__next__)
        return np.array([numbers[stem[:FAMILY_LETTERS]] for stem in self._corpus.stems], dtype=int)
