"""How far each discovered topic reaches, fitted to the sample that it was found in."""

from collections.abc import Sequence

import numpy as np

from es_topiclabel.base.arrays import Floats, Mask
from es_topiclabel.collection.describing import all_of
from es_topiclabel.contract.methods import Request
from es_topiclabel.pipeline.analysing import Analysis
from es_topiclabel.result import Cluster
from es_topiclabel.topics import TopicSet
from es_topiclabel.topics.assigning import assign


def with_fitted_reach(topic_set: TopicSet, found: Sequence[Cluster], analysis: Analysis, request: Request) -> TopicSet:
    """A topic's name turned some similar documents away, and the set must not let their like back in."""
    strengths = assign(analysis.corpus, analysis.records_by_row, topic_set, request.with_options(assign_all=False))
    positions, changes = np.array(analysis.positions), {}
    for cluster in all_of(found):
        own = strengths[key := str(cluster.key)]
        is_member = np.isin(positions[list(own)], [member.position for member in cluster.documents])
        if bar := _best_bar(np.array(list(own.values())), is_member):
            changes[key] = {"min_similarity": max(bar, topic_set[key].min_similarity)}
    return topic_set.annotated(changes)


def _best_bar(strengths: Floats, is_member: Mask) -> float | None:
    """The strength that parts members from outsiders best, or `None` if it is best to take all."""
    order = (-strengths).argsort(kind="stable")
    gains = np.where(is_member[order], 1, -1).cumsum()
    if not is_member.any() or gains[-1] == gains.max():
        return None
    last = int(gains.argmax())
    return round(float(strengths[order[last : last + 2]].mean()), 3)
