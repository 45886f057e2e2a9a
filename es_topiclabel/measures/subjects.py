"""Which subjects of the general taxonomy each document is about."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import repeat
from typing import Any

import numpy as np

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.analysis.dictionary import Dictionary
from es_topiclabel.analysis.general import Subject, general_subjects
from es_topiclabel.analysis.traits import CONTENT
from es_topiclabel.arrays import Floats, Ints, Sparse, count_pairs, ranges, tally, top, unit_rows
from es_topiclabel.contract.methods import Embedder
from es_topiclabel.options import Options

# A subject's score for a document is its cues' weight, for the document's length, plus the cosine of their vectors.
CUE_WEIGHT = 0.85
SHARPNESS = 30
"""Turns scores into probabilities."""
NO_SUBJECT = 0.1
"""The score of the chance that a document is about none of them."""
MEANINGLESS_COSINE = 0.1
"""What a good match's cosine would add, and the cues must make up for where there are no vectors."""
RANK_HALVING = 20
"""The cue at this place in its list counts half as much as the first."""
PAIR_WEIGHT = 1.5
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
    index = _cue_index(corpus.language)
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
    if embedder and (vectors := corpus.vectors) is not None:
        scores[:-1] += _subject_vectors(embedder, corpus.language)[shortlist] @ vectors.T
        scores[-1] = NO_SUBJECT + MEANINGLESS_COSINE
    else:
        scores[-1] = NO_SUBJECT
    chances = np.exp(SHARPNESS * (scores - scores.max(axis=0)))
    chances /= chances.sum(axis=0)
    covers = index.covers[:, shortlist]
    met = np.flatnonzero(covers.any(axis=1)).tolist()
    place_of_stems = {index.name_stems[at]: place for place, at in enumerate(met)}
    return SubjectShares([index.subjects[at] for at in met], covers[met] @ chances[:-1], place_of_stems)


class _CueIndex:
    """The cues of one language, by their stems."""

    def __init__(self, language: str) -> None:
        self.subjects = general_subjects(language)
        self.covers = _covers(self.subjects)
        self._word_of_stem: dict[str, int] = {}
        ranks: defaultdict[int, dict[int, int]] = defaultdict(dict)
        dictionary = Dictionary(language, Options(), ())
        self.name_stems = [
            tuple(stem for stem, traits in dictionary.look_up(dictionary.split(subject.name)) if traits & CONTENT)
            for subject in self.subjects
        ]
        for at, subject in enumerate(self.subjects):
            for rank, cue in enumerate((subject.name, *subject.cues)):
                entries = dictionary.look_up(dictionary.split(cue))
                # A pair with a stop word, such as "time off", would be mistaken for its other word.
                if 0 < len(entries) <= 2 and all(traits & CONTENT for _, traits in entries):
                    ranks[_key(*(self._word(stem) for stem, _ in entries))].setdefault(at, rank)
        self._keys = np.array([*sorted(ranks), np.iinfo(np.int64).max])
        """The last one matches nothing, and keeps every search inside the array."""
        self._weights = _cue_weights(self._keys[:-1], ranks, len(self.subjects))

    def matches(self, corpus: Corpus, prominence: Floats) -> tuple[Ints, Ints, Floats]:
        """For each cue in each row, and each subject that has it: the row, the subject and the weight."""
        tokens = corpus.tokens
        word_of_term = np.fromiter(map(self._word_of_stem.get, corpus.stems, repeat(0)), int, len(corpus.stems))
        words = word_of_term[tokens.term] * (prominence > 0)
        singles = words.nonzero()[0]
        pairs = singles[:-1][np.diff(singles) == 1]
        places = np.concatenate([singles, pairs])
        keys = np.concatenate([_key(words[singles]), _key(words[pairs], words[pairs + 1])])
        cues: Ints = self._keys.searchsorted(keys)
        is_cue = self._keys[cues] == keys
        rows, cues, counts = count_pairs(tokens.row[places[is_cue]], cues[is_cue], prominence[places[is_cue]])
        sublinear = np.minimum(counts, 1) + np.log(np.maximum(counts, 1))

        starts = self._weights.indptr[cues]
        lengths = self._weights.indptr[cues + 1] - starts
        entries = ranges(starts, lengths)
        weights = self._weights.data[entries] * sublinear.repeat(lengths)
        return rows.repeat(lengths), self._weights.indices[entries], weights

    def _word(self, stem: str) -> int:
        """Numbers start at 1, so that 0 can stand for any other word."""
        return self._word_of_stem.setdefault(stem, len(self._word_of_stem) + 1)


_cue_index = cache(_CueIndex)
_PAIR = 1 << 24


def _key(first: Any, second: Any = 0) -> Any:
    """One number for a word or a pair of words, or for each of arrays of them."""
    return second * _PAIR + first


def _cue_weights(keys: Ints, ranks: dict[int, dict[int, int]], subject_count: int) -> Sparse:
    """Cues × subjects. A cue counts less the later it stands in a list, and the more subjects share it."""
    entries = [(cue, *entry) for cue, key in enumerate(keys.tolist()) for entry in ranks[key].items()]
    cues, subjects, rank = np.array(entries, dtype=int).reshape(-1, 3).T
    weights = np.where(keys[cues] >= _PAIR, PAIR_WEIGHT, 1) / (1 + rank / RANK_HALVING) / np.bincount(cues)[cues] ** 0.5
    return tally(cues, subjects, (len(keys), subject_count), weights)


def _covers(subjects: tuple[Subject, ...]) -> Floats:
    """Subjects × subjects: 1 where the first is the second, or one of its ancestors."""
    places = {subject.id: at for at, subject in enumerate(subjects)}
    covers = np.eye(len(subjects), dtype=np.float32)
    for at, subject in enumerate(subjects):
        while subject.parent:
            covers[places[subject.parent], at] = 1
            subject = subjects[places[subject.parent]]
    return covers


@lru_cache(maxsize=8)
def _subject_vectors(embedder: Embedder, language: str) -> Floats:
    texts = [" ".join([subject.name.lower(), *subject.cues]) for subject in general_subjects(language)]
    return unit_rows(np.asarray(embedder.embed(texts), dtype=np.float32))
