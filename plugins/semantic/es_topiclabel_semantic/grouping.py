"""The default algorithm. docs/auto.md explains it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from es_topiclabel.plugin import Clusterer, Corpus, Group, Ints, Request
from es_topiclabel_semantic.candidates import Forms
from es_topiclabel_semantic.choice import Choice
from es_topiclabel_semantic.naming import weighed_against_taxonomy
from es_topiclabel_semantic.space import Space, membership, shared_columns
from es_topiclabel_semantic.tree import nameable_branches, smoothed

# A document's ties to a group are its affinity as a share of the average member's.
STAY_ABOVE = 0.15
JOIN_ABOVE = 0.75
NAME_TIE = 1.0
"""What having the group's name in its text adds to a document's ties."""
MOST_SETS_OF_COPIES = 100
FEWEST_OUTSIDERS = 10


class AutoClusterer(Clusterer):
    """Groups by words and meaning, and finds the number of topics by where they can be named."""

    name = "auto"
    paradigm = "data-centric"

    def cluster(self, corpus: Corpus, request: Request) -> list[Group]:
        if not request.options.taxonomy:
            return _from_text(corpus, request)
        if known := request.clusterer("taxonomy", only_if_fitting=True).cluster(corpus, request):
            return [*known, *_among_the_rest(corpus, known, request)]
        groups = _from_text(corpus, request)
        labelings = weighed_against_taxonomy(corpus, groups, request)
        return [replace(group, labels=labels) for group, labels in zip(groups, labelings, strict=True)]


def _from_text(corpus: Corpus, request: Request) -> list[Group]:
    space, forms = Space(corpus, request), Forms(corpus)
    cores = _cores(space, forms)
    request.check_time()
    return _topics(space, forms, cores, request) or _sets_of_copies(space, forms, request)


def _among_the_rest(corpus: Corpus, known: Sequence[Group], request: Request) -> list[Group]:
    """Groups of the documents outside the taxonomy. Like its own, they are left for the labeler to name."""
    rest = np.setdiff1d(corpus.has_text.nonzero()[0], np.concatenate([group.rows for group in known]))
    groups = _from_text(corpus.subset(rest), request) if len(rest) >= FEWEST_OUTSIDERS else []
    return [replace(group, rows=rest[group.rows], labels=()) for group in groups]


def _cores(space: Space, forms: Forms) -> list[Ints]:
    """Disjoint groups of distinct rows. The tree is built on a sample, so time grows linearly."""
    rows = space.distinct
    if len(rows) < 2:
        return []
    size = min(len(rows), 200 + len(rows) // 20, 800)
    sample = rows[np.arange(size) * len(rows) // size]
    has_name = shared_columns(space.corpus.phrases.presence, sample, forms.is_fit)
    cores = [sample[branch] for branch in nameable_branches(smoothed(space.likeness(sample)), has_name)]
    if cores and len(sample) < len(rows):
        affinity = space.affinity(cores)[rows]
        homes = (affinity - affinity.mean(axis=0)).argmax(axis=1)
        cores = [rows[homes == home] for home in range(len(cores))]
    return [core for core in cores if len(core) > 1]


def _topics(space: Space, forms: Forms, cores: list[Ints], request: Request) -> list[Group]:
    """Names the cores, and lets each document stay, leave or join further ones."""
    if not cores:
        return []
    # Stored vectors vouch for a group by themselves; otherwise it takes a shared name to make a topic.
    corpus, choice = space.corpus, Choice(space, forms, cores, request, only_sound=not space.is_stored)
    found, members = choice.finalists, membership(cores, len(corpus))
    # A group of all rows has nothing to stand out from.
    affinity = members if len(cores[0]) == len(space.distinct) else space.affinity(cores)
    typical = (affinity * members).sum(axis=0) / members.sum(axis=0)
    ties = (affinity / np.maximum(typical, 1e-9)).T.copy()

    kept = [core for core in sorted(choice.names) if typical[core] > 0]
    for core in kept:
        phrase = found.phrase[choice.names[core]]
        if 2 * found.inside[choice.names[core]] > corpus.phrases.document_frequency[phrase]:
            ties[core, corpus.tokens.row[corpus.phrases.starts(phrase)]] += NAME_TIE
    belongs = (ties > np.where(members.T, STAY_ABOVE, JOIN_ABOVE))[:, space.originals] & corpus.has_text
    strengths = np.tanh(ties)[:, space.originals] * belongs
    firmness = strengths.sum(axis=1).tolist()

    groups = []
    for core, labels in zip(kept, choice.labels(kept), strict=True):
        rows = belongs[core].nonzero()[0]
        # A small group is firm and well named by chance more often, so it counts as two loose documents larger.
        score = (labels[0].score * firmness[core] / (len(rows) + 2)) ** 0.5
        groups.append(Group(rows, labels, strengths[core, rows], score))
    return sorted(groups, key=lambda group: -len(group.rows) * (group.score or 0))


def _sets_of_copies(space: Space, forms: Forms, request: Request) -> list[Group]:
    """Copies make no topic, unless the list has nothing else."""
    repeated = space.distinct[np.bincount(space.originals)[space.distinct] > 1][:MOST_SETS_OF_COPIES]
    if not len(repeated):
        return []
    labelings = Choice(space, forms, list(repeated[:, None]), request).labels(range(len(repeated)))
    groups = [
        Group((space.originals == row).nonzero()[0], labels) for row, labels in zip(repeated, labelings, strict=True)
    ]
    return sorted((group for group in groups if group.labels), key=lambda group: -len(group.rows))
