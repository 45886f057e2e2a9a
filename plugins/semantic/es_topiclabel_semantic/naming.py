"""The default labeler."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from es_topiclabel.plugin import Corpus, Group, Label, Labeler, Request, best_labels, sum_rows
from es_topiclabel_semantic.choice import Choice
from es_topiclabel_semantic.forms import Forms
from es_topiclabel_semantic.space import Space


class AutoLabeler(Labeler):
    """Picks the complete noun phrase that best covers a cluster, sets it apart and lies near its meaning."""

    name = "auto"
    paradigm = "data-centric"

    def label(self, corpus: Corpus, groups: Sequence[Group], request: Request) -> Sequence[Sequence[Label]]:
        space = Space(corpus, request)
        choice = Choice(space, Forms(corpus), [np.unique(space.originals[group.rows]) for group in groups], request)
        labelings = choice.labels(range(len(groups)))
        named = [replace(group, labels=labels) for group, labels in zip(groups, labelings, strict=True)]
        return weighed_against_taxonomy(corpus, with_labels_filled_up(corpus, named, request), request)

    def check(self, request: Request) -> None:
        if request.options.taxonomy:
            request.labeler("external", weigh=True).check(request)


def with_labels_filled_up(corpus: Corpus, groups: list[Group], request: Request) -> list[Group]:
    """Whoever asks for a number of labels gets it, if need be from words of single documents, with a score of 0."""
    count = request.options.labels_per_cluster
    if "labels_per_cluster" not in request.options.model_fields_set or all(len(one.labels) >= count for one in groups):
        return groups
    weights = sum_rows(corpus.tfidf, [group.rows for group in groups]) * ~corpus.phrases.is_filler[: len(corpus.stems)]
    filled = []
    for group, spare in zip(groups, best_labels(corpus, groups, weights, 4 * count, noun_phrases=True), strict=True):
        said = {stem for label in group.labels for stem in corpus.stems_of(label.text)}
        further = [Label(one.text, 0.0) for one in spare if group.labels and said.isdisjoint(corpus.stems_of(one.text))]
        filled.append(replace(group, labels=[*group.labels, *further][:count]))
    return filled


def weighed_against_taxonomy(corpus: Corpus, groups: Sequence[Group], request: Request) -> Sequence[Sequence[Label]]:
    """The groups' labels; with a taxonomy, its names compete with them."""
    if groups and request.options.taxonomy:
        return request.labeler("external", weigh=True).label(corpus, groups, request)
    return [group.labels for group in groups]
