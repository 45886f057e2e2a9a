"""Gives discovered topics their counts and typical documents."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from es_topiclabel.base.json_types import Json
from es_topiclabel.collection.sampling import Sample
from es_topiclabel.result import Cluster, Result
from es_topiclabel.sources.records import Record, as_records
from es_topiclabel.topics import OTHER_KEY, TopicSet

EXAMPLES = 3
EXAMPLE_LENGTH = 300


@dataclass(frozen=True)
class Discovery:
    topic_set: TopicSet
    result: Result
    """The sample as the set assigns it. Each `count`, and that of `other`, is over the whole collection."""
    sample: Sequence[Any]
    total: int


def described(topic_set: TopicSet, result: Result, sample: Sample, counts: Mapping[str, int]) -> Discovery:
    records = as_records(sample.documents)
    changes: dict[str, Json] = {topic.key: {"count": counts.get(topic.key, 0)} for topic in topic_set.topics}
    for cluster in all_of(result.clusters):
        changes[str(cluster.key)]["examples"] = _typical(cluster, records, result.fields)
    report = topic_set.changes and topic_set.changes.model_copy(update={"faded": _faded(topic_set, counts)})
    notes = {"unassigned_share": round(len(result.unassigned) / len(records), 2), "changes": report}
    topic_set = topic_set.annotated(changes).model_copy(update=notes)
    other = {"key": OTHER_KEY, "count": counts[OTHER_KEY]}
    result = replace(result, clusters=_with_counts(result.clusters, changes), other=other, topic_set=topic_set)
    return Discovery(topic_set, result, sample.documents, sample.total)


def all_of(clusters: Sequence[Cluster]) -> Iterator[Cluster]:
    for cluster in clusters:
        yield cluster
        yield from all_of(cluster.clusters)


def _faded(topic_set: TopicSet, counts: Mapping[str, int]) -> tuple[str, ...]:
    """The old topics whose share of the old topics' documents has halved, by more than chance."""
    new = topic_set.changes.new if topic_set.changes else ()
    pairs = {
        one.key: (one.count, counts.get(one.key, 0)) for one in topic_set.topics if one.count and one.key not in new
    }
    growth = sum(now for _, now in pairs.values()) / max(sum(then for then, _ in pairs.values()), 1) or 1
    return tuple(
        key
        for key, (then, now) in pairs.items()
        if growth * then - now > max(growth * then / 2, 2 * (growth * (then + now)) ** 0.5)
    )


def _typical(cluster: Cluster, records: Sequence[Record], fields: Sequence[str]) -> list[str]:
    """The texts of the strongest members, without copies."""
    texts: dict[str, None] = {}
    for member in sorted(cluster.documents, key=lambda member: -(member.strength or 0)):
        values = (str(value) for field in fields for value in records[member.position].values(field))
        texts[" ".join(" · ".join(filter(None, values)).split())[:EXAMPLE_LENGTH]] = None
        if len(texts) == EXAMPLES:
            break
    return list(texts)


def _with_counts(clusters: Sequence[Cluster], changes: Mapping[str, Json]) -> tuple[Cluster, ...]:
    return tuple(
        replace(cluster, count=changes[str(cluster.key)]["count"], clusters=_with_counts(cluster.clusters, changes))
        for cluster in clusters
    )
