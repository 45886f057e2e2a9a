"""Finds the words of many topics in a corpus."""

from collections.abc import Iterable, Sequence
from itertools import islice, repeat

import numpy as np
from scipy.sparse import csr_array

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.analysis.dictionary import Dictionary
from es_topiclabel.analysis.ngrams import find_runs
from es_topiclabel.analysis.traits import PUNCTUATION
from es_topiclabel.base.arrays import Ints, Sparse
from es_topiclabel.options import Options
from es_topiclabel.topics.word_rule import Word


class WordIndex:
    """Words are stored as people write them, and stemmed here, so a set outlives any change to the stemmers."""

    def __init__(self, topics: Sequence[Iterable[Word]], language: str, synonyms: tuple[str, ...]) -> None:
        dictionary = Dictionary(language, Options(synonyms=synonyms), ())
        words = [(owner, forms, weight) for owner, own in enumerate(topics) for forms, weight in own]
        self._column_of_stem: dict[str, int] = {}
        self._phrases: dict[tuple[str, ...], int] = {}
        columns, numbers = [], []
        forms = [(number, dictionary.split(form)) for number, (_, own, _) in enumerate(words) for form in own]
        entries = iter(dictionary.look_up([token for _, tokens in forms for token in tokens]))
        for number, tokens in forms:
            if stems := [stem for stem, traits in islice(entries, len(tokens)) if not traits & PUNCTUATION]:
                columns.append(self._column(stems))
                numbers.append(number)
        self._words_of_columns = _ones(columns, numbers, (self._width, len(words)))
        places = (np.arange(len(words)), [owner for owner, _, _ in words])
        self.weights = csr_array(
            ([weight for *_, weight in words], places), shape=(len(words), len(topics)), dtype=float
        )
        """Words × topics."""

    def matches(self, corpus: Corpus) -> Sparse:
        """Rows × words: 1 where a row has a word in any of its forms."""
        columns = np.fromiter(map(self._column_of_stem.get, corpus.stems, repeat(-1)), np.intp)[corpus.tokens.term]
        rows, columns = corpus.tokens.row[columns >= 0], columns[columns >= 0]
        known = corpus.vocabulary.term_of_stem
        if phrases := {stems: at for stems, at in self._phrases.items() if all(map(known.__contains__, stems))}:
            runs = [tuple(map(known.__getitem__, stems)) for stems in phrases]
            which, starts = find_runs(corpus.tokens, len(corpus.stems), runs)
            rows = np.append(rows, corpus.tokens.row[starts])
            columns = np.append(columns, np.array(list(phrases.values()))[which])
        has = _ones(rows, columns, (len(corpus), self._width)) @ self._words_of_columns
        has.data[:] = 1
        return has

    @property
    def _width(self) -> int:
        return len(self._column_of_stem) + len(self._phrases)

    def _column(self, stems: list[str]) -> int:
        if len(stems) == 1:
            return self._column_of_stem.setdefault(stems[0], self._width)
        return self._phrases.setdefault(tuple(stems), self._width)


def _ones(rows: Ints | list[int], columns: Ints | list[int], shape: tuple[int, int]) -> Sparse:
    return csr_array((np.ones(len(rows)), (rows, columns)), shape=shape)
