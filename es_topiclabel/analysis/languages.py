"""What is known of each language: its name, stop words, stemmer and word classes."""

import runpy
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

import pycld2
import Stemmer

from es_topiclabel.errors import OptionError, unknown

DEFAULT_LANGUAGE = "en"
_ALIASES = {"no": "nb", "nn": "nb", "iw": "he", "hebrew": "he", "norwegian": "nb", "brazilian": "pt"}


@dataclass(frozen=True)
class WordClass:
    """Words of one kind, by list and by ending."""

    words: frozenset[str] = frozenset()
    endings: tuple[str, ...] = ()
    exceptions: frozenset[str] = frozenset()

    def __contains__(self, word: str) -> bool:
        by_ending = len(word) > 5 and word.endswith(self.endings) and word not in self.exceptions
        return by_ending or word in self.words


@dataclass(frozen=True)
class Language:
    code: str
    stem_all: Callable[[list[str]], list[str]]
    stop_words: frozenset[str]
    acronyms: frozenset[str]
    """Capitals that spell a stop word, such as "IT"."""
    connectors: frozenset[str] | None
    """The stop words that may stand inside a noun phrase; `None` allows all."""
    verbs: WordClass
    modifiers: WordClass
    fillers: WordClass
    capitalises_nouns: bool

    def lower(self, word: str) -> str:
        if self.code in ("tr", "az"):
            word = word.replace("I", "ı")
        return word.replace("İ", "i").replace("’", "'").lower()


@cache
def language(code: str) -> Language:
    """The resources for one of `language_codes()`."""
    own_file = files("es_topiclabel.analysis") / "word_classes" / f"{code}.toml"
    own = tomllib.loads(own_file.read_text(encoding="utf-8")) if own_file.is_file() else {}

    def listed(key: str) -> frozenset[str]:
        return frozenset(own.get(key, "").split())

    def word_class(key: str) -> WordClass:
        return WordClass(listed(key), tuple(listed(f"{key}_endings")), listed(f"{key}_exceptions"))

    spacy_stop_words = frozenset(runpy.run_path(str(_spacy_languages() / code / "stop_words.py"))["STOP_WORDS"])
    # Splitting marks an elision ("l'") with a letter, so that it stays in the word.
    elisions = {word[:-1] + "ʼ" for word in spacy_stop_words if word.endswith("'")}
    return Language(
        code=code,
        stem_all=_stemmer(code, own.get("stem_letters")),
        stop_words=(spacy_stop_words | elisions | listed("stop_words") | {"&"}) - listed("not_stop_words"),
        acronyms=listed("acronyms"),
        connectors=listed("connectors") or None,
        verbs=word_class("verbs"),
        modifiers=word_class("modifiers"),
        fillers=word_class("fillers"),
        capitalises_nouns=own.get("capitalises_nouns", False),
    )


@cache
def language_codes() -> dict[str, str]:
    """Every accepted code and English name, in lower case, with its code."""
    codes = {path.parent.name for path in _spacy_languages().glob("*/stop_words.py")}
    names = {name.lower(): code for name, code in pycld2.LANGUAGES if code in codes}
    return names | {code: code for code in codes} | _ALIASES


def find_language(name: str) -> str | None:
    """The code for "de", "de-AT" or "German"."""
    return language_codes().get(name.strip().lower().replace("_", "-").partition("-")[0])


def require_language(name: str) -> str:
    if code := find_language(name):
        return code
    raise OptionError(unknown("language", name, language_codes()))


def _spacy_languages() -> Path:
    """spaCy's language data is read in place: importing spaCy takes seconds."""
    spec = find_spec("spacy")
    assert spec is not None
    return Path(str(spec.origin)).parent / "lang"


def _stemmer(code: str, letters: int | None) -> Callable[[list[str]], list[str]]:
    try:
        # Without its cache a stemmer keeps no state between calls, so threads can share it.
        stem_all: Callable[[list[str]], list[str]] = Stemmer.Stemmer("no" if code == "nb" else code, 0).stemWords
    except KeyError:
        return list
    return (lambda words: [stem[:letters] for stem in stem_all(words)]) if letters else stem_all
