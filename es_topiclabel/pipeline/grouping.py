"""Groups from the algorithm, in the shape that the request asks for."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.base import limits
from es_topiclabel.base.arrays import Floats, Ints, Mask
from es_topiclabel.contract.methods import Group
from es_topiclabel.pipeline.guards import blaming, checked_groups
from es_topiclabel.pipeline.request import RunningRequest
from es_topiclabel.topics.learning import assigned, with_profiles

SMALLEST_SPLIT_SHARE = 1 / 400
"""Of the whole list. Splitting smaller groups would end a long list's tree in thousands of chance pairs."""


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


def settled(corpus: Corpus, seeds: Sequence[Group], request: RunningRequest) -> list[Group]:
    """The topics that these trees are examples of, each with the rows that it draws."""
    support, smallest = request.support(corpus), request.options.min_cluster_size

    def large_enough(groups: Sequence[Group]) -> list[Group]:
        return [replace(one, children=large_enough(one.children)) for one in groups if len(one.rows) >= smallest]

    groups = with_profiles(corpus, seeds, support)
    while groups:
        request.check_time()
        drawn = assigned(groups, support.space)
        # The rows of a topic that goes may be drawn by another.
        if count_all(groups := large_enough(drawn)) == count_all(drawn):
            break
    return groups


def count_all(groups: Sequence[Group]) -> int:
    return sum(1 + count_all(group.children) for group in groups)


def with_leftovers(corpus: Corpus, groups: Sequence[Group], request: RunningRequest) -> list[Group]:
    """Each row outside all groups joins the most similar one; a row that resembles none joins the first."""
    support, is_left = request.support(corpus), np.ones(len(corpus), dtype=bool)
    is_left[np.concatenate([group.rows for group in groups])] = False
    groups, grown = with_profiles(corpus, groups, support), []
    for group, drawn in zip(groups, assigned(groups, support.space, assign_all=True), strict=True):
        is_new = is_left[drawn.rows]
        rows = np.append(group.rows, drawn.rows[is_new])
        strengths = np.append(strengths_of(group), strengths_of(drawn)[is_new])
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
    own, request = corpus.subset(parent.rows, [label] if label else []), request.under(label or "")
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
