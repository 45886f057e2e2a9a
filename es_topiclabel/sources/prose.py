"""Telling the fields that say what a document is about from those that describe it: names, sources and categories."""

import re
from collections.abc import Sequence
from statistics import fmean

from es_topiclabel.lazy import lazy

PROSE_WORDS = 2.5
"""Words in a mean value from which a field is prose; most tags and dates stay below."""
HEADINGS = frozenset({"title", "name", "headline", "subject", "heading", "text"})

_SAMPLE_VALUES = 200
_SAMPLE_CHARACTERS = 200
_SENTENCE_WORDS = 10
_WORDS_IN_A_NAME = 3

_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]{2}|(?<![^\s>(\"'])[^\W\d_][^\s<@=/]++(?![@=/])")
_KEY_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_BETWEEN_NAMES = re.compile(r"[;,|>/&()]| and | - ")
_ORGANISATION = re.compile(
    r"\b(Journal|Proceedings|Transactions|Annals|Review|Conference|Univ\w*|Institut\w*|College|Department|Foundation"
    r"|Council|Ministry|Agency|Society|Press|Inc|Ltd|LLC|GmbH|(Standard|Daylight|Summer) Time)\b"
)
_TITLE_KEY = re.compile(r"\b(title|headline|subject|heading|summary|(product|item)( name)?)$")
_FUNDING_KEY = re.compile(r"(funding|funders?|acknowledge?ments?)( (details|texts?|names?|orgs))?$")
_CREDIT_KEY = re.compile(
    r"\b(authors?|creators?|editors?|byline|affiliations?|address(es)?|journal|publisher|publication|venue|source"
    r"|conference|sponsors?|time ?zone|categor(y|ies)|licen[cs]e|copyright|references|user agent|mesh)"
    r"( (full|names?|title|list|path))*$"
)


class Field:
    """The texts at one path. They are judged by a sample that does not depend on their order."""

    def __init__(self, path: str, values: Sequence[str]) -> None:
        self.path = path
        self._key = " ".join(_KEY_WORD.findall(path)).lower()
        self._count = sum(map(bool, values))
        distinct = sorted(set(values) - {""})
        self.distinct = len(distinct)
        self._sample = [value[:_SAMPLE_CHARACTERS] for value in distinct[:: 1 + self.distinct // _SAMPLE_VALUES]]

    @lazy
    def words(self) -> float:
        return fmean(len(_WORD.findall(value)) for value in self._sample)

    @property
    def is_wordy(self) -> bool:
        return self.words >= PROSE_WORDS or self.path.lower() in HEADINGS

    @property
    def is_heading(self) -> bool:
        return self.path.lower() in HEADINGS or (bool(_TITLE_KEY.search(self._key)) and not self._is_named_a_credit)

    @property
    def holds_names(self) -> bool:
        """Whether the values name people, organisations, places or categories."""
        if self.is_heading:
            return False
        if _FUNDING_KEY.match(self._key):
            return True
        # A diary's `journal` and a translation's `source` are sentences, whatever their names suggest.
        if self._is_named_a_credit and (self.words < _WORDS_IN_A_NAME + 1 or fmean(map(_capitals, self._sample)) > 0.4):
            return True
        return fmean(map(_is_names, self._sample)) > 0.6

    def is_category(self, most_distinct: int) -> bool:
        """Whether few values recur here, while another field tells the documents apart."""
        # Replies share a subject, and a product's sizes share its description.
        repeats = 10 if self.is_heading or self.words >= _SENTENCE_WORDS else 2
        if self.distinct == 1:
            repeats = 3
        return self.distinct * repeats <= self._count and self.distinct * 2 <= most_distinct

    @property
    def _is_named_a_credit(self) -> bool:
        return self._key.count(" ") < 4 and _CREDIT_KEY.search(self._key) is not None


def choose_prose(fields: Sequence[Field]) -> list[Field]:
    wordy = [field for field in fields if field.is_wordy]
    texts = [field for field in wordy if not field.holds_names] or wordy
    most_distinct = max((field.distinct for field in texts), default=0)
    return [field for field in texts if not field.is_category(most_distinct)] or [
        field for field in fields if field.words
    ]


def _is_names(value: str) -> bool:
    """Whether a value is capitalised, and either names an organisation or falls into parts as short as names."""
    parts = [words for part in _BETWEEN_NAMES.split(value) if (words := len(_WORD.findall(part)))]
    return _capitals(value) > 0.7 and (fmean(parts or [0]) <= _WORDS_IN_A_NAME or bool(_ORGANISATION.search(value)))


def _capitals(value: str) -> float:
    """The share of words with a capital. Short ones, such as `of` and `van`, are lower case even in names."""
    return fmean([word[0].isupper() for word in _WORD.findall(value) if len(word) > 3 or word[0].isupper()] or [0])
