"""How well each phrase would name each group."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from es_topiclabel.plugin import Floats, Ints, Mask, sum_rows, unit_rows
from es_topiclabel_semantic.space import Space


class Weights(NamedTuple):
    """A phrase's merit is the weighted sum of these signs. docs/auto.md tells how the weights were set."""

    recall: float = 2.5
    """Log of the share of the group that has the phrase."""
    precision: float = 2.0
    """Log of the share of its documents that are in the group."""
    family_recall: float = 5.0
    """Log of the share of the group that has a relative of its commonest word."""
    meaning: float = 7.0
    """Cosine with the group's centre."""
    contrast: float = 8.0
    """Cosine with what sets the group apart from the list."""
    compound: float = 5.0
    """It has several words, and is no mere special case of its commonest word."""
    capitalised: float = 3.0
    wordy: float = -1.0
    """For each word after the second."""
    padded: float = -4.0
    """It adds a filler word to a word that mostly does without."""
    fragment: float = -8.0
    unfit: float = -40.0
    """No noun phrase, or only filler: a last resort."""


WEIGHTS = Weights()
GENERAL_SHARE = 0.33
"""A phrase in less than this share of its commonest word's documents is a special case: "cricket club" of "cricket"."""
FRAGMENT_BELOW = 0.3


class Candidates(NamedTuple):
    """One entry for each phrase that occurs in a group and may be a label, in the order of the groups."""

    group: Ints
    phrase: Ints
    merit: Floats
    inside: Floats
    """How many of the group's documents have the phrase."""
    fit: Floats
    """The F1 of the phrase's documents against the group."""
    is_fit: Mask
    own_terms: Ints
    """Its terms apart from stop words and the query, repeated to fill a row."""


def rate(space: Space, groups: Sequence[Ints]) -> Candidates:
    corpus, phrases, weights = space.corpus, space.corpus.phrases, WEIGHTS
    sets = [*groups, space.distinct]
    counts = sum_rows(phrases.presence, sets)
    group, phrase = ((counts[:-1] > 0) & corpus.may_label).nonzero()
    inside, overall = counts[group, phrase], counts[-1, phrase]
    size = np.array([len(rows) for rows in groups])[group]

    forms = space.forms
    terms = forms.own_terms[:, phrase]
    family_inside = sum_rows(space.has_family, groups)[group, space.terms.families[terms]].max(axis=0)
    is_compound = (forms.word_count[phrase] > 1) & (inside >= GENERAL_SHARE * counts[group, terms].max(axis=0))
    form_merit = (
        weights.capitalised * forms.capitalised
        + weights.wordy * np.maximum(forms.word_count - 2, 0)
        + weights.padded * forms.is_padded
        + weights.fragment * (phrases.completeness < FRAGMENT_BELOW)
        + weights.unfit * ~forms.is_fit
    )
    merit = (
        form_merit[phrase]
        + weights.recall * np.log((inside + 0.3) / size)
        + weights.precision * np.log((inside + 0.3) / (overall + 1))
        + weights.family_recall * np.log(family_inside / size + 0.01)
        + weights.compound * is_compound
    )
    if space.knows_words:
        closeness = space.term_vectors @ directions(space.static_vectors, sets).T
        merit += (closeness[terms, group] * forms.is_own[:, phrase]).sum(axis=0) / space.phrase_lengths[phrase]
    return Candidates(group, phrase, merit, inside, 2 * inside / (size + overall), forms.is_fit[phrase], terms.T)


def directions(vectors: Floats, sets: Sequence[Ints]) -> Floats:
    """For each set but the last, which is the whole list, the vector that a good name points along."""
    centres = np.array([vectors[rows].sum(axis=0) / max(len(rows), 1) for rows in sets], dtype=np.float32)
    return WEIGHTS.meaning * unit_rows(centres[:-1]) + WEIGHTS.contrast * unit_rows(centres[:-1] - centres[-1])
