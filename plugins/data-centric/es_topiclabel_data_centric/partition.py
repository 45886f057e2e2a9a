"""From each row's cluster number to groups."""

import numpy as np

from es_topiclabel.plugin import Corpus, Floats, Group, Ints, Sparse, unit_rows
from es_topiclabel_data_centric.sums import sums_in_blocks


def parts(assignments: Ints) -> list[Ints]:
    """The rows of each cluster number that occurs."""
    return [(assignments == cluster).nonzero()[0] for cluster in np.bincount(assignments).nonzero()[0]]


def centroid_similarity(matrix: Sparse, row_sets: list[Ints]) -> Floats:
    """Rows × sets: the cosine of each row with the centroid of each set."""
    return np.hstack([matrix @ unit_rows(sums).T for sums in sums_in_blocks(matrix, row_sets)])


def as_groups(corpus: Corpus, row_sets: list[Ints]) -> list[Group]:
    """Largest first, with each row's cosine to its centroid as its strength."""
    row_sets = sorted(row_sets, key=len, reverse=True)
    similarity = centroid_similarity(corpus.tfidf, row_sets)
    return [Group(rows, strengths=similarity[rows, at]) for at, rows in enumerate(row_sets)]
