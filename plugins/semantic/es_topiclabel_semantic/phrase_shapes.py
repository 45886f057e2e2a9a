"""The words and the grammar of a corpus's phrases, whatever they are to name."""

import numpy as np

from es_topiclabel.plugin import Corpus, Ints, Mask


class PhraseShapes:
    """A phrase's *own* words are those that are neither stop words nor the query's."""

    def __init__(self, corpus: Corpus) -> None:
        phrases = corpus.phrases
        terms = phrases.padded_terms.T
        # "safe" alone would state the opposite of "not safe", but within that phrase it is a word like any other.
        may_label = (corpus.may_label | phrases.is_denied)[terms]
        any_own_term = (terms * may_label).max(axis=0)
        self.own_terms: Ints = np.where(may_label, terms, any_own_term)
        """Places × phrases. A place without an own word repeats one, so that a maximum passes over it."""
        is_inside = np.arange(len(terms))[:, None] < phrases.length
        is_own, is_telling = may_label & is_inside, is_inside & ~phrases.is_filler[terms]
        self.is_compound: Mask = (is_telling & corpus.is_content[terms]).sum(axis=0) > 1
        """Whether it has several words that are no filler. The query's count: "mercury poisoning"."""
        self.is_allowed: Mask = corpus.may_label & is_own.any(axis=0)
        # It comes back to its first word where a title runs into its text: "Forums Discussion forum".
        echoes = ((terms[2:] == terms[0]) & is_own[2:]).any(axis=0) & (is_own.sum(axis=0) > 2)
        stutters = (terms[1] == terms[0]) & is_own[1]
        reads_as_name = (phrases.is_noun_phrase | phrases.is_report) & ~echoes & ~stutters
        self.is_sound: Mask = self.is_allowed & reads_as_name & (is_own & is_telling).any(axis=0)
        """Whether it reads as a name, and says something beyond the query."""
