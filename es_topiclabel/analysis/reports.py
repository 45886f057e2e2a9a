"""Phrases that report, ask or deny. An occurrence of a phrase is given by its first and its last token."""

from functools import lru_cache

import numpy as np

from es_topiclabel.analysis.tokens import Tokens
from es_topiclabel.analysis.traits import (
    AUXILIARY,
    BASE_VERB,
    CONTENT,
    DEPENDENT,
    DETERMINER,
    FILLER,
    LATE_NEGATION,
    NEGATION,
    NOMINAL,
    NOUN,
    NUMBER,
    PARTICIPLE,
    PARTICLE,
    PREPOSITION,
    TROUBLE,
    has,
    has_any,
)
from es_topiclabel.base.arrays import Ints, Mask

LONGEST_REPORT = 4


def are_reports(tokens: Tokens, starts: Ints, lasts: Ints) -> Mask:
    """Which occurrences of two words and more are reports. Each distinct sequence of traits is judged once."""
    is_whole = ~has(tokens.traits_after, CONTENT | NOMINAL) & ~has(tokens.traits_after, DETERMINER)
    first, last = tokens.traits.take(starts), tokens.traits.take(lasts)
    inner = tokens.traits.take(starts + 1) | tokens.traits.take(lasts - 1)
    has_cue = _may_be_verb(first) | has_any(last, PARTICIPLE | TROUBLE) | has(first | inner, NEGATION)
    has_cue |= has(last, LATE_NEGATION)
    has_cue &= ~(has(last, LATE_NEGATION) & has(tokens.traits.take(lasts - 1), NOUN))
    is_report: Mask = has_cue & is_whole.take(lasts) & (lasts - starts < LONGEST_REPORT)
    is_report[is_report] = [
        is_report_by_rule(tuple(tokens.traits[start : end + 1].tolist()))
        for start, end in zip(starts[is_report].tolist(), lasts[is_report].tolist(), strict=True)
    ]
    return is_report


def _may_be_verb(traits: Ints) -> Mask:
    return has(traits, BASE_VERB) & ~has(traits, NOMINAL, without=DEPENDENT)


@lru_cache(maxsize=4096)
def is_report_by_rule(traits: tuple[int, ...]) -> bool:
    """Whether words with these traits are a denial, an outcome or a request."""
    if traits and traits[-1] & PARTICLE:
        traits = traits[:-1]
    if not 2 <= len(traits) <= LONGEST_REPORT or not traits[-1] & (CONTENT | LATE_NEGATION):
        return False
    first, *inner, last = traits
    if last & LATE_NEGATION or any(word & NEGATION for word in traits):
        return all(word & (CONTENT | NEGATION | LATE_NEGATION | AUXILIARY) for word in traits)
    if last & FILLER:
        return False
    if last & (PARTICIPLE | TROUBLE) and all(word & CONTENT and word & NOMINAL for word in (first, *inner)):
        return bool(traits[-2] & NOUN)
    is_verb = first & BASE_VERB and (first & DEPENDENT or not first & NOMINAL or traits[1] & DETERMINER)
    return bool(is_verb and not first & FILLER and last & NOUN) and all(word & (CONTENT | DETERMINER) for word in inner)


def lack_particle(tokens: Tokens, lasts: Ints) -> Mask:
    """Which occurrences end in a verb whose particle follows: "cannot log in", but not "declined in Spain"."""
    following = tokens.traits_after.take(lasts)
    has_object = has_any(tokens.traits_after.take(lasts + 1, mode="clip"), CONTENT | DETERMINER | NUMBER)
    ends_in_verb = has_any(tokens.traits.take(lasts), BASE_VERB | PARTICIPLE | TROUBLE)
    return ends_in_verb & has(following, PARTICLE) & ~(has(following, PREPOSITION) & has_object)


def are_denied(tokens: Tokens, starts: Ints, lasts: Ints) -> Mask:
    """Which occurrences follow a negation, or end in a quality one word after it or right before a late one.

    As in "not machine washable" and "virker ikke".
    """
    follows_negation = has(tokens.traits_before, NEGATION)
    follows_negation |= np.roll(follows_negation, 1) & has(tokens.traits_before, AUXILIARY)
    follows_closely = np.roll(follows_negation, 1) & has(tokens.traits_before, CONTENT)
    ends_in_quality = ~has(tokens.traits.take(lasts), NOUN)
    is_near = follows_closely.take(starts) | has(tokens.traits_after.take(lasts), LATE_NEGATION)
    return follows_negation.take(starts) | (is_near & ends_in_quality)
