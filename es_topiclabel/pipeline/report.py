"""From rows back to the caller's documents."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.arrays import Ints, sum_rows
from es_topiclabel.pipeline.grouping import strengths_of
from es_topiclabel.pipeline.guards import DIGITS
from es_topiclabel.pipeline.measuring import Measured
from es_topiclabel.plugin.methods import Group
from es_topiclabel.result import Cluster, Member
from es_topiclabel.sources.filters import hit_filter
from es_topiclabel.sources.records import Record


@dataclass(frozen=True)
class Report:
    corpus: Corpus
    records: Sequence[Record]
    """In the order of the input."""
    positions: Ints
    """Of each row."""
    measured: Measured

    def clusters(self, groups: Sequence[Group], prefix: str = "") -> tuple[Cluster, ...]:
        return tuple(self._cluster(group, f"{prefix}{number}") for number, group in enumerate(groups, 1))

    def _cluster(self, group: Group, cluster: str) -> Cluster:
        positions = self.positions[group.rows]
        order = positions.argsort()
        places, strengths = positions[order].tolist(), strengths_of(group)[order].round(3).tolist()
        records = [self.records[at] for at in places]
        ids, indices = [record.id for record in records], [record.index for record in records]
        return Cluster(
            id=cluster,
            labels=self.measured.labels[cluster],
            documents=tuple(map(Member, places, ids, indices, strengths)),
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
