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
    LATE_NEGATION,
    MEASURE,
    NOMINAL,
    NOUN,
    OPENS,
    PARTICIPLE,
    PREPOSITION,
    PUNCTUATION,
    has,
    has_any,
)
from es_topiclabel.base.arrays import Ints

NOUN_SHARE = 0.2
"""A listed verb or adjective is a noun in this list if this share of its occurrences stand where only a noun can."""


def read_in_context(tokens: Tokens) -> Tokens:
    nouns, verbs = _used_as_nouns(tokens), _used_as_verbs(tokens)
    traits = tokens.traits.copy()
    traits[nouns] = traits[nouns] & ~DEPENDENT | NOMINAL | NOUN
    # Between a determiner and a noun, a gerund is a modifier: "my routing number".
    places = has(traits, DEPENDENT | OPENS, without=BASE_VERB).nonzero()[0]
    _, before, after = tokens.around(places)
    traits[places[has(before, DETERMINER) & has(after, CONTENT | NOUN)]] &= ~(DEPENDENT | NOUN)
    # After an amount, a word before a noun says what is measured, and opens no name: "16GB Memory Laptop".
    traits[has(tokens.traits_before, MEASURE) & has(tokens.traits_after, CONTENT | NOMINAL)] &= ~OPENS
    traits[verbs] &= ~(NOMINAL | NOUN)
    # A negation with nothing after it to deny follows its verb: "werkt niet", but not "pakket niet ontvangen".
    if len(places := has(tokens.traits_after, LATE_NEGATION).nonzero()[0]):
        is_noun = tokens.is_marked[places] | has(tokens.traits_before[places], DETERMINER)
        traits[places[~is_noun & ~has(tokens.traits_after[places + 1], CONTENT | NOUN)]] &= ~(NOMINAL | NOUN)
    return replace(tokens, traits=traits)


def _used_as_nouns(tokens: Tokens) -> Ints:
    """The listed verbs and adjectives that often end a noun phrase here: "after the deploy", "in Hibernate"."""
    is_plain_noun = has(tokens.traits, NOUN, without=DEPENDENT)
    places = (has(tokens.traits, CONTENT | OPENS, without=PARTICIPLE) & ~is_plain_noun).nonzero()[0]
    own, before, after = tokens.around(places)
    is_head = has_any(before, DETERMINER | PREPOSITION) & ~has_any(after, CONTENT | DETERMINER | NOMINAL)
    # After a preposition, a gerund with a particle is a verb: "from spinning out".
    is_gerund = has(own, DEPENDENT, without=BASE_VERB)
    is_head &= ~(is_gerund & has(before, PREPOSITION) & ~has_any(after, PUNCTUATION | PREPOSITION))
    modifies_next = has(after, CONTENT) & has_any(after, NOUN | CAPITAL)
    is_name = tokens.is_marked.take(places) & (has(own, BASE_VERB) | ~(modifies_next | has(own, DEPENDENT)))
    terms = tokens.term.take(places)
    as_noun = np.bincount(terms, is_head | is_name).take(terms)
    return places[(as_noun > 1) & (as_noun >= NOUN_SHARE * np.bincount(terms).take(terms))]


def _used_as_verbs(tokens: Tokens) -> Ints:
    """As in "to book" and "book a table", but not in "to Excel" or "the book a friend wrote"."""
    places = has(tokens.traits, BASE_VERB).nonzero()[0]
    own, before, after = tokens.around(places)
    follows_cue = has(before, BEFORE_VERB) & ~has(own, CAPITAL)
    has_object = has(after, DETERMINER) & ~has_any(before, DETERMINER | PREPOSITION | CONTENT)
    return places[follows_cue | has_object]
