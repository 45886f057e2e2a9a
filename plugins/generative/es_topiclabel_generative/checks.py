"""The model proposes; these checks decide. Whatever a hit told the model to write must pass them too."""

import re
from collections.abc import Sequence
from typing import Literal

import numpy as np

from es_topiclabel.plugin import Corpus, Group, Ints, Request
from es_topiclabel_generative.questions import NAME_CHARACTERS, SUMMARY_CHARACTERS

Fault = Literal["no_answer", "missing", "malformed", "not_allowed", "unsupported", "like_a_sibling"]

LEAST_SHARED_WORDS = 1 / 3
"""Of a summary's content words; the others are the model's way of saying it."""

_LINK_OR_MARKUP = re.compile(r"://|www\.|\S@\S|[<>{}\[\]`|\\]|\*\*")
_NO_NAME = re.compile(r"[?!;\"*？！。]|^[^\w.¿¡'(]|[,:&/(-]$")
_SENTENCE_BREAK = re.compile(r"[a-z]{4}[.!?] +[A-Z]|[。！？].")


def fault_of_form(name: str, max_words: int, corpus: Corpus) -> Fault | None:
    if not name:
        return "missing"
    is_short = len(name) < NAME_CHARACTERS and len(name.split()) <= max_words
    if not (is_short and _is_plain(name)) or _NO_NAME.search(name) or name.count("(") != name.count(")"):
        return "malformed"
    return None if corpus.allows(name) else "not_allowed"


def is_one_sentence(summary: str) -> bool:
    return 0 < len(summary) < SUMMARY_CHARACTERS and _is_plain(summary) and not _SENTENCE_BREAK.search(summary)


def is_supported_summary(summary: str, corpus: Corpus, group: Group) -> bool:
    """Whether it rests on words that the group's hits share, more than on those of single hits."""
    hits = _hits_with_each_word(summary, corpus, group.rows)
    shared, single = int((hits >= min(2, len(group.rows))).sum()), int((hits == 1).sum())
    return shared >= max(LEAST_SHARED_WORDS * len(hits), single, 1)


def quotes_a_single_hit(name: str, corpus: Corpus, group: Group) -> bool:
    """A word that one hit of the whole list has, and no other, speaks for that hit and not for a group."""
    is_single = len(np.unique(corpus.originals[group.rows])) == 1
    return not is_single and 1 in _hits_with_each_word(name, corpus, np.arange(len(corpus)))


class Siblings:
    """The names that a family shows. No change makes two of them alike."""

    def __init__(self, names: Sequence[str], corpus: Corpus, request: Request, *, by_meaning: bool = True) -> None:
        self._corpus, self._request = corpus, request
        self._stems = [frozenset(corpus.stems_of(name)) for name in names]
        embedder = request.embedder if by_meaning else None
        self._threshold = embedder.synonym_likeness if embedder and embedder.understands(corpus.language) else None
        self._vectors = request.embed([name.lower() for name in names]) if self._threshold else None

    def rename(self, at: int, name: str) -> bool:
        """Unless another group's name has the same words, or the same meaning."""
        stems = frozenset(self._corpus.stems_of(name))
        if stems == self._stems[at]:
            return True
        if stems in self._stems:
            return False
        if self._vectors is not None and (vectors := self._request.embed([name.lower()])) is not None:
            if (np.delete(self._vectors @ vectors[0], at) >= self._threshold).any():
                return False
            self._vectors[at] = vectors[0]
        self._stems[at] = stems
        return True


def _is_plain(text: str) -> bool:
    # The joiners of Persian and the Indic scripts are not printable, but belong to words.
    return text.replace("\u200c", "").replace("\u200d", "").isprintable() and not _LINK_OR_MARKUP.search(text)


def _hits_with_each_word(text: str, corpus: Corpus, rows: Ints) -> Ints:
    """For each content word of the text, how many of these rows have it. Copies count once."""
    stems = set(corpus.stems_of(text))
    terms = [term for term, stem in enumerate(corpus.stems) if stem in stems]
    counts = corpus.term_counts[np.unique(corpus.originals[rows])][:, terms]
    return np.bincount(counts.indices, minlength=len(stems))
