"""What a single word is: its stem and its traits."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import compress
from operator import not_
from typing import cast

from es_topiclabel.analysis.languages import Language, language
from es_topiclabel.analysis.segmenters import chinese_tag
from es_topiclabel.analysis.splitting import GAP, SEPARATOR
from es_topiclabel.analysis.traits import (
    BASE_VERB,
    CAPITAL,
    CLOSES,
    COLON,
    COMMA,
    DASH,
    DEPENDENT,
    FILLER,
    MEASURE,
    NOMINAL,
    NOUN,
    NUMBER,
    OPENS,
    PLAIN_NOUN,
    PUNCTUATION,
)

LONGEST_WORD = 60
REMEMBERED_WORDS = 100_000
_SITE_ENDINGS = (".com", ".org", ".edu", ".gov", ".info", ".de", ".uk", ".tr", ".fm")
_MARKS = {",": PUNCTUATION | COMMA, ":": PUNCTUATION | COLON, SEPARATOR: PUNCTUATION | DASH}
_MEASURE = re.compile(r"\d[\d.,]*([kmgt]b|[kmg]?hz|[mc]?[lm]|k?[wv]|mah|k?g|lbs?|oz|in|inch|ft)")
_COUNT = re.compile(r"\d+-?(x|pcs?|pieces?|packs?|pk|pairs?|sets?)")
_JOINERS = re.compile(r"[-_()](?<=\w.)")
"""Left out of a stem, so that "e-mail" is "email" and "401(k)" is "401k"."""

Entry = tuple[str, int]
"""A stem and traits. Stems of words without content start with a space, so they never meet a content word's."""


class Lexicon:
    """The words of one language that have been met so far. Threads may share it."""

    def __init__(self, known: Language) -> None:
        self._language = known
        self._entries: dict[str, Entry] = {}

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
        known = self._language
        stop_words, classes = known.stop_words, known.word_classes
        has_plain_forms = not known.capitalises_nouns and known.code != "zh"
        joined = known.lower(" ".join(words))
        stems = known.stem_all(_JOINERS.sub("", joined).split(" "))
        for word, lower, stem in zip(words, joined.split(" "), stems, strict=True):
            if has_plain_forms and word.isalpha() and len(stem) > 1 and lower not in stop_words:
                traits = PLAIN_NOUN if word.islower() else PLAIN_NOUN | CAPITAL
                is_classed = lower in classes.by_word or lower.endswith(classes.endings)
                yield stem, classes.apply(lower, traits) if is_classed else traits
            else:
                yield _describe(word, lower, stem or lower, known)


@lru_cache(maxsize=8)
def lexicon(code: str) -> Lexicon:
    return Lexicon(language(code))


def _describe(word: str, lower: str, stem: str, known: Language) -> Entry:
    if lower in known.stop_words and word not in known.acronyms:
        traits = NOMINAL if known.connectors is None or lower in known.connectors else 0
        if word.istitle() and word != "I":
            traits |= CAPITAL
        return " " + lower, known.word_classes.apply(lower, traits)
    if not word.isalpha() and not any(map(str.isalpha, word)):
        if word[0].isdigit():
            return " " + lower, NUMBER | CLOSES | NOMINAL | NOUN
        return " ", _MARKS.get(word, PUNCTUATION)
    if len(word) == 1 and word.islower():
        return " " + lower, 0
    traits = _traits_by_tag(lower) if known.code == "zh" and not word.isascii() else _traits_by_form(word, known)
    if lower.endswith(_SITE_ENDINGS):
        traits |= FILLER
    if _MEASURE.fullmatch(lower):
        traits |= MEASURE | FILLER
    if _COUNT.fullmatch(lower):
        traits = traits & ~OPENS | FILLER
    if lower.endswith("'s"):
        traits &= ~NOUN
    return stem, known.word_classes.apply(lower, traits)


def _traits_by_form(word: str, known: Language) -> int:
    if not word.islower():
        return PLAIN_NOUN | CAPITAL
    if not known.capitalises_nouns:
        return PLAIN_NOUN
    # In German, an adjective before its noun has an ending, and "-en" or "-em" is no form for a heading.
    if word.endswith(("en", "em")):
        return PLAIN_NOUN & ~NOUN | DEPENDENT
    return PLAIN_NOUN & ~(NOUN if word.endswith(("e", "er", "es")) else NOUN | NOMINAL)


def _traits_by_tag(word: str) -> int:
    """Chinese, by jieba's tags. A verb of two characters serves as a noun too, as 安装 does."""
    tag = chinese_tag(word)
    if tag.startswith(("n", "j", "l", "s", "x")) or (tag.startswith("v") and len(word) > 1):
        return PLAIN_NOUN
    if tag.startswith(("a", "b")):
        return PLAIN_NOUN & ~NOUN
    return PLAIN_NOUN & ~(NOMINAL | NOUN) | (BASE_VERB if tag.startswith("v") else FILLER)
