"""Gives each core a name. Cores whose names mean the same become one topic."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from es_topiclabel.plugin import Corpus, Floats, Ints, Support, unit_rows
from es_topiclabel_semantic.proposals import Proposal
from es_topiclabel_semantic.row_sets import membership
from es_topiclabel_semantic.weights import WEIGHTS


@dataclass
class Claim:
    """A name, and the rows that it was chosen for."""

    name: Proposal
    core: Ints
    proposals: Sequence[Proposal]
    """All that were made for the core, best first."""
    synonyms: list[str] = field(default_factory=list)
    """The names of the cores that it took in."""


def new_claims(
    corpus: Corpus,
    cores: Sequence[Ints],
    ranked: Sequence[Sequence[Proposal]],
    earlier: Sequence[Claim],
    leeway: float = 0,
) -> list[Claim]:
    """The best claim on a name is served first.

    A later core takes a name whose merit is within `leeway` of its best, or else joins the core that has its best.
    """
    holders = {frozenset(corpus.stems_of(name)): one for one in earlier for name in (one.name.text, *one.synonyms)}
    sound = [[one for one in proposals if one.is_sound] for proposals in ranked]
    claims = []
    for at in sorted((at for at in range(len(cores)) if sound[at]), key=lambda at: -sound[at][0].merit):
        good = [one for one in sound[at] if one.merit >= sound[at][0].merit - leeway]
        stems = [frozenset(corpus.stems_of(one.text)) for one in good]
        free = next((place for place, own in enumerate(stems) if own not in holders), None)
        if free is None:
            holders[stems[0]].core = np.union1d(holders[stems[0]].core, cores[at])
        else:
            claims.append(Claim(good[free], cores[at], ranked[at]))
            holders[stems[free]] = claims[-1]
    return claims


def without_synonyms(claims: list[Claim], support: Support) -> list[Claim]:
    """Two names mean the same if their documents do, and the names' meanings agree: "svn" and "Subversion"."""
    if len(claims) < 2 or support.vectors is None:
        return claims
    members = membership([claim.core for claim in claims], len(support.vectors))
    members /= members.sum(axis=1, keepdims=True)
    by_meaning = _cosines(members @ support.vectors - support.vectors.mean(axis=0))
    shares = support.subjects()[1]
    by_subject = _cosines(members @ shares.T - shares.mean(axis=1))
    cosines = support.evidence([claim.name.text for claim in claims]).cosine
    by_name = _cosines(cosines - cosines.mean(axis=1, keepdims=True))
    # Seen from their centroid, a few unrelated groups lie opposite each other.
    sameness = (by_meaning + by_subject + by_name) / 3 + 0.5 / len(claims)

    kept: list[int] = []
    for at in sorted(range(len(claims)), key=lambda at: -round(len(claims[at].core) * claims[at].name.truth, 3)):
        twin = max(kept, key=sameness[at].__getitem__, default=None)
        if twin is None or sameness[at, twin] < WEIGHTS["topics"]["sameness"]:
            kept.append(at)
        else:
            claims[twin].core = np.union1d(claims[twin].core, claims[at].core)
            claims[twin].synonyms += [claims[at].name.text, *claims[at].synonyms]
    return [claims[at] for at in kept]


def _cosines(vectors: Floats) -> Floats:
    unit = unit_rows(vectors)
    return unit @ unit.T
