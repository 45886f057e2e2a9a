"""Text into words and punctuation, and words back into text."""

import re
from collections.abc import Iterable

from es_topiclabel.analysis.segmenters import UNSPACED, with_spaces

FIELD_END = "\x00"
GAP = "|"
SEPARATOR = "¦"
"""Stands for a dash or a bar between spaces, as before the name of a site in a title."""

# `\w` leaves out the vowel signs of Indic, Arabic and Hebrew script.
_SIGNS = r"\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff\u0e31-\u0e3a\u0e47-\u0e4e\u200c\u200d"
_LETTER = rf"[\w{_SIGNS}]"
# Blanking out the punctuation and splitting at spaces is faster than matching the words.
_PUNCTUATION = re.compile(
    rf"""[^a-zA-Z0-9\ \x00,:¦]
    (?: (?<=[;!?"|]) | (?<=\.) (?=[\ .]) \.*       # the commonest marks, which need no further look
      | (?<!{_LETTER}) (?<![^\S\n])                     # any other, except in
        (?! (?<={_LETTER}[-.'’&]) {_LETTER}             # e-mail, Node.js
          | (?<=[a-zA-Z]\+) \+ | (?<=[a-zA-Z]\+\+)      # C++
          | (?<=[a-zA-Z]\#)                             # C#
          | (?<=\.) (?<![^\s\x00]\.) [a-zA-Z]{{2}}      # .NET
          | (?<=\ &) [\ ]                               # Food & Drink
          | (?: (?<=\b[a-zA-Z]/) | (?<=\b[a-zA-Z]{{2}}/) | (?<=\b[A-Z]{{3}}/) (?=[A-Z]) )
            [a-zA-Z]{{1,2}} (?![\w/])                   # A/B, CI/CD, TCP/IP
          | (?<=\d\() [a-zA-Z]\) | (?<=\d\([a-zA-Z]\))  # 401(k)
    ))""",
    re.VERBOSE,
)
_ELISION = re.compile(r"\b((?:[cdjlmnst]|qu|un|(?:d[ae]|ne|su|a)ll)['’])(?=\w)", re.IGNORECASE)
_FALSE_GAP = re.compile(rf"(?<=[{UNSPACED}]) (?=[{UNSPACED}])|(?<=\w['’]) ")
_ARABIC_CLITICS = re.compile(r"\b(?:(?:[وف][بك]?|[بك])ال|[وف]?لل)(?=\w{3})")
"""The conjunctions and prepositions that are written together with the article and its noun."""
_CASE_SUFFIX = re.compile(r"(?<=\w)['’]\w+")


def split(text: str, language: str) -> list[str]:
    """Words ("C++", "e-mail") in order, with each comma, colon and `SEPARATOR`, and a `GAP` for any other mark."""
    is_plain = language == "en" and text.isascii() and text.replace(" ", "").isalnum()
    return (text if is_plain else _spaced(text, language)).split()


def spaced_fields(texts: Iterable[str], language: str) -> str:
    """The tokens of many texts between spaces, with `FIELD_END` before each text."""
    return f"{FIELD_END} {_spaced(f' {FIELD_END} '.join(texts), language)}"


def _spaced(text: str, language: str) -> str:
    if language in ("fr", "it", "ca"):
        text = _ELISION.sub(lambda elided: elided[1][:-1] + "ʼ ", text)
    elif language == "tr":
        text = _CASE_SUFFIX.sub(",", text)
    elif language == "ar":
        text = _ARABIC_CLITICS.sub(", ال", text)
    text = with_spaces(text, language)
    if not text.isascii():
        text = text.replace("，", ",").replace("、", ",").replace("،", ",").replace("：", ":")
        text = text.replace(" – ", " - ").replace(" — ", " - ").replace(SEPARATOR, GAP)
    text = text.replace(" - ", f" {SEPARATOR} ").replace(" | ", f" {SEPARATOR} ")
    return _PUNCTUATION.sub(f" {GAP} ", text).replace(",", " , ").replace(":", " : ")


def join(words: Iterable[str]) -> str:
    """The inverse of `split` for the words of one phrase."""
    text = " ".join(words)
    return text if text.isascii() else _FALSE_GAP.sub("", text.replace("ʼ", "'"))
