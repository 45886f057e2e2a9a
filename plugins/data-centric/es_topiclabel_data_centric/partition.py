"""From each row's cluster number to groups, and the sums of their rows."""

from collections.abc import Iterator, Sequence

import numpy as np

from es_topiclabel.plugin import Corpus, Floats, Group, Ints, Sparse, sum_rows, unit_rows


def parts(assignments: Ints) -> list[Ints]:
    """The rows of each cluster number that occurs."""
    return [(assignments == cluster).nonzero()[0] for cluster in np.unique(assignments)]


def group_sums(matrix: Sparse, groups: Sequence[Group]) -> Iterator[Floats]:
    """One at a time: the phrase counts of 500 groups of long documents would take gigabytes."""
    return (sum_rows(matrix, [group.rows])[0] for group in groups)


def centroid_similarity(matrix: Sparse, rows: Ints) -> Floats:
    """The cosine of every row with the centroid of some."""
    return np.asarray(matrix @ unit_rows(sum_rows(matrix, [rows]))[0])


def as_groups(corpus: Corpus, row_sets: list[Ints]) -> list[Group]:
    """Largest first, with each row's cosine to its centroid as its strength."""
    row_sets = sorted(row_sets, key=len, reverse=True)
    return [Group(rows, strengths=centroid_similarity(corpus.tfidf, rows)[rows]) for rows in row_sets]
