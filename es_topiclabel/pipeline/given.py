"""Groups that the caller already has: in a field, or as a finished labeling."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from es_topiclabel.base import limits
from es_topiclabel.base.errors import InputError, OptionError
from es_topiclabel.contract.methods import Group, Request
from es_topiclabel.result import Label
from es_topiclabel.sources.fields import resolve_field
from es_topiclabel.sources.records import Record


def groups_by_field(records: Sequence[Record], field: str, request: Request) -> dict[str, Group]:
    """A group for each value, largest first. A document with several values is in several."""
    options = request.options
    paths = resolve_field(records, field, request.warn)
    members: dict[str, list[int]] = {}
    for row, record in enumerate(records):
        for value in {str(value).strip() for path in paths for value in record.values(path)} - {""}:
            members.setdefault(value, []).append(row)
    if records and paths and not members:
        request.warn(f"No document has a value in {field!r}, so there are no groups.", "no_groups")
    smallest = options.min_cluster_size if "min_cluster_size" in options.model_fields_set else 1
    values = sorted(
        (value for value in members if len(members[value]) >= smallest), key=lambda v: (-len(members[v]), v)
    )
    values = values[: options.max_clusters]
    if len(values) > limits.MAX_CLUSTERS:
        raise OptionError(
            f"{field!r} has {len(values):,} values; set 'max_clusters' to {limits.MAX_CLUSTERS} or fewer."
        )
    return {value: Group(np.array(members[value])) for value in values}


def groups_of_labeling(clusters: Iterable[Any], positions: Sequence[int]) -> list[Group]:
    """Read `{"labels": [...], "documents": [...], "clusters": [...]}` entries, such as those of a result."""
    row_of = {position: row for row, position in enumerate(positions)}
    return _groups(getattr(clusters, "clusters", clusters), row_of, None, "")


def _groups(clusters: Any, row_of: Mapping[int, int], parent: set[int] | None, prefix: str) -> list[Group]:
    if isinstance(clusters, str | Mapping) or not isinstance(clusters, Iterable):
        raise InputError("Clusters must be a list of dicts with 'labels' and 'documents'.")
    groups = []
    for number, cluster in enumerate(clusters, 1):
        if number > limits.MAX_CLUSTERS:
            raise InputError(f"Too many clusters: a level has at most {limits.MAX_CLUSTERS}.")
        name = f"{prefix}{number}"
        cluster = cluster.to_dict() if hasattr(cluster, "to_dict") else cluster
        if not isinstance(cluster, Mapping):
            raise InputError(f"Cluster {name} must be a dict with 'labels' and 'documents'.")
        rows = _rows(cluster.get("documents"), row_of, name)
        if parent is not None and not rows <= parent:
            raise InputError(f"Cluster {name} has documents that its parent lacks.")
        children = _groups(cluster.get("clusters") or [], row_of, rows, f"{name}.")
        labels = _labels(cluster.get("labels", cluster.get("label")), name)
        groups.append(Group(np.array(sorted(rows)), labels, children=children))
    return groups


def _rows(documents: Any, row_of: Mapping[int, int], name: str) -> set[int]:
    if not isinstance(documents, Iterable) or not (members := list(documents)):
        raise InputError(f"Cluster {name} needs 'documents', a list of positions.")
    positions: list[Any] = [member.get("position") if isinstance(member, Mapping) else member for member in members]
    for position in positions:
        if not isinstance(position, int | np.integer) or position not in row_of:
            raise InputError(f"Cluster {name} names document {position!r}; positions run from 0 to {len(row_of) - 1}.")
    return {row_of[position] for position in positions}


def _labels(labels: Any, name: str) -> list[Label]:
    listed = labels if isinstance(labels, list | tuple) else [labels]
    texts: list[Any] = [label.get("text") if isinstance(label, Mapping) else label for label in listed]
    if not texts or not all(isinstance(text, str) and text.strip() for text in texts):
        raise InputError(f"Cluster {name} needs 'labels', a list of texts.")
    return [Label(text) for text in texts]
