"""Groups thousands of documents, in time that grows little faster than their number."""

from dataclasses import dataclass

import numpy as np

from es_topiclabel.plugin import Corpus, Floats, Ints
from es_topiclabel_semantic.long_lists.anchors import nearest_two, place_anchors
from es_topiclabel_semantic.long_lists.merging import communities, themes_of, without_splits
from es_topiclabel_semantic.long_lists.points import Points, centroids

ANCHORS = 3
"""Times the root of the number of documents, and at least times the wanted number of groups."""
SMALLEST_GROUP = 4
"""Among thousands of documents, fewer are alike by chance."""
WORD_SHARE = 0.4
"""The share of the words in a document's final choice of a group."""


@dataclass(frozen=True)
class Grouping:
    groups: list[Ints]
    """Disjoint sets of rows, each in rising order; the largest first."""
    themes: list[list[int]]
    """For each broad theme, the places of its groups; the largest first. Every group is in one theme."""


def group_long_list(
    corpus: Corpus,
    rows: Ints,
    vectors: Floats | None,
    wanted: int | None = None,
    *,
    wanted_themes: int | None = None,
    by_model: bool = False,
) -> Grouping:
    """Fine groups of these distinct rows, and themes over them.

    `vectors` has a row for each row of the corpus. `by_model` says that they are not the static ones.
    """
    points = Points.of(corpus.tfidf[rows], None if vectors is None else vectors[rows], by_model)
    rows, size = rows[points.places], len(points.places)
    if size < 2:
        return Grouping([], [])
    anchors = place_anchors(points.vectors, min(ANCHORS * max(round(size**0.5), wanted or 0), size // 2))
    nearest, similarities = nearest_two(points.vectors, anchors)
    assignments = communities(anchors, nearest, similarities, wanted)[nearest[0]]
    if not wanted:
        assignments = without_splits(points.vectors, assignments)
    assignments = _settled(points, assignments)

    sizes = np.bincount(assignments)
    kept = (-sizes).argsort(kind="stable")[: np.count_nonzero(sizes >= SMALLEST_GROUP)]
    themes = themes_of(centroids(points.vectors, assignments)[kept], sizes[kept], wanted_themes)
    return Grouping([rows[assignments == number] for number in kept], themes)


def _settled(points: Points, assignments: Ints) -> Ints:
    """Each document moves to the group with the nearest centroid: first by its vector, then by its words too."""
    assignments = (points.vectors @ centroids(points.vectors, assignments).T).argmax(axis=1)
    similarity = points.vectors @ centroids(points.vectors, assignments).T
    similarity += points.words @ (centroids(points.words, assignments).T * (WORD_SHARE / (1 - WORD_SHARE)))
    settled: Ints = similarity.argmax(axis=1)
    return settled
