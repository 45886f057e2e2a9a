"""The name has the last word on who belongs to a topic. A strength of 0 means that a row is out."""

from collections.abc import Sequence

import numpy as np

from es_topiclabel.plugin import Floats, Ints, Support
from es_topiclabel_semantic.claims import Claim
from es_topiclabel_semantic.row_sets import membership
from es_topiclabel_semantic.weights import WEIGHTS

MEMBERS = WEIGHTS["members"]


def by_name(claims: Sequence[Claim], support: Support) -> Floats:
    """Claims × rows. A row may belong to several."""
    evidence = support.evidence([claim.name.text for claim in claims])
    truth, mention = evidence.support, evidence.mention
    for at, claim in enumerate(claims):
        if claim.synonyms:
            truth[at] = np.maximum(truth[at], support.evidence(claim.synonyms).support.max(axis=0))
    in_core = membership([claim.core for claim in claims], truth.shape[1])
    closeness = _closeness(in_core, support)
    log_odds = _log_odds(truth) + MEMBERS["closeness"] * (closeness - 1) + MEMBERS["core"] * in_core
    # Rounded, so that the last digits of a sum decide nothing.
    log_odds = log_odds.round(3)
    # A row's first topic asks less of it than a further one.
    needed = np.where(mention > 0.99, MEMBERS["further_topic_by_mention"], MEMBERS["further_topic"])
    needed[log_odds == log_odds.max(axis=0)] = MEMBERS["first_topic"]
    strengths: Floats = (log_odds > needed) * _chance(log_odds)
    return strengths


def by_vectors(cores: Sequence[Ints], support: Support) -> Floats:
    """Cores × rows. The user's own vectors vouch for a group, whatever its text says."""
    in_core = membership(cores, len(support.is_counted))
    closeness = _closeness(in_core, support) if len(cores) > 1 else in_core
    needed = np.where(in_core, MEMBERS["stay_close"], MEMBERS["join_close"])
    strengths: Floats = np.tanh(closeness) * (closeness > needed)
    return strengths


def _closeness(in_core: Floats, support: Support) -> Floats:
    """A row's affinity to a core, as a share of the average member's."""
    if in_core.sum(axis=1).min() >= np.count_nonzero(support.is_counted):
        # A core of all rows has nothing to stand out from.
        return in_core
    affinity = support.affinity(in_core)
    usual = np.vecdot(affinity, in_core) / in_core.sum(axis=1)
    closeness: Floats = (affinity / np.maximum(usual, 0.02)[:, None]).clip(0, 1.5)
    return closeness


def _log_odds(chances: Floats) -> Floats:
    log_odds: Floats = np.log((chances + 1e-6) / (1 - chances + 1e-6))
    return log_odds


def _chance(log_odds: Floats) -> Floats:
    chances: Floats = 0.5 + 0.5 * np.tanh(0.5 * log_odds)
    return chances
