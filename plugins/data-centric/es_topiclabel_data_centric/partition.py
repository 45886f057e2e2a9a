"""From each row's cluster number to groups."""

import numpy as np

from es_topiclabel.plugin import Corpus, Group, Ints, sum_rows, unit_rows


def parts(homes: Ints) -> list[Ints]:
    """The places of each number that occurs."""
    return [(homes == home).nonzero()[0] for home in np.bincount(homes).nonzero()[0]]


def as_groups(corpus: Corpus, row_sets: list[Ints]) -> list[Group]:
    """Largest first, with each row's cosine to its centroid as its strength."""
    row_sets = sorted(row_sets, key=len, reverse=True)
    likeness = corpus.tfidf @ unit_rows(sum_rows(corpus.tfidf, row_sets)).T
    return [Group(rows, strengths=likeness[rows, at]) for at, rows in enumerate(row_sets)]
