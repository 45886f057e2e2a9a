"""The default labeler."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from es_topiclabel.plugin import Corpus, Group, Label, Labeler, Request
from es_topiclabel_semantic.candidates import Forms
from es_topiclabel_semantic.choice import Choice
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
        return weighed_against_taxonomy(corpus, named, request)

    def check(self, request: Request) -> None:
        if request.options.taxonomy:
            request.labeler("external", weigh=True).check(request)


def weighed_against_taxonomy(corpus: Corpus, groups: Sequence[Group], request: Request) -> Sequence[Sequence[Label]]:
    """The groups' labels; with a taxonomy, its names compete with them."""
    if groups and request.options.taxonomy:
        return request.labeler("external", weigh=True).label(corpus, groups, request)
    return [group.labels for group in groups]
