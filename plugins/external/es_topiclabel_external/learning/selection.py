"""The three ways of choosing the words for one decision."""

from functools import cache

import numpy as np
from sklearn.feature_selection import chi2
from sklearn.metrics import mutual_info_score

from es_topiclabel.plugin import Floats, Ints, Sparse, sum_rows
from es_topiclabel_external.settings import Selection


def select_terms(words: Sparse, choices: Ints, selection: Selection, count: int) -> Ints:
    """The columns that best tell the choices apart."""
    present = np.unique(words.indices)
    if len(present) <= count:
        return present
    presence = words[:, present].sign()
    merit = {"odds_ratio": _odds_ratio, "chi2": _chi2, "information_gain": _information_gain}[selection]
    return np.sort(present[(-merit(presence, choices)).argsort(kind="stable")[:count]])


def _chi2(presence: Sparse, choices: Ints) -> Floats:
    return np.asarray(chi2(presence, choices)[0])


def _odds_ratio(presence: Sparse, choices: Ints) -> Floats:
    """The ratio speaks for one choice against the rest, so the choices take turns at their best words."""
    inside, sizes = _frequencies(presence, choices)
    outside = inside.sum(axis=0) - inside
    # Each side starts from the word's overall rate, or a word seen once would have infinite odds.
    rate = (inside.sum(axis=0) + 0.5) / (len(choices) + 1)
    prior = 0.5 / rate
    ratio = _odds((inside + 0.5) / (sizes + prior)) / _odds((outside + 0.5) / (len(choices) - sizes + prior))
    ranks = (-ratio).argsort(axis=1, kind="stable").argsort(axis=1)
    return np.asarray(-ranks.min(axis=0), dtype=float)


def _information_gain(presence: Sparse, choices: Ints) -> Floats:
    """As `mutual_info_classif`, but once for each distinct table: rare words share a few."""
    inside, sizes = _frequencies(presence, choices)

    @cache
    def gain(counts: tuple[float, ...]) -> float:
        return float(mutual_info_score(None, None, contingency=np.array([counts, sizes[:, 0] - counts])))

    return np.array([gain(tuple(counts)) for counts in inside.T.tolist()])


def _frequencies(presence: Sparse, choices: Ints) -> tuple[Floats, Ints]:
    sizes = np.bincount(choices)
    return sum_rows(presence, [np.flatnonzero(choices == choice) for choice in range(len(sizes))]), sizes[:, None]


def _odds(probability: Floats) -> Floats:
    return probability / (1 - probability)
