"""Groups from the algorithm, in the shape that the request asks for."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.base import limits
from es_topiclabel.base.arrays import Floats, Ints, Mask, tally, unit_rows
from es_topiclabel.contract.methods import Group
from es_topiclabel.pipeline.guards import blaming, checked_groups
from es_topiclabel.pipeline.request import RunningRequest

SMALLEST_SPLIT_SHARE = 1 / 400
"""Of the whole list. Splitting smaller groups would end a long list's tree in thousands of chance pairs."""
CENTRE_SHARE = 0.8
"""Of the mean vector. With all of it taken away, a group of nearly all rows would have no direction left."""


def form_groups(corpus: Corpus, request: RunningRequest) -> list[Group]:
    """One level of groups."""
    may_belong = corpus.has_text
    if may_belong.any() and request.options.vector_field and corpus.vectors is not None:
        may_belong = may_belong | corpus.vectors.any(axis=1)
    if not may_belong.any():
        return []
    request.check_time()
    clusterer = request.clusterer(request.options.algorithm)
    with blaming(clusterer):
        groups = checked_groups(clusterer.cluster(corpus, request), len(corpus))
    return _in_shape(groups, may_belong, request)


def with_children(corpus: Corpus, groups: Sequence[Group], request: RunningRequest, depth: int) -> list[Group]:
    """The groups as trees of `depth` levels."""
    fewest = max(2 * request.options.min_cluster_size, 4, round(SMALLEST_SPLIT_SHARE * len(corpus)))
    return _trees(corpus, groups, request, depth, fewest)


def with_leftovers(corpus: Corpus, groups: Sequence[Group]) -> list[Group]:
    """Each row outside all groups joins the most similar one; a row that resembles none joins the first."""
    is_left = np.ones(len(corpus), dtype=bool)
    for group in groups:
        is_left[group.rows] = False
    left = is_left.nonzero()[0]
    similarity = _similarity_to_centroids(corpus, left, groups)
    nearest = similarity.argmax(axis=1)
    grown = []
    for at, group in enumerate(groups):
        rows = np.append(group.rows, left[nearest == at])
        strengths = np.append(strengths_of(group), similarity[nearest == at, at].clip(0, 1))
        grown.append(replace(group, rows=np.sort(rows), strengths=strengths[rows.argsort()]))
    return grown


def strengths_of(group: Group) -> Floats:
    return np.ones(len(group.rows)) if group.strengths is None else group.strengths


def renumbered(groups: Sequence[Group], new_rows: Ints) -> list[Group]:
    """The same trees in the rows of another corpus."""
    return [
        replace(group, rows=new_rows[group.rows], children=renumbered(group.children, new_rows)) for group in groups
    ]


def inside(parent: Group, row_count: int) -> list[Group]:
    """A group's children in the rows of its own corpus."""
    new_rows = np.zeros(row_count, dtype=int)
    new_rows[parent.rows] = np.arange(len(parent.rows))
    return renumbered(parent.children, new_rows)


def _similarity_to_centroids(corpus: Corpus, rows: Ints, groups: Sequence[Group]) -> Floats:
    """Rows × groups. Vectors are seen from the list's centre, or the vaguest group would be nearest to everything."""
    owners = np.arange(len(groups)).repeat([len(group.rows) for group in groups])
    members = tally(owners, np.concatenate([group.rows for group in groups]), (len(groups), len(corpus)))
    sums = members @ corpus.tfidf
    by_words: Floats = (corpus.tfidf[rows] @ sums.T).toarray() / np.sqrt((sums * sums).sum(axis=1)).clip(1e-9)
    if (vectors := corpus.vectors) is None:
        return by_words
    centred = unit_rows((vectors - CENTRE_SHARE * vectors.mean(axis=0)) * vectors.any(axis=1, keepdims=True))
    by_meaning: Floats = centred[rows] @ unit_rows(members @ centred).T
    return ((by_words + by_meaning) / 2).round(4)


def _trees(corpus: Corpus, groups: Sequence[Group], request: RunningRequest, depth: int, fewest: int) -> list[Group]:
    """A group of `fewest` rows or more is clustered again, unless it came with children."""
    if depth == 1:
        return [replace(group, children=()) if group.children else group for group in groups]
    return [replace(group, children=_children(corpus, group, request, depth - 1, fewest)) for group in groups]


def _children(corpus: Corpus, parent: Group, request: RunningRequest, depth: int, fewest: int) -> list[Group]:
    if parent.children:
        is_member = np.zeros(len(corpus), dtype=bool)
        is_member[parent.rows] = True
        return _trees(corpus, _in_shape(parent.children, is_member, request), request, depth, fewest)
    if len(parent.rows) < fewest:
        return []
    label = parent.labels[0].text if parent.labels else None
    own, request = corpus.subset(parent.rows, [label] if label else []), request.under(label)
    children = [child for child in form_groups(own, request) if len(child.rows) < len(own)]
    # One child alone divides nothing.
    return renumbered(_trees(own, children, request, depth, fewest), parent.rows) if len(children) > 1 else []


def _in_shape(groups: Sequence[Group], may_belong: Mask, request: RunningRequest) -> list[Group]:
    shaped = []
    for group in groups:
        kept = may_belong[group.rows]
        if np.count_nonzero(kept) < len(kept):
            group = replace(group, rows=group.rows[kept], strengths=strengths_of(group)[kept])
        if len(group.rows) >= request.options.min_cluster_size:
            shaped.append(group)
    return shaped[: request.options.max_clusters or limits.MAX_CLUSTERS]
