"""What can be said of a phrase as a name before any group is known."""

import numpy as np

from es_topiclabel.plugin import Corpus, Floats, Ints, Mask
from es_topiclabel_semantic.terms import Terms

FIXED_SHARE = 0.7
"""A filler belongs to a name ("New York") if the other word has it in this share of its occurrences."""


class Forms:
    """The two-dimensional arrays have a row for each word's place and a column for each phrase."""

    def __init__(self, corpus: Corpus, known: Terms) -> None:
        phrases = corpus.phrases
        terms = np.ascontiguousarray(phrases.padded_terms.T)
        is_telling = corpus.may_label[terms]
        self.own_terms: Ints = np.where(is_telling, terms, np.where(is_telling, terms, 0).max(axis=0))
        """Stop words and query words are replaced by one of the phrase's other terms."""
        self.is_own: Mask = is_telling & (np.arange(len(terms))[:, None] < phrases.length)
        self.word_count: Ints = self.is_own.sum(axis=0)

        is_filler = phrases.is_filler[self.own_terms]
        rarest = np.where(is_filler, np.inf, phrases.frequency[self.own_terms]).min(axis=0)
        self.is_padded: Mask = is_filler.any(axis=0) & (phrases.frequency < FIXED_SHARE * rarest)
        self.is_fit: Mask = corpus.may_label & phrases.is_noun_phrase & ~is_filler.all(axis=0)
        """A noun phrase that says something beyond the query."""
        capitals = (known.capitalised[self.own_terms] * self.is_own).sum(axis=0)
        self.capitalised: Floats = capitals / np.maximum(self.word_count, 1)
