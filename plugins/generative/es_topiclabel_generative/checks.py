"""The model proposes; these checks decide. Whatever a hit told the model to write must pass them too."""

import re
from collections.abc import Sequence
from typing import Literal

import numpy as np

from es_topiclabel.plugin import Corpus, Group, Ints, Mask, Request
from es_topiclabel_generative.questions import NAME_CHARACTERS, SUMMARY_CHARACTERS

Fault = Literal["no_answer", "missing", "malformed", "not_allowed", "unsupported", "like_a_sibling"]

LEAST_PAIRS = 0.75
"""Chance gives a half."""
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


def words_of_one_hit(name: str, corpus: Corpus, group: Group) -> str:
    """If a hit spells the name out, its words that no other hit has. That hit may have dictated them."""
    if len(np.unique(corpus.originals[group.rows])) == 1 or not corpus.containing([name]).nnz:
        return ""
    return " ".join(word for word in name.split() if 1 in _hits_with_each_word(word, corpus, slice(None)))


def picks_out(words: Sequence[str], is_member: Mask, sample: Ints, corpus: Corpus, request: Request) -> bool:
    """Whether a name and its cues fit a member of the sample better than an outsider, for most pairs of them."""
    # The host's support overlooks small words, on which a cue such as "is down" rests.
    fit = request.support(corpus).evidence(words).support.mean(axis=0) + (corpus.containing(words).sum(axis=0) > 0)
    fit = fit[sample].round(4)
    leads = np.sign(fit[is_member, None] - fit[~is_member])
    return bool(leads.sum() >= (2 * LEAST_PAIRS - 1) * leads.size)


def rename(siblings: list[str], at: int, name: str, corpus: Corpus) -> bool:
    """Gives one of them the name, unless another has the same words."""
    stems = set(corpus.stems_of(name))
    if any(stems == set(corpus.stems_of(other)) for place, other in enumerate(siblings) if place != at):
        return False
    siblings[at] = name
    return True


def _is_plain(text: str) -> bool:
    # The joiners of Persian and the Indic scripts are not printable, but belong to words.
    return text.replace("\u200c", "").replace("\u200d", "").isprintable() and not _LINK_OR_MARKUP.search(text)


def _hits_with_each_word(text: str, corpus: Corpus, rows: Ints | slice) -> Ints:
    """For each content word of the text, how many of these rows have it. Copies count once."""
    stems = set(corpus.stems_of(text))
    terms = [term for term, stem in enumerate(corpus.stems) if stem in stems]
    counts = corpus.term_counts[np.unique(corpus.originals[rows])][:, terms]
    return np.bincount(counts.indices, minlength=len(stems))
