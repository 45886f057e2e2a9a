"""What a single word is: its stem and its traits."""

from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import compress
from operator import not_
from typing import Final, cast

from es_topiclabel.analysis.languages import Language, language
from es_topiclabel.analysis.splitting import GAP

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
CAPITAL: Final = 128
PLAIN_NOUN: Final = CONTENT | OPENS | CLOSES | NOMINAL | NOUN

LONGEST_WORD = 60
REMEMBERED_WORDS = 100_000
_SITE_ENDINGS = (".com", ".org", ".edu", ".gov", ".info", ".de", ".uk", ".tr", ".fm")

Entry = tuple[str, int]
"""A stem and traits. Stems of words without content start with a space, so they never meet a content word's."""


class Lexicon:
    """The words of one language that have been met so far. Threads may share it."""

    def __init__(self, known: Language) -> None:
        self._language = known
        self._entries: dict[str, Entry] = {}
        classes = known.verbs, known.modifiers, known.fillers
        self._listed = known.stop_words.union(*(word_class.words for word_class in classes))
        self._last_letters = {ending[-3:] for word_class in classes for ending in word_class.endings}

    def look_up(self, words: Collection[str]) -> list[Entry]:
        entries = self._entries
        found = list(map(entries.get, words))
        if all(found):
            return cast(list[Entry], found)
        new = list(compress(words, map(not_, found)))
        if max(map(len, new)) > LONGEST_WORD:
            return self.look_up([word if len(word) <= LONGEST_WORD else GAP for word in words])
        described = list(self._describe_all(new))
        entries.update(zip(new, described, strict=True))
        if len(entries) > REMEMBERED_WORDS:
            self._entries = {}
        take = iter(described).__next__
        return [entry or take() for entry in found]

    def _describe_all(self, words: list[str]) -> Iterator[Entry]:
        """Most new words are plain nouns, which need none of the rules."""
        listed, last_letters = self._listed, self._last_letters
        lower_case_traits = PLAIN_NOUN & ~NOUN if self._language.capitalises_nouns else PLAIN_NOUN
        joined = self._language.lower(" ".join(words))
        stems = self._language.stem_all(joined.replace("-", "").split(" "))
        for word, lower, stem in zip(words, joined.split(" "), stems, strict=True):
            is_plain = word.isalpha() and len(stem) > 1 and lower not in listed
            if is_plain and lower[-3:] not in last_letters and lower[-2:] not in last_letters:
                yield stem, lower_case_traits if word.islower() else PLAIN_NOUN | CAPITAL
            else:
                yield _describe(word, lower, stem or lower, self._language)


@lru_cache(maxsize=8)
def lexicon(code: str) -> Lexicon:
    return Lexicon(language(code))


def _describe(word: str, lower: str, stem: str, known: Language) -> Entry:
    if lower in known.stop_words and word not in known.acronyms:
        return " " + lower, NOMINAL if known.connectors is None or lower in known.connectors else 0
    if not word.isalpha() and not any(map(str.isalpha, word)):
        return (" " + lower, CLOSES | NOMINAL | NOUN) if word[0].isdigit() else (" ", PUNCTUATION)
    is_lower = word.islower()
    if len(word) == 1 and is_lower:
        return " " + lower, 0
    traits = PLAIN_NOUN if is_lower else PLAIN_NOUN | CAPITAL
    if lower in known.fillers.words or lower.endswith(_SITE_ENDINGS):
        traits |= FILLER
    if lower in known.verbs:
        return stem, traits & ~(NOMINAL | NOUN)
    if lower in known.modifiers or lower.endswith("'s") or (known.capitalises_nouns and is_lower):
        return stem, traits & ~NOUN
    return stem, traits
