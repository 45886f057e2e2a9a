"""What a single word is: its stem and its traits."""

from functools import lru_cache
from typing import Final

from es_topiclabel.analysis.languages import Language, language

# Traits are bits, so that those of a whole text fit one array.
CONTENT: Final = 1
"""Carries meaning: counts in the term matrices."""
PUNCTUATION: Final = 2
OPENS: Final = 4
"""May be the first word of a phrase."""
CLOSES: Final = 8
"""May be the last word of a phrase."""
NOMINAL: Final = 16
"""May stand in a noun phrase."""
NOUN: Final = 32
"""May end a noun phrase."""
FILLER: Final = 64
"""Says nothing of a topic, as "information" or "official"."""

_SITE_ENDINGS = (".com", ".org", ".edu", ".gov", ".info", ".de", ".uk", ".tr", ".fm")

Entry = tuple[str, int]
"""A stem and traits. Stems of words without content start with a space, so they never meet a content word's."""


@lru_cache(maxsize=100_000)
def look_up(word: str, code: str) -> Entry:
    known = language(code)
    lower = known.lower(word)
    if lower.replace("ʼ", "'") in known.stop_words and word not in known.acronyms:
        return " " + lower, NOMINAL if known.connectors is None or lower in known.connectors else 0
    if not word.isalpha() and not any(map(str.isalpha, word)):
        return (" " + lower, CLOSES | NOMINAL | NOUN) if word[0].isdigit() else (" ", PUNCTUATION)
    if len(word) == 1 and word.islower():
        return " " + lower, 0
    return known.stem(lower.replace("-", "")) or lower, CONTENT | OPENS | CLOSES | _grammar(word, lower, known)


def _grammar(word: str, lower: str, known: Language) -> int:
    filler = FILLER if lower in known.fillers or lower.endswith(_SITE_ENDINGS) else 0
    if lower in known.verbs:
        return filler
    is_modifier = lower in known.modifiers or (known.capitalises_nouns and word.islower())
    return filler | NOMINAL | (0 if is_modifier else NOUN)
