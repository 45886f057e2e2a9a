"""The default labeler."""

from collections.abc import Sequence

import numpy as np

from es_topiclabel.plugin import (
    GENERAL,
    Corpus,
    Group,
    Label,
    Labeler,
    Request,
)
from es_topiclabel_semantic.labels import with_labels
from es_topiclabel_semantic.proposals import Proposal, Proposer


class AutoLabeler(Labeler):
    """Picks the phrase or broad subject that is true of most of a cluster and sets it apart."""

    name = "auto"
    paradigm = "data-centric"

    broader_names: bool = True
    """Draw on the general taxonomy where no phrase covers a cluster. Without it, names come from the text only."""

    def label(self, corpus: Corpus, groups: Sequence[Group], request: Request) -> Sequence[Sequence[Label]]:
        proposer = Proposer(corpus, request, broader_names=self.broader_names)
        ranked = proposer.proposals([np.unique(proposer.originals[group.rows]) for group in groups])
        named = with_labels(corpus, groups, _distinct_names(corpus, ranked), ranked, request)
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


def _distinct_names(corpus: Corpus, ranked: Sequence[Sequence[Proposal]]) -> list[Proposal | None]:
    """The best claim on a name is served first."""
    names: list[Proposal | None] = [None] * len(ranked)
    taken = set()
    claims = [(at, proposal) for at, proposals in enumerate(ranked) for proposal in proposals]
    for at, proposal in sorted(claims, key=lambda claim: -round(claim[1].merit, 4)):
        if names[at] is None and (stems := frozenset(corpus.stems_of(proposal.text))) not in taken:
            names[at] = proposal
            taken.add(stems)
    return names
