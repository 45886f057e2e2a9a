"""What a request returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from es_topiclabel import tables

if TYPE_CHECKING:
    import pandas

Measures = Mapping[str, float | None]


@dataclass(frozen=True, slots=True)
class Label:
    """One name for a cluster. A labeler may add `measures` of its own, and say in `origin` where the name is from."""

    text: str
    score: float = 1.0
    measures: Measures = field(default_factory=dict)
    origin: Mapping[str, Any] | None = None

    def to_dict(self) -> dict[str, Any]:
        origin = {} if self.origin is None else {"origin": dict(self.origin)}
        return {"text": self.text, "score": self.score, "measures": dict(self.measures), **origin}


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

    @property
    def label(self) -> str:
        return self.labels[0].text

    @property
    def size(self) -> int:
        return len(self.documents)

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "label": self.label,
            "size": self.size,
            "score": self.score,
            **({} if self.group is None else {"group": self.group}),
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

    def to_dict(self) -> dict[str, Any]:
        clusters = [
            {"id": cluster, "label": labels[0].text if labels else None, "labels": [one.to_dict() for one in labels]}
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
    took_ms: int = 0
    partial: bool = False
    warnings: tuple[str, ...] = ()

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
            "took_ms": self.took_ms,
            "partial": self.partial,
            "warnings": list(self.warnings),
        }

    def to_frame(self) -> "pandas.DataFrame":
        """A row for each document in each of its clusters, in input order. Needs pandas."""
        import pandas

        return pandas.DataFrame(tables.assignments(self.to_dict()), columns=tables.Assignment._fields)

    def _repr_html_(self) -> str:
        return tables.as_html(self.to_dict())
