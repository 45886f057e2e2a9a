"""Finds the words of many topics in a corpus."""

from collections.abc import Iterable, Sequence
from itertools import islice, repeat

import numpy as np
from scipy.sparse import csr_array

from es_topiclabel.analysis.corpus import SUBLINEAR, Corpus
from es_topiclabel.analysis.dictionary import Dictionary
from es_topiclabel.analysis.ngrams import find_runs
from es_topiclabel.analysis.traits import PUNCTUATION
from es_topiclabel.base.arrays import Sparse, presence, tally
from es_topiclabel.options import Options
from es_topiclabel.topics.parts import Word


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
        # Forms with one stem are one column, which counts once.
        self._words_of_columns = presence(
            tally(np.array(columns, int), np.array(numbers, int), (self._width, len(words)))
        )
        places = (np.arange(len(words)), [owner for owner, _, _ in words])
        self.weights = csr_array(
            ([weight for *_, weight in words], places), shape=(len(words), len(topics)), dtype=float
        )
        """Words × topics."""
        self.deciding = (self.weights >= 1).astype(float)

    def matches(self, corpus: Corpus) -> Sparse:
        """Rows × words: as `Corpus.term_weights`, over all forms of a word."""
        columns = np.fromiter(map(self._column_of_stem.get, corpus.stems, repeat(-1)), np.intp)[corpus.tokens.term]
        places = (columns >= 0).nonzero()[0]
        columns = columns[places]
        known = corpus.vocabulary.term_of_stem
        if phrases := {stems: at for stems, at in self._phrases.items() if all(map(known.__contains__, stems))}:
            runs = [tuple(map(known.__getitem__, stems)) for stems in phrases]
            which, starts = find_runs(corpus.tokens, runs)
            places = np.append(places, starts)
            columns = np.append(columns, np.array(list(phrases.values()))[which])
        shape = len(corpus), self._width
        sums = (
            tally(corpus.tokens.row[places], columns, shape, corpus.token_prominence[places]) @ self._words_of_columns
        )
        sums.sort_indices()
        return corpus.scaled(sums.power(SUBLINEAR))

    @property
    def _width(self) -> int:
        return len(self._column_of_stem) + len(self._phrases)

    def _column(self, stems: list[str]) -> int:
        if len(stems) == 1:
            return self._column_of_stem.setdefault(stems[0], self._width)
        return self._phrases.setdefault(tuple(stems), self._width)
