"""How well each phrase reads as a name, whatever it is to name."""

import numpy as np

from es_topiclabel.plugin import Corpus, Floats, Ints, Mask

# What each sign adds to a phrase's merit. docs/auto.md tells how the weights were set.
CAPITALISED = 3.5
WORDY = -2.0
"""For each word after the second."""
PADDED = -4.0
"""For a filler word that the others mostly do without: "cricket news", but not "New York"."""
FRAGMENT = -8.0
ECHO = -8.0
"""For a phrase that comes back to its first word, as where a title runs into its text: "Forums Discussion forum"."""
UNFIT = -40.0
"""For no noun phrase, or only filler: a last resort."""

FIXED_SHARE = 0.7
"""A filler belongs to a name if the other words have it in this share of their occurrences."""
FRAGMENT_BELOW = 0.3
"""Of the phrase's completeness."""


class Forms:
    def __init__(self, corpus: Corpus) -> None:
        phrases, tokens = corpus.phrases, corpus.tokens
        terms = phrases.padded_terms.T
        is_telling = corpus.may_label.take(terms)
        self.terms: Ints = np.where(is_telling, terms, (terms * is_telling).max(axis=0))
        """Word places × phrases. Stop words and query words are replaced by another of the phrase's terms."""
        self.is_own: Mask = is_telling & (np.arange(len(terms))[:, None] < phrases.length)
        """The places that were not replaced or padded."""
        self.word_count: Ints = self.is_own.sum(axis=0)
        self.is_allowed: Mask = corpus.may_label & (self.word_count > 0)

        is_filler = phrases.is_filler.take(self.terms)
        self.is_fit: Mask = self.is_allowed & phrases.is_noun_phrase & ~is_filler.all(axis=0)
        """A noun phrase that says something beyond the query."""
        rarest = np.where(is_filler, len(tokens), phrases.frequency.take(self.terms)).min(axis=0)
        capitals = (np.bincount(tokens.term, tokens.is_capitalised, len(phrases)) + 0.5) / (phrases.frequency + 1)
        echoes = ((terms[2:] == terms[0]) & self.is_own[2:]).any(axis=0) & (self.word_count > 2)
        self.merit: Floats = (
            CAPITALISED * (capitals.take(self.terms) * self.is_own).sum(axis=0) / np.maximum(self.word_count, 1)
            + WORDY * np.maximum(self.word_count - 2, 0)
            + PADDED * (is_filler.any(axis=0) & (phrases.frequency < FIXED_SHARE * rarest))
            + FRAGMENT * (phrases.completeness < FRAGMENT_BELOW)
            + ECHO * echoes
            + UNFIT * ~self.is_fit
        )
