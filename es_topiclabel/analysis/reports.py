"""Phrases that report, ask or deny. An occurrence of a phrase is given by its first and its last token."""

import numpy as np

from es_topiclabel.analysis.tokens import Tokens
from es_topiclabel.analysis.traits import (
    BASE_VERB,
    CONTENT,
    DETERMINER,
    FILLER,
    NEGATION,
    NOMINAL,
    NOUN,
    PARTICIPLE,
    TROUBLE,
)
from es_topiclabel.arrays import Ints, Mask

LONGEST_REPORT = 4


def are_reports(tokens: Tokens, starts: Ints, lasts: Ints) -> Mask:
    """Which occurrences of two words and more are an outcome, a request or a denial."""
    traits, after = tokens.traits, tokens.traits_after.take(lasts)
    first, last, before_last = traits.take(starts), traits.take(lasts), traits.take(lasts - 1)
    # A phrase of up to four words has no other inner words than its second and the one before its last.
    second = traits.take(starts + 1)
    inner = np.where(lasts - starts > 1, [second, before_last], CONTENT | NOMINAL)
    has_no_object = after & (CONTENT | DETERMINER) == 0

    is_outcome = (last & (PARTICIPLE | TROUBLE) > 0) & (last & FILLER == 0) & has_no_object
    is_outcome &= (first & NOMINAL > 0) & (before_last & (CONTENT | NOUN) == CONTENT | NOUN) & (inner[0] & CONTENT > 0)

    is_request = (first & (CONTENT | BASE_VERB | NOUN | FILLER) == CONTENT | BASE_VERB) & (
        last & (CONTENT | NOUN | FILLER) == CONTENT | NOUN
    )
    is_request &= (inner & (CONTENT | DETERMINER) > 0).all(axis=0)

    is_denial = ((first | second | before_last) & NEGATION > 0) & (inner & (CONTENT | NEGATION | DETERMINER) > 0).all(
        axis=0
    )
    is_denial &= (last & CONTENT > 0) & (has_no_object | (last & NOUN > 0))

    is_report: Mask = (is_outcome | is_request | is_denial) & (lasts - starts < LONGEST_REPORT)
    return is_report


def are_denied(tokens: Tokens, starts: Ints, lasts: Ints) -> Mask:
    """Which occurrences follow a negation, or end in a quality one word after it: "not machine washable"."""
    follows_negation = tokens.traits_before & NEGATION > 0
    follows_closely = np.zeros_like(follows_negation)
    follows_closely[1:] = follows_negation[:-1] & (tokens.segment[1:] == tokens.segment[:-1])
    is_denied: Mask = follows_negation.take(starts) | (
        follows_closely.take(starts) & (tokens.traits.take(lasts) & NOUN == 0)
    )
    return is_denied
