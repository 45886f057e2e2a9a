"""What is known of each language: its name, stop words, stemmer and word classes."""

import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import Stemmer

from es_topiclabel.analysis.segmenters import japanese_base_forms, simplifier
from es_topiclabel.analysis.traits import (
    AUXILIARY,
    BASE_VERB,
    BEFORE_VERB,
    CITES,
    CLOSES,
    DEPENDENT,
    DETERMINER,
    FILLER,
    LATE_NEGATION,
    NEGATION,
    NOMINAL,
    NOUN,
    OPENS,
    PARTICIPLE,
    PARTICLE,
    PREPOSITION,
    TROUBLE,
    VAGUE,
)
from es_topiclabel.base.errors import OptionError, unknown

DEFAULT_LANGUAGE = "en"
_ALIASES = {"no": "nb", "nn": "nb", "iw": "he", "brazilian": "pt"}
_STEMMERS = {"nb": "no", "hi-latn": "en"}
_BORROWS_FROM = {"hi-latn": "en", "hi": "hi-latn", "ur": "hi-latn"}
_WORD_CLASS_FOLDER = Path(__file__).parent / "word_classes"
_STOP_WORD_FOLDER = Path(__file__).parent / "stop_words"
_WORD_CLASSES = {
    # The traits that each class gives its words, and those that it takes from them.
    "verbs": (0, NOMINAL | NOUN),
    "modifiers": (0, NOUN),
    "participles": (PARTICIPLE, NOUN),
    "dependents": (DEPENDENT, 0),
    "base_verbs": (BASE_VERB, 0),
    "fillers": (FILLER, 0),
    "vague": (VAGUE, 0),
    "trouble": (TROUBLE, 0),
    "negations": (NEGATION | OPENS, 0),
    "late_negations": (LATE_NEGATION | CLOSES, 0),
    "auxiliaries": (AUXILIARY, 0),
    "before_verbs": (BEFORE_VERB, 0),
    "determiners": (DETERMINER, 0),
    "prepositions": (PREPOSITION, 0),
    "particles": (PARTICLE, 0),
    "citing": (CITES, 0),
}
_FUNCTION_WORDS = "connectors negations late_negations auxiliaries before_verbs determiners prepositions"
_SHORTEST_WITH_ENDING = 6


class WordClasses:
    """The traits that a language's lists and endings give to a word, and take from it."""

    def __init__(self, listed: Callable[[str], frozenset[str]]) -> None:
        self._nouns, self._noun_endings = listed("nouns"), tuple(listed("nouns_endings"))
        self._by_ending = [
            (tuple(own), *effect) for key, effect in _WORD_CLASSES.items() if (own := listed(f"{key}_endings"))
        ]
        self.endings = tuple(ending for own, _, _ in self._by_ending for ending in own)
        self.by_word: dict[str, tuple[int, int]] = {}
        for key, (gives, takes) in _WORD_CLASSES.items():
            words = listed(key)
            earlier = {word: self.by_word[word] for word in self.by_word.keys() & words}
            self.by_word.update(dict.fromkeys(words, (gives, takes)))
            self.by_word.update({word: (given | gives, taken | takes) for word, (given, taken) in earlier.items()})

    def apply(self, word: str, traits: int) -> int:
        gives, takes = self.by_word.get(word, (0, 0))
        if len(word) >= _SHORTEST_WITH_ENDING and word.endswith(self.endings):
            for endings, also_gives, also_takes in self._by_ending:
                if word.endswith(endings):
                    gives, takes = gives | also_gives, takes | also_takes
        if word in self._nouns or word.endswith(self._noun_endings):
            return traits | gives & ~(PARTICIPLE | DEPENDENT)
        return traits & ~takes | gives


@dataclass(frozen=True)
class Language:
    code: str
    stem_all: Callable[[list[str]], list[str]]
    stop_words: frozenset[str]
    acronyms: frozenset[str]
    """Capitals that spell a stop word, such as "IT"."""
    connectors: frozenset[str] | None
    """The stop words that may stand inside a noun phrase; `None` allows all."""
    numbered: frozenset[str]
    """Filler words that make a name with a number, such as "type"."""
    word_classes: WordClasses
    capitalises_nouns: bool
    lower: Callable[[str], str]
    """Words in lower case, and in one of their spellings."""


@cache
def language(code: str) -> Language:
    """The resources for one of `language_codes()`."""
    own: dict[str, Any] = {}
    sources = [code, _BORROWS_FROM[code]] if code in _BORROWS_FROM else [code]
    for path in (path for source in sources for path in _WORD_CLASS_FOLDER.glob(f"{source}.*toml")):
        for key, value in tomllib.loads(path.read_text(encoding="utf-8")).items():
            own[key] = f"{own[key]} {value}" if key in own else value
    own |= dict.fromkeys(own.get("unused", "").split(), "")
    own["spacy"] = " ".join((_STOP_WORD_FOLDER / f"{source}.txt").read_text(encoding="utf-8") for source in sources)
    lower, verbs_of = _lower(code), word_table("verb_nouns").get(code, {})
    own["participles"] = " ".join([own.get("participles", ""), *verbs_of.values()])

    def listed(*keys: str) -> frozenset[str]:
        return frozenset(lower(" ".join(own.get(key, "") for key in keys)).split())

    stop_words = listed("spacy", "stop_words", *_FUNCTION_WORDS.split())
    # Splitting marks an elision ("l'") with a letter, so that it stays in the word.
    elisions = {word[:-1] + "ʼ" for word in stop_words if word.endswith("'")}
    return Language(
        code=code,
        stem_all=_stemmer(_STEMMERS.get(code, code), own.get("stem_letters"), verbs_of),
        stop_words=(stop_words | elisions | {"&"}) - listed("not_stop_words"),
        acronyms=frozenset(own.get("acronyms", "").split()),
        connectors=listed("connectors") or None,
        numbered=listed("numbered"),
        word_classes=WordClasses(listed),
        capitalises_nouns=own.get("capitalises_nouns", False),
        lower=lower,
    )


@cache
def word_table(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


@cache
def language_codes() -> dict[str, str]:
    """Every accepted code and English name, in lower case, with its code."""
    codes = {path.stem for path in _STOP_WORD_FOLDER.glob("*.txt")}
    names = word_table("language_names")
    return {name: code for name, code in names.items() if code in codes} | {code: code for code in codes} | _ALIASES


def find_language(name: str) -> str | None:
    """The code for "de", "de-AT" or "German"."""
    tag = name.strip().lower().replace("_", "-")
    return language_codes().get(tag) or language_codes().get(tag.partition("-")[0])


def require_language(name: str) -> str:
    if code := find_language(name):
        return code
    raise OptionError(unknown("language", name, language_codes()))


def _lower(code: str) -> Callable[[str], str]:
    rules = [rule for codes, own in word_table("spellings").items() if code in codes.split() for rule in own.items()]
    by_dictionary = simplifier() if code == "zh" else japanese_base_forms if code == "ja" else str

    def lower(text: str) -> str:
        text = text.replace("I", "ı") if code in ("tr", "az") else text
        text = by_dictionary(text).replace("İ", "i").replace("’", "'").lower()
        for pattern, replacement in rules:
            text = re.sub(pattern, replacement, text)
        return text

    return lower


def _stemmer(code: str, letters: int | None, verbs_of: dict[str, str]) -> Callable[[list[str]], list[str]]:
    try:
        # Without its cache a stemmer keeps no state between calls, so threads can share it.
        stem_all: Callable[[list[str]], list[str]] = Stemmer.Stemmer(code, 0).stemWords
    except KeyError:
        return list
    families = [stem_all([*verbs.split(), noun]) for noun, verbs in verbs_of.items()]
    same = {stem: family[0] for family in families for stem in family}
    return (lambda words: [same.get(stem, stem)[:letters] for stem in stem_all(words)]) if letters or same else stem_all
