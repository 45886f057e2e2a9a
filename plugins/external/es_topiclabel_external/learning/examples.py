"""Texts as arrays, analysed exactly as a request's documents are."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from es_topiclabel.plugin import Floats, InputError, Sparse, analyse_texts, tally
from es_topiclabel_external.knowledge import Vocabulary
from es_topiclabel_external.settings import Settings

MAX_TERMS = 50_000


class Analysed(NamedTuple):
    vocabulary: Vocabulary
    words: Sparse
    """Texts × the vocabulary's terms, and an empty last column."""
    vectors: Floats | None
    languages: tuple[str, ...]
    """Commonest first."""


def analyse(texts: Sequence[str], settings: Settings, advance: Callable[[int], None]) -> Analysed:
    numbers: dict[str, int] = {}
    languages: Counter[str] = Counter()
    rows, columns, vectors = [], [], None
    for corpus, places in analyse_texts(texts, language=settings.language, embedder=settings.embedder):
        counts = corpus.term_counts.tocoo()
        rows.append(np.array(places, dtype=np.int32)[counts.row])
        columns.append(
            np.array([numbers.setdefault(stem, len(numbers)) for stem in corpus.stems], np.int32)[counts.col]
        )
        if corpus.vectors is not None:
            vectors = np.zeros((len(texts), corpus.vectors.shape[1]), np.float32) if vectors is None else vectors
            vectors[places] = corpus.vectors
        languages.update(corpus.languages)
        advance(len(corpus))
    presence = tally(np.concatenate(rows), np.concatenate(columns), (len(texts), len(numbers)))
    if not presence.nnz:
        raise InputError("The source has no words to learn from, only numbers and stop words.")
    vocabulary, words = _weighted(presence, list(numbers))
    return Analysed(vocabulary, words, vectors, tuple(code for code, _ in languages.most_common()))


def _weighted(presence: Sparse, stems: list[str]) -> tuple[Vocabulary, Sparse]:
    frequency = np.bincount(presence.indices, minlength=len(stems))
    kept = (-frequency).argsort(kind="stable")[: min(np.count_nonzero(frequency), MAX_TERMS)]
    idf = 1 + np.log((1 + presence.shape[0]) / (1 + np.append(frequency[kept], 1)))
    vocabulary = Vocabulary({stems[old]: new for new, old in enumerate(kept.tolist())}, idf.astype(np.float32))
    terms = np.full(len(stems), -1)
    terms[kept] = np.arange(len(kept))
    words = vocabulary.features(presence, terms, None).words[:, kept]
    words.resize(presence.shape[0], len(kept) + 1)
    return vocabulary, words
