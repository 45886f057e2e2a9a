"""Which subjects of the general taxonomy each document is about."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.analysis.general import Subject, general_subjects
from es_topiclabel.analysis.general.cues import cue_index
from es_topiclabel.base.arrays import Floats, top, unit_rows
from es_topiclabel.contract.methods import Embedder

# A subject's score for a document is its cues' weight, for the document's length, plus the cosine of their vectors.
CUE_WEIGHT = 0.85
SHARPNESS = 30
"""Turns scores into probabilities."""
NO_SUBJECT, NO_SUBJECT_WITH_VECTORS = 0.1, 0.3
"""The score of the chance that a document is about none of them."""
LONGEST_SHORTLIST = 250
SHORTLIST = 6
"""Times the root of the number of documents: so many subjects, those that the list's words point to most, compete."""


@dataclass(frozen=True)
class SubjectShares:
    subjects: list[Subject]
    shares: Floats
    """Subjects × rows: the chance that the row is about the subject, or about a narrower one."""
    place_of_stems: dict[tuple[str, ...], int]

    def place_of(self, stems: tuple[str, ...]) -> int:
        """The place of the subject whose name has these stems, or -1."""
        return self.place_of_stems.get(stems, -1)


def subject_shares(corpus: Corpus, prominence: Floats, embedder: Embedder | None) -> SubjectShares:
    """`prominence` is that of each token. The embedder must be the one behind the corpus's vectors."""
    index = cue_index(corpus.language)
    rows, subjects, weights = index.matches(corpus, prominence)
    weights = weights / np.sqrt(np.bincount(corpus.tokens.row, prominence, len(corpus)) + 2)[rows]
    totals = np.bincount(subjects, weights, len(index.subjects)).astype(float)
    shortlist = top(totals, min(round(SHORTLIST * len(corpus) ** 0.5), LONGEST_SHORTLIST))
    places = np.full(len(index.subjects), len(shortlist))
    places[shortlist] = np.arange(len(shortlist))

    # The last line collects the other subjects' cues, and then stands for "no subject".
    shape = len(shortlist) + 1, len(corpus)
    sums = np.bincount(places[subjects] * shape[1] + rows, CUE_WEIGHT * weights, shape[0] * shape[1])
    scores: Floats = sums.reshape(shape).astype(np.float32)
    if embedder and len(shortlist) and (vectors := corpus.vectors) is not None:
        scores[:-1] += _subject_vectors(embedder, corpus.language, shortlist.tolist()) @ vectors.T
        scores[-1] = NO_SUBJECT_WITH_VECTORS
    else:
        scores[-1] = NO_SUBJECT
    chances = np.exp(SHARPNESS * (scores - scores.max(axis=0)))
    chances /= chances.sum(axis=0)
    covers = index.covers[:, shortlist]
    met = np.flatnonzero(covers.any(axis=1)).tolist()
    place_of_stems = {index.name_stems[at]: place for place, at in enumerate(met)}
    return SubjectShares([index.subjects[at] for at in met], covers[met] @ chances[:-1], place_of_stems)


def _subject_vectors(embedder: Embedder, language: str, places: list[int]) -> Floats:
    """Each is embedded when it is first shortlisted: all at once would take a sentence model many seconds."""
    known, subjects = _known_vectors(embedder, language), general_subjects(language)
    if new := [at for at in places if at not in known]:
        texts = [" ".join([subjects[at].name.lower(), *subjects[at].cues]) for at in new]
        known.update(zip(new, unit_rows(np.asarray(embedder.embed(texts), dtype=np.float32)), strict=True))
    return np.array([known[at] for at in places])


@lru_cache(maxsize=8)
def _known_vectors(embedder: Embedder, language: str) -> dict[int, Floats]:
    return {}
