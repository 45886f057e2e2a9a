"""The default algorithm. docs/auto.md explains it."""

from dataclasses import replace

import numpy as np

from es_topiclabel.plugin import Clusterer, Corpus, Floats, Group, Ints, Request, sum_rows
from es_topiclabel_semantic.choice import Choice
from es_topiclabel_semantic.naming import weighed_against_taxonomy
from es_topiclabel_semantic.space import Space
from es_topiclabel_semantic.tree import nameable_branches, smoothed

# A document's ties to a group are its affinity as a share of the average member's.
STAY_ABOVE = 0.15
JOIN_ABOVE = 0.75
NAME_TIE = 0.6
"""What having the group's name in its text adds to a document's ties."""


class AutoClusterer(Clusterer):
    """Groups by words and meaning, and finds the number of topics by where they can be named."""

    name = "auto"
    paradigm = "data-centric"

    def cluster(self, corpus: Corpus, request: Request) -> list[Group]:
        space = Space(corpus, request)
        cores = _cores(space)[: request.options.max_clusters and 2 * request.options.max_clusters]
        request.check_time()
        groups = _topics(space, cores, request) or _sets_of_copies(space, request)
        labelings = weighed_against_taxonomy(corpus, groups, request)
        return [replace(group, labels=labels) for group, labels in zip(groups, labelings, strict=True)]


def _cores(space: Space) -> list[Ints]:
    """Disjoint groups of distinct rows, largest first. The tree is built on a sample, so time grows linearly."""
    rows = space.distinct
    if len(rows) < 2:
        return []
    sample = rows[np.linspace(0, len(rows) - 1, min(len(rows), round(30 * len(rows) ** 0.35))).round().astype(int)]
    branches = nameable_branches(smoothed(space.likeness(sample)), space.shared_names(sample))
    cores = [sample[branch] for branch in branches]
    if cores and len(sample) < len(rows):
        affinity = space.affinity(cores)[rows]
        homes = (affinity - affinity.mean(axis=0)).argmax(axis=1)
        cores = [rows[homes == home] for home in range(len(cores))]
    return sorted((core for core in cores if len(core) > 1), key=len, reverse=True)


def _topics(space: Space, cores: list[Ints], request: Request) -> list[Group]:
    """Names the cores, and lets each document stay, leave or join further ones."""
    if not cores:
        return []
    corpus, choice = space.corpus, Choice(space, cores, request)
    found, affinity = choice.candidates, space.affinity(cores)
    groups = []
    for at, (core, name) in enumerate(zip(cores, choice.names, strict=True)):
        typical = affinity[core, at].sum() / len(core)
        is_whole_list = len(core) == len(space.distinct)
        if name is None or not (space.is_stored or (found.inside[name] > 1 and found.is_fit[name])):
            continue
        if typical <= 0 and not is_whole_list:
            continue
        ties = np.ones(len(corpus)) * space.corpus.has_text if is_whole_list else affinity[:, at] / typical
        named = corpus.tokens.row[corpus.phrases.starts(found.phrase[name])]
        if 2 * found.inside[name] > corpus.phrases.document_frequency[found.phrase[name]]:
            ties[named] += NAME_TIE
        needed = np.full(len(corpus), JOIN_ABOVE)
        needed[core] = STAY_ABOVE
        rows = ((ties > needed)[space.originals] & corpus.has_text).nonzero()[0]
        strengths = np.tanh(ties[space.originals[rows]])
        groups.append(Group(rows, choice.labels(at), strengths, score=float(found.fit[name] * strengths.mean()) ** 0.5))
    return sorted(groups, key=lambda group: -len(group.rows) * (group.score or 0))


def _sets_of_copies(space: Space, request: Request) -> list[Group]:
    """Copies make no topic, unless the list has nothing else."""
    repeated = space.distinct[np.bincount(space.originals)[space.distinct] > 1]
    if not len(repeated):
        return []
    choice = Choice(space, list(repeated[:, None]), request)
    groups = [Group((space.originals == row).nonzero()[0], choice.labels(at)) for at, row in enumerate(repeated)]
    return sorted((group for group in groups if group.labels), key=lambda group: -len(group.rows))
