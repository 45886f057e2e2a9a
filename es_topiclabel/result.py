"""What a request returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar

from es_topiclabel import tables
from es_topiclabel.base.errors import InputError
from es_topiclabel.base.json_types import JsonView
from es_topiclabel.topics import TopicSet

if TYPE_CHECKING:
    import pandas

Measures = Mapping[str, float | None]
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Label:
    """One name for a cluster. A labeler may add `measures` of its own, and say in `origin` where the name is from."""

    text: str
    score: float = 1.0
    measures: Measures = field(default_factory=dict)
    origin: Mapping[str, Any] | None = None
    summary: str | None = None
    """One sentence on the cluster, if the labeler wrote one."""

    def to_dict(self) -> dict[str, Any]:
        label = {"text": self.text, "score": self.score, "measures": dict(self.measures)}
        if self.origin is not None:
            label["origin"] = dict(self.origin)
        if self.summary is not None:
            label["summary"] = self.summary
        return label


class Member(NamedTuple):
    """A document in a result. `position`, its place in the input, is its only identity: ids repeat."""

    position: int
    id: str | None
    index: str | None  # type: ignore[assignment]
    strength: float | None = None

    def to_dict(self) -> dict[str, Any]:
        if self.strength is None:
            return {"position": self.position, "id": self.id, "index": self.index}
        return {"position": self.position, "id": self.id, "index": self.index, "strength": self.strength}


@dataclass(frozen=True, slots=True)
class Cluster:
    """A topic: its ranked labels, its documents in input order, and its sub-clusters."""

    id: str
    labels: tuple[Label, ...]
    documents: tuple[Member, ...]
    score: float
    measures: Measures = field(default_factory=dict)
    filter: Mapping[str, Any] | None = None
    """Query DSL that selects exactly these hits; `None` where the documents are not engine hits."""
    clusters: tuple["Cluster", ...] = ()
    group: str | None = None
    """With `group_by`, the value that these documents share."""
    confidence: float | None = None
    """From 0 to 1: the chance that a reader finds the label a sound name, and true of the documents."""
    key: str | None = None
    """Names the topic in a topic set and in `selected`. It stays the same for as long as the set is used."""
    count: int | None = None
    """With `count_all`, how many of all matches `query` selects."""
    query: Mapping[str, Any] | None = None
    """With `count_all`, Query DSL that selects the topic among all matches."""
    aggregations: Mapping[str, Any] | None = None
    """The engine's answers to `topic_aggs`."""

    @classmethod
    def from_dict(cls, cluster: JsonView) -> Self:
        return _built(
            cls,
            cluster,
            labels=tuple(Label(**label) for label in cluster["labels"]),
            documents=tuple(Member(**member) for member in cluster["documents"]),
            clusters=tuple(map(cls.from_dict, cluster["clusters"])),
        )

    @property
    def label(self) -> str:
        return self.labels[0].text

    @property
    def summary(self) -> str | None:
        return self.labels[0].summary

    @property
    def size(self) -> int:
        return len(self.documents)

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "key": self.key,
            "label": self.label,
            "size": self.size,
            "score": self.score,
            "confidence": self.confidence,
            **_given(summary=self.summary, group=self.group),
            **_given(count=self.count, query=self.query, aggregations=self.aggregations),
            "labels": [label.to_dict() for label in self.labels],
            "measures": dict(self.measures),
            "documents": [member.to_dict() for member in self.documents],
            "filter": self.filter,
            "clusters": [child.to_dict() for child in self.clusters],
        }


@dataclass(frozen=True, slots=True)
class Labeling:
    """Another labeler's names for the same clusters, by cluster id, sub-clusters included."""

    labels: Mapping[str, tuple[Label, ...]]
    measures: Mapping[str, Measures]
    confidences: Mapping[str, float | None] = field(default_factory=dict)

    @classmethod
    def from_dict(cls, labeling: JsonView) -> Self:
        labels = {one["id"]: tuple(Label(**label) for label in one["labels"]) for one in labeling["clusters"]}
        return cls(labels, labeling["measures"], {one["id"]: one.get("confidence") for one in labeling["clusters"]})

    def to_dict(self) -> dict[str, Any]:
        clusters = [
            {
                "id": cluster,
                "label": labels[0].text if labels else None,
                "confidence": self.confidences.get(cluster),
                "labels": [one.to_dict() for one in labels],
            }
            for cluster, labels in self.labels.items()
        ]
        return {"clusters": clusters, "measures": {name: dict(values) for name, values in self.measures.items()}}


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    """Clusters, most useful first. Every input position is in one of them or in `unassigned`."""

    clusters: tuple[Cluster, ...] = ()
    unassigned: tuple[Member, ...] = ()
    measures: Mapping[str, Measures] = field(default_factory=dict)
    compare: Mapping[str, Labeling] = field(default_factory=dict)
    algorithm: str | None = None
    labeler: str | None = None
    language: str | None = None
    fields: tuple[str, ...] = ()
    noun_phrases: str = "rule"
    """What judged the noun phrases: `rule`, or the name of a spaCy pipeline."""
    usage: Mapping[str, int] = field(default_factory=dict)
    """What the methods spent outside this process, such as a language model's tokens."""
    took_ms: int = 0
    partial: bool = False
    warnings: tuple[str, ...] = ()
    warning_codes: tuple[str, ...] = ()
    """For each warning, a code that programs can match."""
    other: Mapping[str, Any] | None = None
    """With `count_all`, the `key`, `count` and `query` of the matches in no topic."""
    topic_set: TopicSet | None = None
    """With `keep_topics`, the topics in a form that the option `topics` takes."""
    overview: str | None = None
    """With `overview`, the topics as a few lines of plain text."""

    @classmethod
    def from_dict(cls, result: JsonView) -> Self:
        """The inverse of `to_dict`, also for the `ext.topiclabel` of a search response."""
        try:
            return _built(
                cls,
                result,
                clusters=tuple(map(Cluster.from_dict, result["clusters"])),
                unassigned=tuple(Member(**member) for member in result["unassigned"]),
                compare={name: Labeling.from_dict(one) for name, one in result.get("compare", {}).items()},
                topic_set=TopicSet.from_dict(result["topic_set"]) if result.get("topic_set") else None,
                **{key: tuple(result.get(key, ())) for key in ("fields", "warnings", "warning_codes")},
            )
        except (AttributeError, KeyError, TypeError) as error:
            raise InputError(f"This is no result of es-topiclabel ({type(error).__name__}: {error}).") from None

    def to_dict(self) -> dict[str, Any]:
        """The result as plain JSON values."""
        compare = {name: labeling.to_dict() for name, labeling in self.compare.items()}
        return {
            "clusters": [cluster.to_dict() for cluster in self.clusters],
            "unassigned": [member.to_dict() for member in self.unassigned],
            "measures": {name: dict(values) for name, values in self.measures.items()},
            **({"compare": compare} if compare else {}),
            "algorithm": self.algorithm,
            "labeler": self.labeler,
            "language": self.language,
            "fields": list(self.fields),
            "noun_phrases": self.noun_phrases,
            **({"usage": dict(self.usage)} if self.usage else {}),
            "took_ms": self.took_ms,
            "partial": self.partial,
            "warnings": list(self.warnings),
            "warning_codes": list(self.warning_codes),
            **_given(overview=self.overview, other=self.other, topic_set=self.topic_set and self.topic_set.to_dict()),
        }

    def to_frame(self) -> "pandas.DataFrame":
        """A row for each document in each of its clusters, in input order. Needs pandas."""
        import pandas

        return pandas.DataFrame(tables.assignments(self.to_dict()), columns=tables.Assignment._fields)

    def _repr_html_(self) -> str:
        return tables.as_html(self.to_dict())


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _built(kind: type[T], given: JsonView, **converted: Any) -> T:
    """Keys that are derived from others, or that a later release added, are passed over."""
    names = {one.name for one in fields(kind)}  # type: ignore[arg-type]
    return kind(**{name: value for name, value in given.items() if name in names} | converted)
