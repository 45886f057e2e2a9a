"""Phrases that report, ask or deny. An occurrence of a phrase is given by its first and its last token."""

import numpy as np

from es_topiclabel.analysis.tokens import Tokens
from es_topiclabel.analysis.traits import (
    BASE_VERB,
    CONTENT,
    DEPENDENT,
    DETERMINER,
    FILLER,
    NEGATION,
    NOMINAL,
    NOUN,
    PARTICIPLE,
    TROUBLE,
    has,
    has_any,
)
from es_topiclabel.arrays import Ints, Mask

LONGEST_REPORT = 4


def are_reports(tokens: Tokens, starts: Ints, lasts: Ints) -> Mask:
    """Which occurrences of two words and more are an outcome, a request or a denial."""
    traits, after = tokens.traits, tokens.traits_after.take(lasts)
    first, last, before_last = traits.take(starts), traits.take(lasts), traits.take(lasts - 1)
    # A phrase of up to four words has no other inner words than its second and the one before its last.
    second = traits.take(starts + 1)
    inner = np.where(lasts - starts > 1, [second, before_last], CONTENT)
    has_no_object = ~has_any(after, CONTENT | DETERMINER)

    has_subject = has(first, NOMINAL) & has(before_last, CONTENT | NOUN) & has(second, CONTENT)
    is_outcome = has_subject & has_any(last, PARTICIPLE | TROUBLE) & ~has(last, FILLER) & has_no_object

    has_verb = has(first, CONTENT | BASE_VERB, without=FILLER) & ~has(first, NOMINAL, without=DEPENDENT)
    ends_in_object = has(last, CONTENT | NOUN, without=FILLER) & has_any(inner, CONTENT | DETERMINER).all(axis=0)
    is_request = has_verb & ends_in_object

    is_negated = has(first | second | before_last, NEGATION) & has_any(inner, CONTENT | NEGATION).all(axis=0)
    is_denial = is_negated & has(last, CONTENT) & has_no_object

    is_report: Mask = (is_outcome | is_request | is_denial) & (lasts - starts < LONGEST_REPORT)
    return is_report


def are_denied(tokens: Tokens, starts: Ints, lasts: Ints) -> Mask:
    """Which occurrences follow a negation, or end in a quality one word after it: "not machine washable"."""
    follows_negation = has(tokens.traits_before, NEGATION)
    follows_closely = np.roll(follows_negation, 1) & has(tokens.traits_before, CONTENT)
    ends_in_quality = ~has(tokens.traits.take(lasts), NOUN)
    return follows_negation.take(starts) | (follows_closely.take(starts) & ends_in_quality)
