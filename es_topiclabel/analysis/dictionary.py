"""A language's words, as one request's stop words, bans and synonyms change them."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import filterfalse

from es_topiclabel.analysis.languages import language
from es_topiclabel.analysis.splitting import GAP, spaced_fields, split
from es_topiclabel.analysis.traits import CONTENT, IGNORED, NOMINAL, PLAIN_NOUN, PUNCTUATION
from es_topiclabel.analysis.words import Entry, lexicon
from es_topiclabel.base.arrays import Ints, numbered
from es_topiclabel.base.loops.words import number_words
from es_topiclabel.options import Options

Stems = tuple[str, ...]

_ACCENTS_MAKE_LETTERS = frozenset({"az", "da", "de", "et", "fi", "is", "nb", "sv", "vi", "ja", "ko", "th", "zh"})
"""In these languages, a word without its accents is as a rule another word."""
_ACCENT = re.compile("[\u0300-\u036f]")
_SHORT_WORD = 3


class Dictionary:
    """Reads text of one language, documents and labels alike."""

    def __init__(self, code: str, options: Options, banned: Iterable[str]) -> None:
        self.language, self._known = code, language(code)
        self._learns_accents = options.topics is None and code not in _ACCENTS_MAKE_LETTERS
        self._look_up = lexicon(code).look_up
        self._accented: dict[str, str] = {}
        self._synonyms = self._read_synonyms(options.synonyms)
        self._stop_stems = {stem for word in options.stop_words for stem in self._plain_stems(word)}
        self._banned = {self._plain_stems(label) for label in banned} - {()}
        self._phrases = {stems for stems in (*self._synonyms, *self._banned) if len(stems) > 1}
        self._changing = self._stop_stems.union(*self._synonyms, *self._banned)

    def split(self, text: str) -> list[str]:
        """The tokens of `text`. A synonym of several words becomes one token, and a banned phrase a gap."""
        tokens = split(text, self.language)
        return list(self._rewrite(tokens)) if self._phrases else tokens

    def number_fields(self, texts: Iterable[str]) -> tuple[Ints, list[str]]:
        """`split` for many texts, with `FIELD_END` before each: the tokens as places among the distinct ones."""
        spaced = spaced_fields(texts, self.language)
        if not self._phrases:
            return number_words(spaced)
        numbers, distinct = numbered(self._rewrite(spaced.split()))
        return numbers, list(distinct)

    def learn_accents(self, words: Collection[str]) -> None:
        """From now on, read "camara" as "cámara" if `words` have the latter."""
        if not self._learns_accents:
            return
        accented = {self._known.lower(word) for word in filterfalse(str.isascii, words) if len(word) > _SHORT_WORD}
        for word in sorted(accented):
            bare = _without_accents(word)
            if bare != word and self._known.stop_words.isdisjoint((bare, word)):
                self._accented.update({case(bare): case(word) for case in (str.lower, str.capitalize, str.upper)})

    def look_up(self, words: Collection[str]) -> list[Entry]:
        if self._accented:
            words = list(map(self._accented.get, words, words))
        if not self._changing:
            return self._look_up(words)
        plain = self._look_up([GAP if " " in word else word for word in words])
        return [
            self._changed(word, *entry) if entry[0] in self._changing or " " in word else entry
            for word, entry in zip(words, plain, strict=True)
        ]

    def _changed(self, word: str, stem: str, traits: int) -> Entry:
        if " " in word:
            return self._synonyms.get(self._plain_stems(word), word), PLAIN_NOUN
        if stem in self._stop_stems and not traits & PUNCTUATION:
            return " " + stem, traits & NOMINAL | IGNORED
        if (stem,) in self._banned:
            # A banned word draws no documents together, but may still be part of a longer label.
            return " " + stem, traits & ~CONTENT | IGNORED
        return self._synonyms.get((stem,), stem) if traits & CONTENT else stem, traits

    def _rewrite(self, tokens: list[str]) -> Iterator[str]:
        stems = [stem for stem, _ in self._look_up(tokens)]
        openers = {phrase[0] for phrase in self._phrases}
        lengths = sorted({len(phrase) for phrase in self._phrases}, reverse=True)
        at = 0
        while at < len(tokens):
            ahead = (tuple(stems[at : at + length]) for length in lengths)
            phrase = next(filter(self._phrases.__contains__, ahead), ()) if stems[at] in openers else ()
            if phrase:
                yield GAP if phrase in self._banned else " ".join(tokens[at : at + len(phrase)])
            else:
                yield tokens[at]
            at += len(phrase) or 1

    def _plain_stems(self, text: str) -> Stems:
        """Only words: an entry with punctuation could otherwise swallow the end of a field."""
        entries = self._look_up(split(text, self.language))
        return tuple(stem for stem, traits in entries if not traits & PUNCTUATION)

    def _read_synonyms(self, lines: Sequence[str]) -> dict[Stems, str]:
        """Both of Solr's forms, `a, b` and `a, b => c`, make their entries one term."""
        entries = [line.replace("=>", ",").split(",") for line in lines if not line.lstrip().startswith("#")]
        if not entries:
            return {}
        from scipy.cluster.hierarchy import DisjointSet

        sets = DisjointSet()
        for line in entries:
            same = list(filter(None, map(self._plain_stems, line)))
            for stems in same:
                sets.add(stems)
                sets.merge(same[0], stems)
        terms: dict[Stems, str] = {}
        for subset in sets.subsets():
            terms.update(dict.fromkeys(subset, "_".join(min(subset)).replace(" ", "")))
        return terms


def _without_accents(word: str) -> str:
    return _ACCENT.sub("", unicodedata.normalize("NFD", word)).replace("ı", "i")
