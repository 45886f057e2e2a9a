"""Stock names: model-written topics in their usual wording. One is a candidate where documents have all its words."""

from functools import cache
from importlib.resources import files
from itertools import repeat

import numpy as np

from es_topiclabel.plugin import Corpus, Ints, content_stems

MOST_WORDS = 4


class Stock:
    def __init__(self, language: str) -> None:
        file = files(__name__) / f"{language}.txt"
        self._names = list(map(str.strip, file.read_text(encoding="utf-8").split(";")[:-1])) if file.is_file() else []
        owners, stems, self._place_of_stem = content_stems(self._names, language)
        fits = np.bincount(owners)[owners] <= MOST_WORDS
        owners, stems = owners[fits], stems[fits]
        self._stems = np.full((MOST_WORDS, len(self._names)), -1)
        self._stems[np.arange(len(owners)) - owners.searchsorted(owners), owners] = stems

    def within(self, corpus: Corpus, terms: Ints) -> tuple[list[str], Ints]:
        """The names that consist of these terms, and a column for each: its terms in order, and then -1s."""
        stems = map(corpus.stems.__getitem__, terms.tolist())
        term_of_place = np.full(len(self._place_of_stem) + 1, -1)
        term_of_place[np.fromiter(map(self._place_of_stem.get, stems, repeat(-1)), int)] = terms
        term_of_place[-1] = -1
        found = (term_of_place[self._stems[0]] >= 0).nonzero()[0]
        for places in self._stems[1:]:
            found = found[(places[found] < 0) | (term_of_place[places[found]] >= 0)]
        return [self._names[at] for at in found.tolist()], term_of_place[self._stems[:, found]]


stock_of = cache(Stock)
