"""The classifiers for one fork, each reduced to weights (choices × terms) and a bias. All choices count alike."""

from collections.abc import Callable

import numpy as np
from sklearn.ensemble import AdaBoostClassifier
from sklearn.naive_bayes import ComplementNB, MultinomialNB
from sklearn.svm import LinearSVC
from sklearn.utils.class_weight import compute_sample_weight

from es_topiclabel.plugin import Floats, Ints, Sparse, sum_rows, unit_rows
from es_topiclabel_external.settings import Classifier

Fitted = tuple[Floats, Floats]

SHRINKAGE_ROUNDS = 20
BOOSTING_ROUNDS = 100
BOOSTING_CANDIDATES = 300
"""Stumps choose among the words whose rates differ most between a choice and the rest."""


def _complement_nb(words: Sparse, choices: Ints) -> Fitted:
    weights = ComplementNB(alpha=0.3).fit(words, choices, _balance(choices)).feature_log_prob_
    # One choice's complement is nearly another's, the more so the more choices there are.
    return weights * (len(weights) - 1), np.zeros(len(weights))


def _multinomial_nb(words: Sparse, choices: Ints) -> Fitted:
    weights = MultinomialNB(alpha=0.05).fit(words, choices, _balance(choices)).feature_log_prob_
    return weights, np.zeros(len(weights))


def _shrinkage_nb(words: Sparse, choices: Ints) -> Fitted:
    """McCallum et al.: a mixture of a category's words, its parent's and all words alike, weighted by EM."""
    members = _members(choices)
    masses = sum_rows(words, members)
    uniform = np.full(words.shape[1], 1 / words.shape[1])
    weights = []
    for rows, own in zip(members, masses, strict=True):
        rest = masses.sum(axis=0) - own
        parts = np.array([own / max(own.sum(), 1e-9), rest / max(rest.sum(), 1e-9), uniform])
        seen = words[rows].tocoo()
        explained = parts[:, seen.col]
        # Each document is left out of the estimate that explains it, or the category's own words would always win.
        explained[0] = (own[seen.col] - seen.data).clip(0) / (own.sum() - seen.sum(axis=1)[seen.row]).clip(1e-9)
        mixture = np.ones(3) / 3
        for _ in range(SHRINKAGE_ROUNDS):
            mixture = mixture * (explained @ (seen.data / (mixture @ explained))) + 1
            mixture /= mixture.sum()
        weights.append(np.log(mixture @ parts))
    return np.array(weights), np.zeros(len(weights))


def _svm(words: Sparse, choices: Ints) -> Fitted:
    machine = LinearSVC(C=0.3, class_weight="balanced", random_state=0).fit(words, choices)
    if len(machine.coef_) == 1:
        return machine.coef_ * [[-1], [1]], machine.intercept_ * [-1, 1]
    return machine.coef_, machine.intercept_


def _adaboost(words: Sparse, choices: Ints) -> Fitted:
    """Each choice against the rest. Stumps that ask for a word's presence add up to a linear score."""
    presence = words.sign().tocsc()
    weights, bias = np.zeros((choices.max() + 1, words.shape[1])), np.zeros(choices.max() + 1)
    for choice in range(len(bias)):
        is_member = choices == choice
        gaps = np.abs((_balance(is_member) * (2 * is_member - 1)) @ presence)
        terms = np.sort(gaps.argsort(kind="stable")[-BOOSTING_CANDIDATES:])
        ensemble = AdaBoostClassifier(n_estimators=BOOSTING_ROUNDS, random_state=0)
        try:
            ensemble.fit(presence[:, terms], is_member, _balance(is_member))
        except ValueError:
            continue  # No word does better than chance.
        for stump, say in zip(ensemble.estimators_, ensemble.estimator_weights_, strict=False):
            votes = say * (2 * stump.tree_.value[:, 0].argmax(axis=1) - 1)
            if len(votes) > 1:
                weights[choice, terms[stump.tree_.feature[0]]] += votes[2] - votes[1]
            bias[choice] += votes[min(1, len(votes) - 1)]
    return weights, bias


def _centroid(words: Sparse, choices: Ints) -> Fitted:
    weights = unit_rows(sum_rows(words, _members(choices)))
    return weights, np.zeros(len(weights))


def _members(choices: Ints) -> list[Ints]:
    return [np.flatnonzero(choices == choice) for choice in range(choices.max() + 1)]


def _balance(choices: Ints) -> Floats:
    return np.asarray(compute_sample_weight("balanced", choices))


CLASSIFIERS: dict[Classifier, Callable[[Sparse, Ints], Fitted]] = {
    "complement_nb": _complement_nb,
    "multinomial_nb": _multinomial_nb,
    "shrinkage_nb": _shrinkage_nb,
    "svm": _svm,
    "adaboost": _adaboost,
    "centroid": _centroid,
}
