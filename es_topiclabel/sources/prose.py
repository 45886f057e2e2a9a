"""Telling the fields that say what a document is about from those that describe it: names, sources and categories."""

import re
from collections.abc import Sequence
from statistics import fmean

from es_topiclabel.base.lazy import lazy

PROSE_WORDS = 2.5
"""Words in a mean value from which a field is prose; most tags and dates stay below."""
HEADINGS = frozenset({"title", "name", "headline", "subject", "heading", "text"})

_SAMPLE_VALUES = 50
_SAMPLE_CHARACTERS = 120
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
        self.count = sum(map(bool, values))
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
        return self.path.lower() in HEADINGS or (bool(_TITLE_KEY.search(self._key)) and not self.is_credit)

    @lazy
    def is_credit(self) -> bool:
        """Whether the field's name says that it holds authors, a source, funders or the like."""
        if self._key.count(" ") > 3 or not _CREDIT_KEY.search(self._key):
            return _FUNDING_KEY.match(self._key) is not None
        # A diary's `journal` holds sentences, whatever its name suggests.
        has_sentences = self.words >= _SENTENCE_WORDS or fmean(value[-1] in ".!?" for value in self._sample) > 0.5
        return not has_sentences or fmean(map(_capitals, self._sample)) > 0.6

    @lazy
    def holds_names(self) -> bool:
        """Whether the values name people, organisations, places or categories."""
        return not self.is_heading and fmean(map(_is_names, self._sample)) > 0.6

    def is_category(self, most_distinct: int) -> bool:
        """Whether few values recur here, while another field tells the documents apart."""
        # Replies share a subject, and a product's sizes share its description.
        may_be_shared = self.distinct > 1 and (self.is_heading or self.words >= _SENTENCE_WORDS)
        return self.distinct * (10 if may_be_shared else 2) <= self.count and self.distinct * 2 <= most_distinct


def choose_prose(fields: Sequence[Field]) -> list[Field]:
    """Each test narrows the choice, unless it would leave no field."""
    chosen = [field for field in fields if field.words or field.is_wordy]
    chosen = [field for field in chosen if not field.is_credit] or chosen
    chosen = [field for field in chosen if field.is_wordy] or chosen
    most_distinct = max((field.distinct for field in chosen if not field.holds_names), default=0)
    chosen = [field for field in chosen if not field.is_category(most_distinct)]
    return [field for field in chosen if not field.holds_names] or chosen


def _is_names(value: str) -> bool:
    """Whether a value is capitalised, and either names an organisation or falls into parts as short as names."""
    if _capitals(value) <= 0.7:
        return False
    parts = [words for part in _BETWEEN_NAMES.split(value) if (words := len(_WORD.findall(part)))]
    return fmean(parts or [0]) <= _WORDS_IN_A_NAME or _ORGANISATION.search(value) is not None


def _capitals(value: str) -> float:
    """The share of words with a capital. Short ones, such as `of` and `van`, are lower case even in names."""
    return fmean([word[0].isupper() for word in _WORD.findall(value) if len(word) > 3 or word[0].isupper()] or [0])
