"""The default algorithm. docs/auto.md explains it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from es_topiclabel.plugin import Clusterer, Corpus, Group, Ints, Request
from es_topiclabel_semantic.forms import Forms
from es_topiclabel_semantic.keywords import branches_or_keywords, under_broader_names
from es_topiclabel_semantic.naming import weighed_against_taxonomy, with_labels_filled_up
from es_topiclabel_semantic.settling import settle
from es_topiclabel_semantic.space import Space, shared_columns
from es_topiclabel_semantic.tree import nameable_branches, smoothed

SMALLEST_SAMPLE, LARGEST_SAMPLE = 200, 800
MODEL_FINENESS = 1.4
"""A sentence model finds neighbouring topics liker than words do, so its tree is cut finer."""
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
    cores = _cores(space, forms, request)
    request.check_time()
    return with_labels_filled_up(corpus, settle(space, forms, cores, request), request)


def _among_the_rest(corpus: Corpus, known: Sequence[Group], request: Request) -> list[Group]:
    """Groups of the documents outside the taxonomy. Like its own, they are left for the labeler to name."""
    rest = np.setdiff1d(corpus.has_text.nonzero()[0], np.concatenate([group.rows for group in known]))
    groups = _from_text(corpus.subset(rest), request) if len(rest) >= FEWEST_OUTSIDERS else []
    return [replace(group, rows=rest[group.rows], labels=()) for group in groups]


def _cores(space: Space, forms: Forms, request: Request) -> list[Ints]:
    """Disjoint groups of distinct rows. The tree is built on a sample, so time grows linearly."""
    rows = space.distinct
    if len(rows) < 2:
        return []
    size = min(len(rows), SMALLEST_SAMPLE + len(rows) // 20, LARGEST_SAMPLE)
    sample = rows[np.arange(size) * len(rows) // size]
    has_name = shared_columns(space.corpus.phrases.presence, sample, forms.is_fit)
    branches = nameable_branches(smoothed(space.likeness(sample)), has_name, MODEL_FINENESS if space.has_model else 1)
    if not space.is_stored:
        branches = branches_or_keywords(branches, has_name)
    if request.options.depth > 1 or len(branches) > (request.options.max_clusters or len(branches)):
        branches = under_broader_names(branches, has_name)
    cores = [sample[branch] for branch in branches]
    if cores and len(sample) < len(rows):
        affinity = space.affinity(cores)[rows]
        homes = (affinity - affinity.mean(axis=0)).argmax(axis=1)
        cores = [rows[homes == home] for home in range(len(cores))]
    return [core for core in cores if len(core) > 1]
