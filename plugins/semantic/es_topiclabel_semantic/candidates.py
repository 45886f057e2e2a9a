"""How well each phrase would name each group, going by the words alone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from es_topiclabel.plugin import Corpus, Floats, Ints, Mask, sum_rows

# A phrase's merit is a weighted sum of signs. docs/auto.md tells how the weights were set.
RECALL = 2.5
"""Of the log of the share of the group that has the phrase."""
PRECISION = 2.5
"""Of the log of the share of its documents that are in the group."""
FAMILY_RECALL = 7.5
"""Of the log of the share of the group that has a relative of its words: "astronomer" for "astronomy"."""
COMPOUND = 4.5
"""For several words, unless they are a mere special case of one of them."""
CAPITALISED = 3.5
WORDY = -2.0
"""For each word after the second."""
PADDED = -4.0
"""For a filler word that the others mostly do without: "cricket news", but not "New York"."""
FRAGMENT = -8.0
COMMONPLACE = -8.0
"""For a phrase that is no commoner in the group than in the whole list."""
UNFIT = -40.0
"""For no noun phrase, or only filler: a last resort."""

FAMILY_LETTERS = 5
GENERAL_SHARE = 0.2
"""In less than this share of the group, or of its commonest word's documents, a phrase is a special case."""
KEPT_SHARE = 0.5
FIXED_SHARE = 0.7
FRAGMENT_BELOW = 0.3


class Candidates(NamedTuple):
    """One entry for each phrase that occurs in a group and may be a label."""

    group: Ints
    phrase: Ints
    merit: Floats
    inside: Floats
    """How many of the group's documents have the phrase."""
    fit: Floats
    """The F1 of the phrase's documents against the group."""


class Forms:
    """What can be said of each phrase as a name before any group is known."""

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
        self.merit: Floats = (
            CAPITALISED * (capitals.take(self.terms) * self.is_own).sum(axis=0) / np.maximum(self.word_count, 1)
            + WORDY * np.maximum(self.word_count - 2, 0)
            + PADDED * (is_filler.any(axis=0) & (phrases.frequency < FIXED_SHARE * rarest))
            + FRAGMENT * (phrases.completeness < FRAGMENT_BELOW)
            + UNFIT * ~self.is_fit
        )


def rate(corpus: Corpus, forms: Forms, groups: Sequence[Ints], all_rows: Ints, only_sound: bool) -> Candidates:
    """With `only_sound`, the candidates are just the noun phrases that two or more of a group's documents share."""
    counts = sum_rows(corpus.phrases.presence, [*groups, all_rows])
    is_candidate = (counts[:-1] > 1) & forms.is_fit if only_sound else (counts[:-1] > 0) & forms.is_allowed
    cells = is_candidate.ravel().nonzero()[0]
    group = cells // counts.shape[1]
    phrase = cells - group * counts.shape[1]
    inside, overall, size = counts.take(cells), counts[-1][phrase], np.array(list(map(len, groups)))[group]

    # The cell of each word of a phrase, in the row of its group.
    row_starts, terms = cells - phrase, forms.terms.take(phrase, axis=1)
    family, is_word = _families(corpus), phrase < len(corpus.stems)
    by_family = np.bincount(row_starts[is_word] + family[phrase[is_word]], inside[is_word], counts.size)
    relatives = by_family.take(row_starts + family.take(terms)) * forms.is_own.take(phrase, axis=1)
    # The words may or may not stand in the same documents, so their joint reach lies between these two.
    family_inside = np.minimum(relatives.max(axis=0), size) ** 0.33 * np.minimum(relatives.sum(axis=0), size) ** 0.67
    # The better one of its words covers the group, the more of that word's documents the phrase must keep.
    best_word = counts.take(row_starts + terms).max(axis=0)
    is_general = inside > best_word * np.maximum(KEPT_SHARE * best_word / size, GENERAL_SHARE)
    merit = (
        forms.merit[phrase]
        + COMMONPLACE * (inside * len(all_rows) <= overall * size)
        + RECALL * np.log((inside + 0.3) / size)
        + PRECISION * np.log((inside + 0.3) / (overall + 1))
        + FAMILY_RECALL * np.log(family_inside / size + 0.01)
        + COMPOUND * (is_general & (forms.word_count[phrase] > 1)) * np.minimum(inside / size / GENERAL_SHARE, 1)
    )
    return Candidates(group, phrase, merit, inside, 2 * inside / (size + overall))


def _families(corpus: Corpus) -> Ints:
    """One number for the terms that begin alike, which a stemmer keeps apart."""
    letters = np.array(corpus.stems, dtype=f"U{FAMILY_LETTERS}").view(np.uint32).reshape(-1, FAMILY_LETTERS)
    keys = letters @ 6007 ** np.arange(FAMILY_LETTERS)
    families: Ints = np.unique(keys, return_inverse=True)[1]
    return families
