"""The default's quality on a small judged set has a floor."""

import numpy as np
from sklearn.metrics import roc_auc_score

from tests.core.judged import LISTS, documents_of, options_of, quality, true_topics


def test_found_topics_reach_the_floor():
    assert np.mean([quality(judged) for judged in LISTS]) >= 0.88


def test_the_names_of_true_groups_reach_the_floor():
    assert np.mean([quality(judged, group_by="topic") for judged in LISTS]) >= 0.9


def test_confidence_tells_a_right_name_from_a_siblings(topics):
    verdicts = []
    for judged in LISTS:
        truth = true_topics(judged)
        pairs = [(names, members, members is own) for names, own in truth.items() for members in truth.values()]
        clusters = [{"labels": [names.split(",")[0]], "documents": members} for names, members, _ in pairs]
        result = topics.measure(documents_of(judged), clusters, **options_of(judged))
        verdicts += [(pair[2], cluster.confidence) for pair, cluster in zip(pairs, result.clusters, strict=True)]
    assert roc_auc_score(*zip(*verdicts, strict=True)) >= 0.98
