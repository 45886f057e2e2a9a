"""Frequent term-based clustering (Beil, Ester and Xu)."""

from typing import Literal

import numpy as np
from pydantic import Field

from es_topiclabel.plugin import Corpus, Floats, Group, Ints, Label, Request, sum_rows, top
from es_topiclabel_description_aware.shared_phrases import (
    SharedPhraseClusterer,
    incidence,
    most_clusters,
    smallest_cluster,
)

SETS_PER_SIZE = 100
"""Only the most frequent sets are kept, as long documents share a number that grows exponentially."""

TermSet = tuple[int, ...]


class FrequentTerms(SharedPhraseClusterer):
    """Picks sets of frequent terms, one by one, whose documents overlap least with those of the other sets."""

    name = "frequent_terms"

    min_support: float = Field(0.05, ge=0, le=1)
    """The share of the documents that a set must cover. It is lowered if too few terms reach it."""
    max_terms: int = Field(3, ge=1, le=5)
    """The most terms in a set."""
    overlap: Literal["standard", "entropy"] = "standard"
    """The paper's two measures of overlap. Entropy favours small clusters."""

    def cluster(self, corpus: Corpus, request: Request) -> list[Group]:
        most, smallest = most_clusters(request), smallest_cluster(request)
        is_usable = self._shared(corpus, request) & (corpus.phrases.length == 1) & corpus.phrases.is_noun_phrase
        terms = top(corpus.phrases.document_frequency * is_usable * 1.0, SETS_PER_SIZE)
        if not len(terms):
            return []
        documents = corpus.phrases.document_frequency[terms]
        support = max(min(self.min_support * len(corpus), documents[:most][-1]), smallest)
        terms = terms[documents >= support]
        sets, covers = _frequent_sets(incidence(corpus, terms), support, self.max_terms)
        picked = sorted(self._pick(covers, support, smallest, request), key=lambda pick: -len(pick[1]))[:most]
        return [Group(rows, _labels(corpus, terms[list(sets[at])], rows)) for at, rows in picked]

    def _pick(self, covers: Floats, support: float, smallest: int, request: Request) -> list[tuple[int, Ints]]:
        """Each chosen set with the rows that no earlier one took. A tie goes to the set with most rows."""
        picked = []
        is_left = np.ones(covers.shape[1], dtype=np.float32)
        while (sizes := covers @ is_left).max() >= smallest:
            request.check_time()
            is_open = sizes >= min(support, sizes.max())
            sets_of_row = np.maximum(is_open.astype(np.float32) @ covers, 1)
            if self.overlap == "entropy":
                overlap = covers @ (is_left * np.log(sets_of_row) / sets_of_row)
            else:
                overlap = covers @ (is_left * (sets_of_row - 1)) / np.maximum(sizes, 1)
            best = int(np.lexsort((-sizes, overlap.round(4), ~is_open))[0])
            picked.append((best, (covers[best] * is_left).nonzero()[0]))
            is_left[picked[-1][1]] = 0
        return picked


def _frequent_sets(has_term: Floats, support: float, max_terms: int) -> tuple[list[TermSet], Floats]:
    """Apriori: the sets, longest first, as places in `has_term`, and the rows that each covers."""
    levels: list[list[TermSet]] = [[(term,) for term in range(len(has_term))]]
    covers = [has_term]
    while len(levels) < max_terms and levels[0]:
        is_later = np.arange(len(has_term)) > np.array([terms[-1] for terms in levels[0]])[:, None]
        together = covers[0] @ has_term.T
        grown, added = np.divmod(
            top((together * (is_later & (together >= support))).ravel(), SETS_PER_SIZE), len(has_term)
        )
        levels.insert(0, [(*levels[0][at], term) for at, term in zip(grown.tolist(), added.tolist(), strict=True)])
        covers.insert(0, covers[0][grown] * has_term[added])
    return [terms for level in levels for terms in level], np.concatenate(covers)


def _labels(corpus: Corpus, terms: Ints, rows: Ints) -> list[Label]:
    """The set as a phrase if most of its documents write it so ("Los Angeles"), else as a list; then each term."""
    phrases = corpus.phrases
    words = phrases.texts(terms, [rows] * len(terms))
    if len(words) == 1:
        return [Label(words[0])]
    usual = (2 * sum_rows(phrases.presence, [rows])[0] > len(rows)) & corpus.may_label & (phrases.length > 1)
    spelt = (phrase for phrase in usual.nonzero()[0].tolist() if _content(corpus, phrase) == set(terms.tolist()))
    whole = next((phrases.text(phrase, rows) for phrase in spelt), ", ".join(words))
    return [Label(whole), *(Label(word, 1 / len(words)) for word in words)]


def _content(corpus: Corpus, phrase: int) -> set[int]:
    return {term for term in corpus.phrases.terms(phrase) if corpus.is_content[term]}
