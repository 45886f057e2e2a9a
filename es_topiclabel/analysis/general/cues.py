"""Finds the cues of the general taxonomy in a corpus."""

from collections import defaultdict
from functools import cache
from itertools import chain, repeat
from typing import Any

import numpy as np

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.analysis.dictionary import Dictionary
from es_topiclabel.analysis.general import Subject, general_subjects
from es_topiclabel.analysis.traits import CONTENT
from es_topiclabel.base.arrays import Floats, Ints, Sparse, count_pairs, ranges, tally
from es_topiclabel.options import Options

RANK_HALVING = 20
"""The cue at this place in its list counts half as much as the first."""
PAIR_WEIGHT = 1.5
_PAIR = 1 << 24


class CueIndex:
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
        split = {cue: dictionary.split(cue) for subject in self.subjects for cue in (subject.name, *subject.cues)}
        words = list(dict.fromkeys(chain.from_iterable(split.values())))
        entry_of_word = dict(zip(words, dictionary.look_up(words), strict=True))
        for at, subject in enumerate(self.subjects):
            for rank, cue in enumerate((subject.name, *subject.cues)):
                entries = [entry_of_word[word] for word in split[cue]]
                # A pair with a stop word, such as "time off", would be mistaken for its other word.
                if 0 < len(entries) <= 2 and all(traits & CONTENT for _, traits in entries):
                    ranks[_key(*(self._word(stem) for stem, _ in entries))].setdefault(at, rank)
        self._keys = np.array([*sorted(ranks), np.iinfo(np.int64).max])
        """The last one matches nothing, and keeps every search inside the array."""
        self._weights = _cue_weights(self._keys[:-1], ranks, len(self.subjects))

    def matches(self, corpus: Corpus, prominence: Floats) -> tuple[Ints, Ints, Floats]:
        """For each cue in each row, and each subject that has it: the row, the subject and the weight."""
        tokens = corpus.tokens
        # A part of a list keeps the terms of the whole, so only those that it uses are looked up.
        word_of_term = np.bincount(tokens.term)
        used = word_of_term.nonzero()[0]
        stems = map(corpus.stems.__getitem__, used.tolist())
        word_of_term[used] = np.fromiter(map(self._word_of_stem.get, stems, repeat(0)), int, len(used))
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


cue_index = cache(CueIndex)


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
