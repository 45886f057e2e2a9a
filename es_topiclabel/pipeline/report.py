"""From rows back to the caller's documents, and the topics that are shown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise
from operator import attrgetter

import numpy as np

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.base.arrays import Ints, sum_rows
from es_topiclabel.contract.methods import Group
from es_topiclabel.pipeline.grouping import strengths_of
from es_topiclabel.pipeline.guards import DIGITS
from es_topiclabel.pipeline.measuring import Measured
from es_topiclabel.result import Cluster, Labeling, Member, Result
from es_topiclabel.sources.filters import hit_filter
from es_topiclabel.sources.records import Record
from es_topiclabel.topics import Topic, new_key


@dataclass(frozen=True)
class Report:
    corpus: Corpus
    records: Sequence[Record]
    """In the order of the input."""
    positions: Ints
    """Of each row."""
    measured: Measured
    kept: Mapping[str, Topic]
    """With `topics`, the topic behind each cluster id."""
    _keys: set[str] = field(default_factory=set)

    def clusters(self, groups: Sequence[Group], prefix: str = "") -> tuple[Cluster, ...]:
        if not groups:
            return ()
        # The members of all groups at once, each group's in the order of the input.
        sizes = [len(group.rows) for group in groups]
        positions = self.positions.take(np.concatenate([group.rows for group in groups]))
        order = np.lexsort((positions, np.arange(len(groups)).repeat(sizes)))
        places = positions.take(order).tolist()
        strengths = np.concatenate(list(map(strengths_of, groups))).take(order).round(3).tolist()
        records = list(map(self.records.__getitem__, places))
        members = tuple(
            map(Member, places, map(attrgetter("id"), records), map(attrgetter("index"), records), strengths)
        )
        spans = (slice(*bounds) for bounds in pairwise(accumulate(sizes, initial=0)))
        return tuple(
            self._cluster(group, f"{prefix}{number}", members[span], records[span])
            for number, (group, span) in enumerate(zip(groups, spans, strict=True), 1)
        )

    def _cluster(self, group: Group, cluster: str, members: tuple[Member, ...], records: list[Record]) -> Cluster:
        labels, kept = self.measured.labels[cluster], self.kept.get(cluster)
        key = kept.key if kept else new_key(labels[0].text, self._keys)
        self._keys.add(key)
        return Cluster(
            id=cluster,
            key=key,
            labels=labels,
            confidence=kept.confidence if kept else self.measured.confidences.get(cluster),
            documents=members,
            score=self._cohesion(group) if group.score is None else group.score,
            measures=self.measured.clusters.get(cluster, {}),
            filter=hit_filter(records),
            clusters=self.clusters(group.children, f"{cluster}."),
        )

    def _cohesion(self, group: Group) -> float:
        """The mean cosine of the rows with their centroid."""
        return round(float(np.linalg.norm(sum_rows(self.corpus.tfidf, [group.rows]))) / len(group.rows), DIGITS)


def unassigned(records: Sequence[Record], clusters: Sequence[Cluster]) -> tuple[Member, ...]:
    left = set(range(len(records))).difference(
        [member.position for cluster in clusters for member in cluster.documents]
    )
    return tuple([Member(at, records[at].id, records[at].index) for at in sorted(left)])


def without_weak_topics(result: Result, least: float) -> Result:
    """They are hidden last, so that no figure and no member of the others changes."""
    new_ids: dict[str, str] = {}
    hidden: list[str] = []

    def shown(clusters: Sequence[Cluster], prefix: str) -> tuple[Cluster, ...]:
        kept = [one for one in clusters if one.confidence is None or one.confidence >= least]
        hidden.extend(str(one.key) for one in clusters if one.confidence is not None and one.confidence < least)
        new_ids.update({one.id: f"{prefix}{number}" for number, one in enumerate(kept, 1)})
        return tuple(
            replace(one, id=new_ids[one.id], clusters=shown(one.clusters, f"{new_ids[one.id]}.")) for one in kept
        )

    def renumbered(labeling: Labeling) -> Labeling:
        labels = {new_ids[old]: own for old, own in labeling.labels.items() if old in new_ids}
        confidences = {new_ids[old]: own for old, own in labeling.confidences.items() if old in new_ids}
        return Labeling(labels, labeling.measures, confidences)

    clusters = shown(result.clusters, "")
    compare = {name: renumbered(labeling) for name, labeling in result.compare.items()}
    return replace(
        result, clusters=clusters, compare=compare, topic_set=result.topic_set and result.topic_set.delete(*hidden)
    )
