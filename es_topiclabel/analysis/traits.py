"""What is known of a word. Traits are bits, so that those of a whole text fit one array."""

from typing import Final

from es_topiclabel.base.arrays import Ints, Mask

CONTENT: Final = 1 << 0
"""Carries meaning: counts in the term matrices."""
PUNCTUATION: Final = 1 << 1
OPENS: Final = 1 << 2
"""May be the first word of a phrase."""
CLOSES: Final = 1 << 3
"""May be the last word of a phrase."""
NOMINAL: Final = 1 << 4
"""May stand in a noun phrase."""
NOUN: Final = 1 << 5
"""May end a noun phrase."""
FILLER: Final = 1 << 6
"""Says nothing of a topic, as "information" or "Tuesday"."""
CAPITAL: Final = 1 << 7
"""Has a capital letter."""
DEPENDENT: Final = 1 << 8
"""Needs a word before it to make a name, as the "404" of "error 404" or the Turkish "satışı"."""
BASE_VERB: Final = 1 << 9
"""May be the base form of a verb."""
PARTICIPLE: Final = 1 << 10
NEGATION: Final = 1 << 11
TROUBLE: Final = 1 << 12
"""Reports a fault, as "failed" or "timeout"."""
BEFORE_VERB: Final = 1 << 13
"""A subject pronoun, a modal verb or "to"."""
DETERMINER: Final = 1 << 14
PREPOSITION: Final = 1 << 15
NUMBER: Final = 1 << 16
CITES: Final = 1 << 17
"""The name after it is a source, as in "told the Gazette"."""
COMMA: Final = 1 << 18
"""Is a comma, or stands before one."""
COLON: Final = 1 << 19
"""Is a colon, or stands before one."""
DASH: Final = 1 << 20
"""Is a dash or a bar between spaces, or stands before one."""
PARTICLE: Final = 1 << 21
"""May complete a verb, as in "timed out"."""
IGNORED: Final = 1 << 22
"""Is one of the request's stop words or bans."""
MEASURE: Final = 1 << 23
"""Is an amount with its unit, as "16GB"."""
VAGUE: Final = 1 << 24
"""Alone it makes a poor name in most lists, as "approach" or "level"."""
LATE_NEGATION: Final = 1 << 25
"""May deny the word before it, as in the Danish "virker ikke"."""
AUXILIARY: Final = 1 << 26
"""May stand between a negation and the word that it denies, as in the Spanish "no se enciende"."""

MARKS: Final = COMMA | COLON | DASH
PLAIN_NOUN: Final = CONTENT | OPENS | CLOSES | NOMINAL | NOUN


def has(traits: Ints, wanted: int, without: int = 0) -> Mask:
    """Which words have all the wanted traits, and none of those in `without`."""
    found: Mask = traits & (wanted | without) == wanted
    return found


def has_any(traits: Ints, wanted: int) -> Mask:
    found: Mask = traits & wanted != 0
    return found
