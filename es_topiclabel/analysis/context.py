"""Parts of speech by context: the words around a word correct what the word lists say of it."""

from dataclasses import replace

import numpy as np

from es_topiclabel.analysis.tokens import Tokens
from es_topiclabel.analysis.traits import (
    BASE_VERB,
    BEFORE_VERB,
    CAPITAL,
    CONTENT,
    DEPENDENT,
    DETERMINER,
    NEGATION,
    NOMINAL,
    NOUN,
    OPENS,
    PARTICIPLE,
    PREPOSITION,
)

NOUN_SHARE = 0.2
"""A listed verb or adjective is a noun in this list if this share of its occurrences stand where only a noun can."""


def read_in_context(tokens: Tokens) -> Tokens:
    traits, before, after = tokens.traits.copy(), tokens.traits_before, tokens.traits_after

    # "In Excel" and "the upload" end a noun phrase, so these words are nouns here.
    doubtful = (
        (traits & (CONTENT | OPENS | PARTICIPLE) == CONTENT | OPENS) & (traits & (NOUN | DEPENDENT) != NOUN)
    ).nonzero()[0]
    terms = tokens.term.take(doubtful)
    is_head = (before.take(doubtful) & (DETERMINER | PREPOSITION) > 0) & (
        after.take(doubtful) & (CONTENT | DETERMINER | NOMINAL) == 0
    )
    is_head |= (
        (traits.take(doubtful) & CAPITAL > 0)
        & (before.take(doubtful) & (PREPOSITION | CAPITAL) == PREPOSITION)
        & (after.take(doubtful) & CONTENT == 0)
    )
    heads = np.bincount(terms, is_head).take(terms)
    nouns = doubtful[(heads > 1) & (heads >= NOUN_SHARE * np.bincount(terms).take(terms))]
    traits[nouns] = traits[nouns] & ~DEPENDENT | NOMINAL | NOUN

    # "To book" and "book a table" are verbs. "To Excel" is none, and neither is "the book a friend wrote".
    places = (traits & BASE_VERB > 0).nonzero()[0]
    own, before, after = traits.take(places), before.take(places), after.take(places)
    follows_cue = (before & BEFORE_VERB > 0) & (own & CAPITAL == 0)
    has_object = (after & DETERMINER > 0) & (before & (DETERMINER | PREPOSITION | CONTENT | NEGATION) == 0)
    traits[places[follows_cue | has_object]] &= ~(NOMINAL | NOUN)
    return replace(tokens, traits=traits)
