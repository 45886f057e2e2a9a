"""Whether a name is true of a document: by its words, its meaning, its subject and its company."""

from collections.abc import Sequence

import numpy as np

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.analysis.general import Subject
from es_topiclabel.base.arrays import Floats, Ints, count_pairs, unit_rows
from es_topiclabel.base.lazy import lazy
from es_topiclabel.contract.methods import Embedder
from es_topiclabel.contract.support import Evidence
from es_topiclabel.measures.denials import contradictions
from es_topiclabel.measures.fitted import Signals, chance
from es_topiclabel.measures.prominence import LEAD_WORDS, token_prominence
from es_topiclabel.measures.similarity import Similarity
from es_topiclabel.measures.subjects import SubjectShares, subject_shares

VECTOR_SHARE, STORED_VECTOR_SHARE = 0.45, 0.85
"""Of meaning in the similarity of two documents; the rest is the words that they share."""
FEW_TEXTS = 10
SHORT_ANSWER_WORDS = 3
CELLS_AT_ONCE = 500_000


class CorpusSupport:
    """Judges any names against the rows of one corpus."""

    def __init__(self, corpus: Corpus, embedder: Embedder | None, *, has_stored_vectors: bool) -> None:
        self._corpus = corpus
        self._known: dict[str, Floats] = {}
        is_understood = embedder is not None and embedder.understands(corpus.language)
        vectors = corpus.vectors if is_understood or has_stored_vectors else None
        self._embedder = embedder if vectors is not None else None
        is_stored = has_stored_vectors and vectors is not None

        is_counted = corpus.has_text | vectors.any(axis=1) if is_stored and vectors is not None else corpus.has_text
        is_original = corpus.originals == np.arange(len(corpus))
        # Copies make no topic, unless the list is little but copies, or they are answers that people give alike.
        if not is_stored and np.count_nonzero(is_original) >= min(FEW_TEXTS, len(corpus) / 2):
            is_counted = is_counted & (is_original | (self._word_counts <= SHORT_ANSWER_WORDS))
        self.vectors, self.is_counted = vectors, is_counted
        self._similarity = Similarity(corpus, vectors, STORED_VECTOR_SHARE if is_stored else VECTOR_SHARE, is_counted)

    def affinity(self, sets: Floats) -> Floats:
        return self._similarity.affinity(sets)

    def subjects(self) -> tuple[Sequence[Subject], Floats]:
        return self._subjects.subjects, self._subjects.shares

    def as_subjects(self, names: Sequence[str]) -> Floats:
        """Names × rows: each row's share in the subject of that name; 0 for a name that is no subject's."""
        shares = np.zeros((len(names), len(self._corpus)), dtype=np.float32)
        places = np.array([self._subjects.place_of(self._corpus.stems_of(name)) for name in names], dtype=int)
        shares[places >= 0] = self._subjects.shares[places[places >= 0]]
        return shares

    @lazy
    def _subjects(self) -> SubjectShares:
        return subject_shares(self._corpus, self._prominence, self._embedder)

    def evidence(self, names: Sequence[str]) -> Evidence:
        """Each name is judged once, and remembered."""
        new = [name for name in dict.fromkeys(names) if name not in self._known]
        step = max(CELLS_AT_ONCE // max(len(self._corpus), 1), 1)
        for start in range(0, len(new), step):
            some = new[start : start + step]
            signals, mention = self.signals(some)
            arrays = np.stack([chance("support", signals), mention, signals["cosine"]], axis=1, dtype=np.float32)
            arrays *= ~contradictions(self._corpus, some)[:, None]
            self._known.update(zip(some, arrays, strict=True))
        known = np.array([self._known[name] for name in names], dtype=np.float32)
        return Evidence(*known.reshape(len(names), len(Evidence._fields), len(self._corpus)).swapaxes(0, 1))

    def signals(self, names: Sequence[str]) -> tuple[Signals, Floats]:
        """What the support is computed from, each broadcasting to names × rows; and the mentions."""
        words = list(map(self._own_words, names))
        stems = list(map(tuple, words))
        mention = self._mentions(stems)
        subject = self.as_subjects(names)
        # A name's carriers are the rows that have its words or its subject.
        carriers = np.maximum(mention, subject)
        affinity = np.maximum(self.affinity(carriers), 0)
        usual_affinity = np.vecdot(affinity, carriers) / np.maximum(carriers.sum(axis=1), 1)
        signals = {
            "carrier": carriers,
            "subject": subject,
            "affinity_to_carriers": np.sqrt(affinity),
            "as_close_as_carriers": np.minimum(affinity / (usual_affinity[:, None] + 0.005), 1.2),
            "cosine": self._cosines([" ".join(own.values()) or name for own, name in zip(words, names, strict=True)]),
            "has_cosine": self._embedder is not None,
            "mention_in_long_text": mention * self._length,
            "several_words": np.array([len(own) > 1 for own in stems])[:, None],
        }
        return signals, mention

    def _mentions(self, stems: Sequence[tuple[str, ...]]) -> Floats:
        """Names × rows: the product of the prominence of a name's words."""
        numbers: dict[str, int] = {}
        words = np.array([numbers.setdefault(stem, len(numbers)) for own in stems for stem in own], dtype=int)
        uses = np.zeros((len(stems), len(numbers)), dtype=np.float32)
        uses[np.arange(len(stems)).repeat(list(map(len, stems))), words] = 1
        log_prominence = np.log(self._prominence_of(list(numbers)) + 1e-12)
        mentions: Floats = np.exp(uses @ log_prominence) * uses.any(axis=1, keepdims=True)
        # What is left of an absent word would become subnormal numbers, which slow every later product.
        mentions[mentions < 1e-9] = 0
        return mentions

    def _prominence_of(self, stems: Sequence[str]) -> Floats:
        """Stems × rows, from 0 to 1."""
        known = self._corpus.vocabulary.term_of_stem
        rows, terms, sums = self._term_prominence
        # A stem that no document has goes to the spare last place.
        places = np.full(len(known) + 1, -1)
        places[[known.get(stem, -1) for stem in stems]] = np.arange(len(stems))
        wanted = (places[terms] >= 0).nonzero()[0]
        prominence = np.zeros((len(stems), len(self._corpus)), dtype=np.float32)
        prominence[places[terms[wanted]], rows[wanted]] = np.minimum(sums[wanted], 1)
        return prominence

    def _cosines(self, names: Sequence[str]) -> Floats:
        vectors = self.vectors
        if self._embedder is None or vectors is None:
            return np.zeros((len(names), len(self._corpus)), dtype=np.float32)
        return unit_rows(np.asarray(self._embedder.embed(names), dtype=np.float32)) @ vectors.T

    def _own_words(self, name: str) -> dict[str, str]:
        """A name's content words by their stems. The query's are left out, as every hit is about them."""
        corpus, reading = self._corpus, self._corpus.reader.read(name)
        words = dict(zip(reading.stems, reading.words, strict=True))
        return {stem: word for stem, word in words.items() if stem not in corpus.query_stems} or words

    @lazy
    def _prominence(self) -> Floats:
        return token_prominence(self._corpus)

    @lazy
    def _word_counts(self) -> Ints:
        return np.bincount(self._corpus.tokens.row, minlength=len(self._corpus))

    @lazy
    def _length(self) -> Floats:
        return np.log(np.maximum(self._word_counts, 1) / LEAD_WORDS, dtype=np.float32)

    @lazy
    def _term_prominence(self) -> tuple[Ints, Ints, Floats]:
        tokens, kept = self._corpus.tokens, self._prominence.nonzero()[0]
        return count_pairs(tokens.row[kept], tokens.term[kept], self._prominence[kept])
