"""How well each phrase reads as a name, whatever it is to name."""

import numpy as np

from es_topiclabel.plugin import Corpus, Ints, Mask
from es_topiclabel_semantic.weights import Signals

FIXED_SHARE = 0.7
"""A filler belongs to a name if the other words have it in this share of their occurrences."""


class PhraseShapes:
    """The words and the grammar of a corpus's phrases. *Own* words are neither stop words nor the query's."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, phrases = corpus, corpus.phrases
        terms = phrases.padded_terms.T
        # "safe" alone would state the opposite of "not safe", but within that phrase it is a word like any other.
        may_label = (corpus.may_label | phrases.is_denied)[terms]
        any_own_term = (terms * may_label).max(axis=0)
        self.own_terms: Ints = np.where(may_label, terms, any_own_term)
        """Places × phrases. A place without an own word repeats one, so that a minimum or maximum passes over it."""
        self._is_own: Mask = may_label & (np.arange(len(terms))[:, None] < phrases.length)
        self.own_word_count: Ints = self._is_own.sum(axis=0)
        self.is_allowed: Mask = corpus.may_label & (self.own_word_count > 0)
        only_filler = phrases.is_filler[self.own_terms].all(axis=0)
        self.is_sound: Mask = self.is_allowed & (phrases.is_noun_phrase | phrases.is_report) & ~only_filler
        """Whether it reads as a name, and says something beyond the query."""

    def signals(self, chosen: Ints) -> Signals:
        phrases, tokens = self._corpus.phrases, self._corpus.tokens
        terms, is_own, word_count = self.own_terms[:, chosen], self._is_own[:, chosen], self.own_word_count[chosen]
        capital_counts = np.bincount(tokens.term, tokens.is_capitalised, len(self._corpus.stems))
        capital_shares = (capital_counts[terms] + 0.5) / (phrases.frequency[terms] + 1)
        is_filler = phrases.is_filler[terms]
        rarest_telling_word = np.where(is_filler, len(tokens), phrases.frequency[terms]).min(axis=0)
        return {
            "capitalised": (capital_shares * is_own).sum(axis=0) / word_count,
            "wordy": np.maximum(word_count - 2, 0),
            # A filler that the other words mostly do without: "cricket news", but not "New York".
            "padded": is_filler.any(axis=0) & (phrases.frequency[chosen] < FIXED_SHARE * rarest_telling_word),
            "fragment": phrases.is_fragment[chosen],
            # It comes back to its first word, as where a title runs into its text: "Forums Discussion forum".
            "echo": ((terms[2:] == terms[0]) & is_own[2:]).any(axis=0) & is_own[0] & (word_count > 2),
            "report": phrases.is_report[chosen],
        }
