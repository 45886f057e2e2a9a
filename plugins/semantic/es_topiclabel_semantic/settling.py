"""Names the cores of the groups, and lets each document stay, leave or join further ones."""

from itertools import compress

import numpy as np

from es_topiclabel.plugin import Floats, Group, Ints, Mask, Request
from es_topiclabel_semantic.choice import Choice
from es_topiclabel_semantic.forms import Forms
from es_topiclabel_semantic.space import Space, membership

# A document's ties to a group are its affinity as a share of the average member's.
STAY_ABOVE = 0.2
JOIN_ABOVE = 0.75
NAME_TIE = 1.25
"""What having the group's name in its text adds to a document's ties."""


def settle(space: Space, forms: Forms, cores: list[Ints], request: Request) -> list[Group]:
    """Stored vectors vouch for a group by themselves; otherwise it takes a shared name to make a topic."""
    if not cores:
        return []
    choice = Choice(space, forms, cores, request, only_sound=not space.is_stored)
    members = membership(cores, len(space.corpus))
    ties, stands_out = _ties(space, cores, members)
    if not space.is_stored:
        _tie_by_names(ties, space, choice)
    belongs = (ties > np.where(members.T, STAY_ABOVE, JOIN_ABOVE))[:, space.originals] & space.is_placed
    kept = [core for core in stands_out.nonzero()[0].tolist() if space.is_stored or core in choice.names]
    kept = _without_swallowed(kept, belongs)

    groups, all_strengths = [], np.tanh(ties)[:, space.originals]
    for core, labels in zip(kept, choice.labels(kept), strict=True):
        rows = belongs[core].nonzero()[0]
        strengths = all_strengths[core][rows]
        # A small group is firm and well named by chance more often, so it counts as two loose documents larger.
        firmness = float(strengths.sum()) / (len(rows) + 2)
        groups.append(Group(rows, labels, strengths, ((labels[0].score if labels else 0) * firmness) ** 0.5))
    return sorted(groups, key=lambda group: -len(group.rows) * (group.score or 0))


def _ties(space: Space, cores: list[Ints], members: Floats) -> tuple[Floats, Mask]:
    """Cores × rows, and which cores hold together better than the list."""
    # A group of all rows has nothing to stand out from.
    affinity = members if len(cores[0]) == len(space.distinct) else space.affinity(cores)
    typical = (affinity * members).sum(axis=0) / members.sum(axis=0)
    return (affinity / np.maximum(typical, 1e-9)).T.copy(), typical > 0


def _tie_by_names(ties: Floats, space: Space, choice: Choice) -> None:
    """Only by names that mostly occur in their own group."""
    corpus, found = space.corpus, choice.finalists
    for core, name in choice.names.items():
        phrase = found.phrase[name]
        if 2 * found.inside[name] > corpus.phrases.document_frequency[phrase]:
            ties[core][corpus.tokens.row[corpus.phrases.starts(phrase)]] += NAME_TIE


def _without_swallowed(groups: list[int], belongs: Mask) -> list[int]:
    """A group whose documents have all joined larger ones adds nothing."""
    sizes = belongs[groups] * belongs[groups].sum(axis=1, keepdims=True)
    is_largest_home = ((sizes == sizes.max(axis=0, initial=0)) & belongs[groups]).any(axis=1)
    return list(compress(groups, is_largest_home))
