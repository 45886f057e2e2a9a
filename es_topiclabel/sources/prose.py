"""Telling the fields that say what a document is about from those that describe it: names, sources and categories."""

import re
from collections.abc import Sequence
from itertools import filterfalse
from statistics import fmean

from es_topiclabel.base.lazy import lazy
from es_topiclabel.sources.non_answers import is_non_answer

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
_ANSWER_KEY = re.compile(r"\b(text|content|body|message|(comment|answer|response|review|reason)s?|feedback|q)$")
_REPLY_KEY = re.compile(r"\b(repl(y|ies)|answer|response|antwort|respuesta|resposta|risposta)\b")
_OWNER_KEY = re.compile(r"\b(owner|developer|business|company|management|manager|merchant|seller|host)\b")
_ID = re.compile(r"(?=.*(\d|([a-z][A-Z].*){3}))[!-~]+")
_TIME = re.compile(r"\d:\d\d|\d,? (\w+ )?\d{4}")
_TO_A_CUSTOMER = re.compile(
    r"thanks?( \w+){0,4},? for (your|the|taking|sharing|letting|visiting|choosing)\b|sorry (to hear|for|about|that)"
    r"|\bwe(.re| are)( \w+)? (sorry|glad|happy|delighted)|\bwe( \w+)? (apologi|appreciate)|your (feedback|review)"
    r"|dank für (ihr|dein)|tut uns( \w+)? leid|merci( \w+)? (pour|de) votre|gracias por|lamentamos|obrigad[oa] pel"
    r"|grazie( \w+)? per|ci dispiace|bedankt voor|спасибо за|感谢您|ありがとうございま"
)


class Field:
    """The texts at one path. They are judged by a sample that does not depend on their order."""

    def __init__(self, path: str, values: Sequence[str]) -> None:
        self.path = path
        self._key = " ".join(_KEY_WORD.findall(path)).lower()
        answers = set(filterfalse(is_non_answer, set(values))) or set(values) - {""}
        self.count = sum(map(answers.__contains__, values))
        distinct = sorted(answers)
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
    def looks_like_names(self) -> bool:
        return fmean(map(_is_names, self._sample)) > 0.6

    @property
    def holds_names(self) -> bool:
        """Whether the values name people, organisations, places or categories."""
        return not self.is_heading and self.looks_like_names

    @property
    def holds_codes(self) -> bool:
        """Whether the values are ids or times, whatever letters they have."""
        return not self.is_wordy and fmean(bool(_ID.fullmatch(at) or _TIME.search(at)) for at in self._sample) > 0.8

    @property
    def is_answer(self) -> bool:
        return "?" in self.path or _ANSWER_KEY.search(self._key) is not None

    @lazy
    def holds_replies(self) -> bool:
        """Whether a business answers its customers here. The more the name says so, the less the values must."""
        needed = 0.6 if not _REPLY_KEY.search(self._key) else 0 if _OWNER_KEY.search(self._key) else 0.3
        few = self._sample[:: 1 + len(self._sample) // 12]  # The search is slow.
        return fmean(bool(_TO_A_CUSTOMER.search(value.lower())) for value in few) >= needed

    def is_category(self, most_distinct: int) -> bool:
        """Whether few values recur here, while another field tells the documents apart."""
        # Replies share a subject, and a product's sizes share its description.
        may_be_shared = self.distinct > 1 and (self.is_heading or self.words >= _SENTENCE_WORDS)
        return self.distinct * (10 if may_be_shared else 2) <= self.count and self.distinct * 2 <= most_distinct


def choose_prose(fields: Sequence[Field]) -> list[Field]:
    """Each test narrows the choice, unless it would leave no field."""
    chosen = [field for field in fields if field.words or field.is_wordy]
    if len(chosen) < 2:
        return chosen
    chosen = [field for field in chosen if not field.holds_codes] or chosen
    chosen = [field for field in chosen if not field.is_credit] or chosen
    others = [field for field in chosen if not field.holds_replies]
    if any(field.is_answer or (field.is_wordy and not field.holds_names) for field in others):
        chosen = others
    # Answers of a word or two are the text, unless there is prose beside them.
    most_distinct = max((field.distinct for field in chosen if field.is_answer or not field.holds_names), default=0)
    varied = [field for field in chosen if not field.is_category(most_distinct)]
    varied = [field for field in varied if field.path.lower() != "name" or not field.looks_like_names]
    has_prose = any(field.words >= PROSE_WORDS and not field.holds_names for field in varied)
    if not has_prose and any(field.is_answer for field in varied):
        return [field for field in varied if field.is_answer or field.is_heading]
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
