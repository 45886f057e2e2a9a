"""How well each phrase would name each group, going by the words alone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from es_topiclabel.plugin import Corpus, Floats, Ints, sum_rows
from es_topiclabel_semantic.forms import Forms

# A phrase's merit is a weighted sum of signs. docs/auto.md tells how the weights were set.
RECALL = 2.5
"""Of the log of the share of the group that has the phrase."""
PRECISION = 2.5
"""Of the log of the share of its documents that are in the group."""
FAMILY_RECALL = 7.5
"""Of the log of the share of the group that has a relative of its words: "astronomer" for "astronomy"."""
COMPOUND = 4.5
"""For several words, unless they are a mere special case of one of them."""
COMMONPLACE = -8.0
"""For a phrase that is no commoner in the group than in the whole list."""

FAMILY_LETTERS = 5
GENERAL_SHARE = 0.2
"""In less than this share of the group, or of its commonest word's documents, a phrase is a special case."""
KEPT_SHARE = 0.5
"""Of a word that covers its whole group, a phrase must keep more than this share of the documents."""


class Candidates(NamedTuple):
    """One entry for each phrase that occurs in a group and may be a label."""

    group: Ints
    phrase: Ints
    merit: Floats
    inside: Floats
    """How many of the group's documents have the phrase."""
    fit: Floats
    """The F1 of the phrase's documents against the group."""


def rate(corpus: Corpus, forms: Forms, groups: Sequence[Ints], all_rows: Ints, only_sound: bool) -> Candidates:
    """With `only_sound`, the candidates are just the noun phrases that two or more of a group's documents share."""
    counts = sum_rows(corpus.phrases.presence, [*groups, all_rows])
    is_candidate = (counts[:-1] > 1) & forms.is_fit if only_sound else (counts[:-1] > 0) & forms.is_allowed
    cells = is_candidate.ravel().nonzero()[0]
    group = cells // counts.shape[1]
    phrase = cells - group * counts.shape[1]
    inside, overall, size = counts.take(cells), counts[-1][phrase], np.array(list(map(len, groups)))[group]

    family_inside = _family_reach(corpus, forms, group, phrase, inside, size)
    # The better one of its words covers the group, the more of that word's documents the phrase must keep.
    best_word = counts.take(cells - phrase + forms.terms.take(phrase, axis=1)).max(axis=0)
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


def _family_reach(corpus: Corpus, forms: Forms, group: Ints, phrase: Ints, inside: Floats, size: Ints) -> Floats:
    """For each candidate, about how many of its group's documents have a relative of its words."""
    family, row_starts = _families(corpus), group * len(corpus.stems)
    is_word = phrase < len(family)
    cell_count = row_starts.max(initial=0) + len(family)
    by_family = np.bincount(row_starts[is_word] + family[phrase[is_word]], inside[is_word], cell_count)
    relatives = by_family.take(row_starts + family.take(forms.terms.take(phrase, axis=1)))
    relatives = relatives * forms.is_own.take(phrase, axis=1)
    # The words may or may not stand in the same documents, so their joint reach lies between these two.
    least, most = np.minimum(relatives.max(axis=0), size), np.minimum(relatives.sum(axis=0), size)
    reach: Floats = least**0.33 * most**0.67
    return reach


def _families(corpus: Corpus) -> Ints:
    """One number for the terms that begin alike, which a stemmer keeps apart."""
    letters = np.array(corpus.stems, dtype=f"U{FAMILY_LETTERS}").view(np.uint32).reshape(-1, FAMILY_LETTERS)
    keys = letters @ 6007 ** np.arange(FAMILY_LETTERS)
    families: Ints = np.unique(keys, return_inverse=True)[1]
    return families
