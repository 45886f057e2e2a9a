"""Learns from a group of documents, whoever formed it, what its topic is: a centre, telling words and a reach."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, starmap
from statistics import median

import numpy as np

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.analysis.space import Profile, Space, as_bytes
from es_topiclabel.base.arrays import (
    Floats,
    Ints,
    Matrix,
    count_pairs,
    entry_rows,
    membership,
    top,
)
from es_topiclabel.base.loops.matrices import paired_products
from es_topiclabel.contract.methods import Group
from es_topiclabel.contract.support import Support
from es_topiclabel.topics.model import Model, Tree, assign

MOST_WORDS = 150
LIGHTEST, HEAVIEST = 0.08, 0.99
"""A weight of 1 is for a person's words, which decide."""
CUE_WEIGHT = 0.5
"""What the words of the name, or of a cue, weigh at least between them."""
FITTING_SHARE = 0.45
"""Of the median member's similarity, what a document needs at least."""
LOWEST_BAR, HIGHEST_BAR = 0.15, 0.25
"""Bounds on that, as members may be nearly unrelated, or nearly copies."""


def with_profiles(corpus: Corpus, groups: Sequence[Group], support: Support) -> list[Group]:
    """The trees, with a profile for each group that lacks one. The groups of a level are learnt side by side."""
    if not groups:
        return []
    profiles = [group.profile for group in groups]
    if not all(profiles):
        profiles = [*_profiles(corpus, groups, support)]
    children = iter(with_profiles(corpus, [child for group in groups for child in group.children], support))
    return [
        replace(group, profile=profile, children=[next(children) for _ in group.children])
        for group, profile in zip(groups, profiles, strict=True)
    ]


def assigned(groups: Sequence[Group], space: Space, *, assign_all: bool = False) -> list[Group]:
    """The trees with the rows that their profiles draw, which is what a topic set of them would assign."""
    profiles: list[Profile] = []
    children: dict[int | None, list[int]] = {}
    parts: dict[int, list[int]] = {}

    def enter(siblings: Sequence[Group], parent: int | None) -> None:
        for group in siblings:
            assert group.profile
            children.setdefault(parent, []).append(at := len(profiles))
            profiles.append(group.profile)
            enter(group.children, at)
            parts[at] = list(range(at, len(profiles)))

    def filled(siblings: Sequence[Group], parent: int | None) -> list[Group]:
        return [
            replace(group, rows=members[at][0], strengths=members[at][1], children=filled(group.children, at))
            for group, at in zip(siblings, children.get(parent, ()), strict=True)
        ]

    enter(groups, None)
    bars = np.array([-np.inf if assign_all else profile.min_similarity for profile in profiles])
    members = assign(space, _model(profiles, space), Tree(children, parts, bars), {})
    return filled(groups, None)


def _profiles(corpus: Corpus, groups: Sequence[Group], support: Support) -> list[Profile]:
    space = support.space
    seeds = [own if len(own := group.rows[support.is_counted[group.rows]]) else group.rows for group in groups]
    members, words = membership(seeds, len(corpus)), Matrix.of(space.words)
    owners, rows = entry_rows(members), members.indices
    # The name counts as one more document.
    sums = members @ space.points + support.points([group.labels[0].text if group.labels else "" for group in groups])
    # One entry for each group and each word of its members.
    used = members.through(words)
    group_of, terms, counts = count_pairs(entry_rows(used), used.indices)
    overall = np.bincount(words.indices, support.is_counted[entry_rows(words)])[terms]
    shares = np.minimum(np.diff(members.indptr) / (support.is_counted.sum() + 1), 0.5)[group_of]
    spans = list(starmap(slice, pairwise(group_of.searchsorted(np.arange(len(groups) + 1)).tolist())))
    cues = np.concatenate([_cue_weights(corpus, group, terms[own]) for group, own in zip(groups, spans, strict=True)])
    weights = np.maximum(_precision(counts, overall, shares), cues)
    lesser = np.maximum(_precision(counts - 1, overall - 1, shares), cues)
    merits, weights = counts * weights, weights.round(2)
    drafts, without_one = [], []
    for span, centre in zip(spans, as_bytes(sums), strict=True):
        kept = span.start + top(merits[span], MOST_WORDS)
        drafts.append(Profile(centre, terms[kept], weights[kept], 0))
        without_one.append(Profile(centre, terms[kept], lesser[kept], 0))

    # Each member is measured against the others, as a new document will be.
    products, own = np.vecdot(space.points[rows], sums[owners]), np.vecdot(space.points, space.points)[rows]
    cosines = (products - own) / np.sqrt(np.maximum(np.vecdot(sums, sums)[owners] - 2 * products + own, 1e-9))
    by_words = paired_products(_weights(without_one, space), words, members)
    of_members = (space.vector_share * cosines + (1 - space.vector_share) * by_words).round(4)
    best = [(own.argmax(axis=0), own.max(axis=0)) for _, own in _model(drafts, space).similarities(space)]
    nearest, similarity = map(np.concatenate, zip(*best, strict=True))
    nearest[rows] = nearest[~support.is_counted] = -1
    return [
        draft._replace(min_similarity=_bar(of_members[owners == at], similarity[nearest == at]))
        for at, draft in enumerate(drafts)
    ]


def _precision(inside: Floats, overall: Floats | Ints, share: Floats) -> Floats:
    """The share of a word's documents that are in the group, above what chance gives. One document shows nothing."""
    weights = np.minimum((inside / (overall + 1).clip(1) - share) / (1 - share), HEAVIEST)
    return np.where((inside > 1) & (weights >= LIGHTEST), weights, 0)


def _cue_weights(corpus: Corpus, group: Group, terms: Ints) -> Floats:
    weights, known = np.zeros(len(terms)), corpus.vocabulary.term_of_stem
    for cue in (*group.cues, *(label.text for label in group.labels[:1])):
        stems = set(corpus.stems_of(cue)) - corpus.query_stems
        for stem in stems & known.keys():
            weights[terms == known[stem]] = CUE_WEIGHT / len(stems)
    return weights


def _bar(of_members: Floats, of_outsiders: Floats) -> float:
    """The similarity that parts the members best from the documents that were left out of all groups."""
    typical = median(of_members.tolist())
    values = np.concatenate([of_members, of_outsiders, [0]])
    order = (-values).argsort(kind="stable")
    last = np.where(order < len(of_members), 1, -1).cumsum().argmax()
    parting = float(values[order[last : last + 2]].mean()) if len(of_outsiders) else 0
    return round(min(max(min(parting, typical), min(FITTING_SHARE * typical, HIGHEST_BAR), LOWEST_BAR), 1), 3)


def _weights(profiles: Sequence[Profile], space: Space) -> Matrix:
    """Profiles × terms."""
    terms = membership([profile.terms for profile in profiles], space.words.shape[1])
    return terms._replace(data=np.concatenate([profile.weights for profile in profiles], dtype=np.float32))


def _model(profiles: Sequence[Profile], space: Space) -> Model:
    centres = np.array([profile.centre for profile in profiles], dtype=np.float32)
    return Model(centres, _weights(profiles, space).transposed())
