"""Whether a name is true of a document: by its words, its meaning and its company."""

from collections.abc import Sequence

import numpy as np

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.analysis.space import Space
from es_topiclabel.base.arrays import Floats, Matrix, unit_rows
from es_topiclabel.base.lazy import lazy
from es_topiclabel.contract.methods import Embedder
from es_topiclabel.contract.subjects import GeneralTaxonomy
from es_topiclabel.contract.support import Evidence, Subject
from es_topiclabel.measures.denials import contradictions
from es_topiclabel.measures.fitted import Signals, chance

VECTOR_SHARE, FOREIGN_VECTOR_SHARE, STORED_VECTOR_SHARE = 0.65, 0.4, 0.95
"""Of the vectors in a similarity. In a language that it does not understand, a model still sees shared spellings."""
FEW_TEXTS = 10
SHORT_ANSWER_WORDS = 3
CELLS_AT_ONCE = 500_000


def vector_share(embedder: Embedder | None, language: str) -> float:
    if embedder is None:
        return STORED_VECTOR_SHARE
    return VECTOR_SHARE if embedder.understands(language) else FOREIGN_VECTOR_SHARE


class CorpusSupport:
    """Judges any names against the rows of one corpus."""

    def __init__(self, corpus: Corpus, embedder: Embedder | None, general: GeneralTaxonomy | None) -> None:
        self._corpus, self._general = corpus, general
        self._embedder = embedder if corpus.vectors is not None else None
        self.has_name_vectors = self._embedder is not None
        self._points: dict[str, Floats] = {}
        self.knows_meaning = self._embedder is not None and self._embedder.understands(corpus.language)
        self.vectors = corpus.vectors if self.knows_meaning or embedder is None else None

        self.is_counted = corpus.has_text
        is_original = corpus.originals == np.arange(len(corpus))
        if embedder is None and self.vectors is not None:
            self.is_counted = corpus.has_text | self.vectors.any(axis=1)
        elif np.count_nonzero(is_original) >= min(FEW_TEXTS, len(corpus) / 2):
            # Copies make no topic, unless the list is little but copies, or they are answers that people give alike.
            is_short = np.bincount(corpus.tokens.row, minlength=len(corpus)) <= SHORT_ANSWER_WORDS
            self.is_counted = corpus.has_text & (is_original | is_short)
        share = vector_share(embedder, corpus.language)
        self.space = Space.around_mean(corpus.term_weights, corpus.vectors, self.is_counted, share)

    def subjects(self) -> tuple[Sequence[Subject], Floats]:
        return self._subjects

    def points(self, names: Sequence[str]) -> Floats:
        dimensions = len(self.space.origin)
        if self._embedder is None or not dimensions:
            return np.zeros((len(names), dimensions), dtype=np.float32)
        if new := [name for name in dict.fromkeys(names) if name not in self._points]:
            texts = [" ".join(self._own_words(name).values()) or name for name in new]
            # A name's capitals may be a heading's or a proper name's, so it stands for both spellings.
            texts = [text if text.islower() else f"{text} {text.lower()}" for text in texts]
            vectors = unit_rows(np.asarray(self._embedder.embed(texts), dtype=np.float32))
            self._points.update(zip(new, vectors * np.array(list(map(bool, new)))[:, None], strict=True))
        return np.array([self._points[name] for name in names]).reshape(len(names), dimensions)

    def affinity(self, sets: Floats) -> Floats:
        return self._mean_to_others(sets) - self._usual_similarity

    def evidence(self, names: Sequence[str]) -> Evidence:
        found = np.zeros((len(Evidence._fields), len(names), len(self._corpus)), dtype=np.float32)
        step = max(CELLS_AT_ONCE // max(len(self._corpus), 1), 1)
        for start in range(0, len(names), step):
            signals = self.signals(some := names[start : start + step])
            found[:, start : start + step] = chance("support", signals), signals["mention"], signals["cosine"]
            if (is_denied := contradictions(self._corpus, some)).any():
                found[:, start : start + step] *= ~is_denied
        return Evidence(*found)

    def signals(self, names: Sequence[str]) -> Signals:
        """What the support is computed from, each broadcasting to names × rows."""
        return {"mention": self._mentions(names), "cosine": self.points(names) @ self.space.points.T}

    def _mentions(self, names: Sequence[str]) -> Floats:
        """Names × rows: the prominence of a name's least prominent word."""
        known, stems = self._corpus.vocabulary.term_of_stem, [self._own_words(name) or [""] for name in names]
        terms = np.array([known.get(stem, -1) for own in stems for stem in own], dtype=int)
        places = (terms >= 0).nonzero()[0]
        words = Matrix.of_pairs(places, terms[places], np.ones(len(places)), (len(terms), len(known)))
        prominence = np.minimum(words @ self._by_term, 1, dtype=np.float32)
        return np.minimum.reduceat(prominence, np.cumsum([0, *map(len, stems[:-1])]))

    def _own_words(self, name: str) -> dict[str, str]:
        """A name's content words by their stems. The query's are left out, as every hit is about them."""
        corpus, reading = self._corpus, self._corpus.reader.read(name)
        words = dict(zip(reading.stems, reading.words, strict=True))
        return {stem: word for stem, word in words.items() if stem not in corpus.query_stems} or words

    def _mean_to_others(self, sets: Floats) -> Floats:
        """By sums over the sets, so that the cost grows with the list and not with its square."""
        sets, points, share = (sets * self.is_counted).astype(np.float32), self.space.points, self.space.vector_share
        words = self._corpus.tfidf
        sums = (1 - share) * ((words @ (words.T @ sets.T)).T - sets * (np.diff(words.indptr) > 0))
        sums += share * ((sets @ points) @ points.T - sets * np.vecdot(points, points))
        means: Floats = sums / np.maximum(sets.sum(axis=1, keepdims=True) - sets, 1)
        return means

    @lazy
    def _usual_similarity(self) -> Floats:
        return self._mean_to_others(np.ones((1, len(self._corpus))))

    @lazy
    def _by_term(self) -> Matrix:
        return Matrix.of(self._corpus.term_prominence).transposed()

    @lazy
    def _subjects(self) -> tuple[Sequence[Subject], Floats]:
        if self._general is None:
            return (), np.zeros((0, len(self._corpus)))
        return self._general.shares(self._corpus, self._embedder if self.knows_meaning else None)
