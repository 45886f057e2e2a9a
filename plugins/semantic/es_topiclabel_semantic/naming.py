"""The default labeler."""

from collections.abc import Sequence

import numpy as np

from es_topiclabel.plugin import GENERAL, Corpus, Group, Label, Labeler, Request
from es_topiclabel_semantic.candidates import Names
from es_topiclabel_semantic.shared import Shared
from es_topiclabel_semantic.siblings import drafts_of, labeled, make_names_distinct


class AutoLabeler(Labeler):
    """Picks the most specific phrase or subject that is true of a cluster and sets it apart."""

    name = "auto"
    paradigm = "data-centric"

    broader_names: bool = True
    """Draw on the general taxonomy where no phrase covers a cluster. Without it, names come from the text only."""

    def label(self, corpus: Corpus, groups: Sequence[Group], request: Request) -> Sequence[Sequence[Label]]:
        names = Names(
            corpus, request, Shared.nothing(corpus, request), broader_names=self.broader_names, for_given=True
        )
        # A copy has no say: its original speaks for it.
        speakers = np.where(names.support.is_counted, np.arange(len(corpus)), corpus.originals)
        drafts = drafts_of(names, [np.unique(speakers[group.rows]) for group in groups], request)
        make_names_distinct(drafts)
        named = [Group(old.rows, new.labels) for old, new in zip(groups, labeled(corpus, drafts, request), strict=True)]
        return weighed_against_taxonomy(corpus, named, request)

    def check(self, request: Request) -> None:
        if has_own_taxonomy(request):
            request.labeler("external", weigh=True).check(request)


def has_own_taxonomy(request: Request) -> bool:
    return request.options.taxonomy not in (None, "", GENERAL)


def weighed_against_taxonomy(corpus: Corpus, groups: Sequence[Group], request: Request) -> Sequence[Sequence[Label]]:
    """The groups' labels; with a taxonomy of the user's, its names compete with them."""
    if groups and has_own_taxonomy(request):
        return request.labeler("external", weigh=True).label(corpus, groups, request)
    return [group.labels for group in groups]
