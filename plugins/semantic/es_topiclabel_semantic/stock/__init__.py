"""Stock names: model-written topics in their usual wording. One is a candidate where documents have all its words."""

from functools import cache
from importlib.resources import files
from itertools import repeat

import numpy as np

from es_topiclabel.plugin import Corpus, Ints, Sparse, analyse_texts, tally


class Stock:
    def __init__(self, language: str) -> None:
        file = files(__name__) / f"{language}.txt"
        self._names = list(map(str.strip, file.read_text(encoding="utf-8").split(";")[:-1])) if file.is_file() else []
        [(corpus, _)] = analyse_texts([""], language=language, embedder="none")
        stems_of = cache(corpus.stems_of)
        self._place_of_stem: dict[str, int] = {}
        pairs = [
            (at, self._place_of_stem.setdefault(stem, len(self._place_of_stem)))
            for at, name in enumerate(self._names)
            for word in name.split()
            for stem in stems_of(word)
        ]
        self._owners, self._stems = np.array(pairs, dtype=int).reshape(-1, 2).T

    def within(self, corpus: Corpus, terms: Ints) -> tuple[list[str], Sparse, list[tuple[int, ...]]]:
        """The names that consist of these terms, names × terms, and each one's terms in order."""
        places = np.fromiter(map(self._place_of_stem.get, map(corpus.stems.__getitem__, terms), repeat(-1)), int)
        term_of_place = np.full(len(self._place_of_stem) + 1, -1)
        term_of_place[places] = terms
        words = term_of_place[self._stems]
        kept = np.bincount(self._owners, words < 0)[self._owners] == 0
        found, owners = np.unique(self._owners[kept], return_inverse=True)
        runs = [tuple(run.tolist()) for run in np.split(words[kept], np.bincount(owners).cumsum())[:-1]]
        return [self._names[at] for at in found], tally(owners, words[kept], (len(found), len(corpus.stems))), runs


stock_of = cache(Stock)
