"""A group's vote, and the one concept that follows from it."""

from collections import defaultdict
from typing import Any, Literal, NamedTuple

import numpy as np

from es_topiclabel.plugin import GENERAL, Corpus, Floats, Ints, top
from es_topiclabel_external.material import Path
from es_topiclabel_external.taxonomy import Concept, Taxonomy

VOTING_ROUNDS = 10
LEAST_FAMILIARITY = 0.55
POOR_FIT, GOOD_FIT = 0.4, 0.75
CANDIDATES = 12
NOTICEABLE_SHARE = 0.25
MAX_BACK_OFF = 2
"""Levels above a candidate. Higher up, a name is true of too much."""

Reason = Literal["outside", "ambiguous", "not_allowed", "taken", "outweighed", "alternative"]
"""Why a label is from the text."""


class Vote(NamedTuple):
    categories: Ints
    shares: Floats
    """The share of the group's documents that belongs to each of `categories`."""
    familiarity: float
    """How like those categories the documents are: about 1 for their own documents, about 0 for strangers."""
    breadth: float
    """1 where the group is as varied as those categories, less where it is a narrow part of them."""

    @property
    def fit(self) -> float:
        """Near 1 where the group could be a random draw from those categories."""
        return min(self.familiarity * self.breadth, 1)


class Match(NamedTuple):
    concept: Concept
    confidence: float
    """The share of the group that lies in the concept or below it."""
    backed_off: bool
    familiarity: float = 1
    fit: float = 1
    """Both as in its `Vote`. The general taxonomy has neither."""
    is_general: bool = False

    def origin(self) -> dict[str, Any]:
        return {
            "source": "taxonomy",
            "path": list(self.concept.path),
            "concept": self.concept.id,
            "confidence": round(self.confidence, 3),
            **({"taxonomy": GENERAL} if self.is_general else {"familiarity": round(self.familiarity, 3)}),
            "backed_off": self.backed_off,
        }


def in_company(probabilities: Floats, sizes: Ints) -> Floats:
    """Each document's probabilities given the others of its group, by EM. The groups' rows follow one another."""
    opinions, starts = probabilities, sizes.cumsum() - sizes
    for _ in range(VOTING_ROUNDS):
        opinions = probabilities * (np.add.reduceat(opinions, starts) + 1e-6).repeat(sizes, axis=0)
        opinions /= opinions.sum(axis=1, keepdims=True)
    return opinions


def group_means(values: Floats, sizes: Ints) -> Floats:
    means: Floats = (np.add.reduceat(values, sizes.cumsum() - sizes).T / sizes.astype(np.float32)).T
    return means


def match(vote: Vote, taxonomy: Taxonomy, corpus: Corpus, min_confidence: float, parent: Path) -> Match | Reason:
    """The deepest concept that subsumes enough of the group. It must lie below the `parent` cluster's."""
    candidates, subsumed = _shares_by_path(vote, taxonomy)
    enough = [path for path, share in subsumed.items() if round(share, 3) >= min_confidence]
    if not enough:
        return "ambiguous"
    chosen = max(enough, key=lambda path: (len(path), subsumed[path]))
    # Where the query or a parent cluster already names a part, the whole would say less, not more.
    parts = [path for path, share in candidates.items() if share >= NOTICEABLE_SHARE and path[: len(chosen)] == chosen]
    if chosen[: len(parent)] != parent or not all(corpus.allows(path[-1]) for path in {chosen, *parts}):
        return "not_allowed"
    backed_off = candidates.get(chosen, 0) < subsumed[chosen] / 2
    if backed_off and vote.fit < POOR_FIT:
        # A narrow group that scatters over several categories has a topic of its own, which the taxonomy lacks.
        return "ambiguous"
    return Match(taxonomy.concept_at[chosen], min(subsumed[chosen], 1.0), backed_off, vote.familiarity, vote.fit)


def parent_concept(whole: Vote, taxonomy: Taxonomy, corpus: Corpus, query: str) -> Path:
    """For the documents of one cluster, the concept that named it: the host bars that name as it does the query."""
    asked = set(corpus.stems_of(query))
    held = (path for path, share in _shares_by_path(whole, taxonomy)[1].items() if share >= NOTICEABLE_SHARE)
    barred = (path for path in held if not (corpus.allows(path[-1]) or asked.issuperset(corpus.stems_of(path[-1]))))
    return max(barred, key=len, default=())


def _shares_by_path(vote: Vote, taxonomy: Taxonomy) -> tuple[dict[Path, float], dict[Path, float]]:
    """The share of each strong candidate itself, and of each concept together with those below it."""
    strongest = top(vote.shares, CANDIDATES)
    places = taxonomy.knowledge.categories[vote.categories[strongest]].tolist()
    shares = vote.shares[strongest].tolist()
    candidates = {taxonomy.concepts[at].path: share for at, share in zip(places, shares, strict=True)}
    subsumed: dict[Path, float] = defaultdict(float)
    for path, share in candidates.items():
        for length in range(max(len(path) - MAX_BACK_OFF, 1), len(path) + 1):
            subsumed[path[:length]] += share
    return candidates, subsumed
