"""Reads labels and queries with the same dictionaries as the documents."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from es_topiclabel.analysis import noun_phrases
from es_topiclabel.analysis.bans import Bans
from es_topiclabel.analysis.dictionary import Dictionary
from es_topiclabel.analysis.pairs import Pairs
from es_topiclabel.analysis.reports import is_report_by_rule
from es_topiclabel.analysis.traits import CONTENT, FILLER, NOUN, PUNCTUATION, VAGUE


class Reading(NamedTuple):
    """A short text in the corpus's terms."""

    terms: tuple[int, ...]
    """One for each word; -1 for a word that no document has."""
    stems: tuple[str, ...]
    """Of the content words only."""
    words: tuple[str, ...]
    """The content words as written."""
    traits: tuple[int, ...]
    """One for each word."""

    @property
    def is_noun_phrase(self) -> bool:
        return noun_phrases.by_rule(self.traits)

    @property
    def is_report(self) -> bool:
        """As `Phrases.is_report`, but without the help of context."""
        return not self.is_filler and is_report_by_rule(self.traits)

    @property
    def has_noun(self) -> bool:
        return any(traits & CONTENT and traits & NOUN for traits in self.traits)

    @property
    def is_vague(self) -> bool:
        return all(traits & (FILLER | VAGUE) for traits in self.traits if traits & CONTENT)

    @property
    def is_filler(self) -> bool:
        return all(traits & FILLER for traits in self.traits if traits & CONTENT)


class Reader:
    def __init__(
        self,
        dictionaries: Mapping[str, Dictionary],
        term_of_stem: Mapping[str, int],
        pairs: Pairs,
        bans: Bans,
        pipeline: str | None,
    ) -> None:
        self.bans, self.pipeline, self._pairs = bans, pipeline, pairs
        self._dictionaries, self._term_of_stem = dictionaries, term_of_stem
        self._main = next(iter(dictionaries.values()))
        self._readings: dict[str, Reading] = {}

    def read(self, text: str) -> Reading:
        """In a mixed list, the reading in the first language that knows the most of its words."""
        reading = self._readings.get(text)
        if reading is None:
            reading = self._read(text, self._main)
            if len(self._dictionaries) > 1 and -1 in reading.terms:
                reading = min(self.readings(text), key=lambda reading: reading.terms.count(-1))
            self._readings[text] = reading
        return reading

    def readings(self, text: str) -> list[Reading]:
        return [self._read(text, dictionary) for dictionary in self._dictionaries.values()]

    def query_stems(self, query: str) -> frozenset[str]:
        """The stems of a query however it is joined: "check in" also stands for "check-in", and the reverse."""
        words = query.replace("-", " ").split()
        spellings = " | ".join([query, " ".join(words), *words, *map("-".join, pairwise(words))])
        readings = self.readings(spellings if len(words) > 1 else query)
        return frozenset(stem for reading in readings for stem in reading.stems)

    def are_noun_phrases(self, texts: Sequence[str]) -> list[bool]:
        if self.pipeline:
            return noun_phrases.pipeline_judge(self.pipeline)(texts)
        return [self.read(text).is_noun_phrase for text in texts]

    def _read(self, text: str, dictionary: Dictionary) -> Reading:
        tokens = dictionary.split(text)
        terms, stems, words, word_traits = [], [], [], []
        for word, stem, traits in self._pairs.apply(tokens, dictionary.look_up(tokens)):
            if not traits & PUNCTUATION:
                word_traits.append(traits)
                terms.append(self._term_of_stem.get(stem, -1))
            if traits & CONTENT:
                stems.append(stem)
                words.append(word)
        return Reading(tuple(terms), tuple(stems), tuple(words), tuple(word_traits))
