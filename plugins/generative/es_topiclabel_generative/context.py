"""A varied context for retrieval-augmented generation. docs/searching.md is the guide."""

from collections import deque
from collections.abc import Mapping
from typing import Any

from es_topiclabel.plugin import InputError


def hits_by_turns(result: Any, count: int | None = None) -> list[dict[str, Any]]:
    """The most typical hit of each topic, then the second of each, and so on; at most `count`, and each hit once.

    `result` is a `Result`, its dict, or a search's reply. A hit is a dict of its `position`, `id`, `index` and `topic`.
    Hits in no topic come last, with the topic `None`.
    """
    topics = _as_dict(result)
    waiting = deque(
        (cluster["label"], iter(sorted(cluster["documents"], key=lambda member: -member["strength"])))
        for cluster in topics["clusters"]
    )
    hits: dict[int, dict[str, Any]] = {}
    while waiting:
        topic, members = waiting.popleft()
        if member := next((member for member in members if member["position"] not in hits), None):
            hits[member["position"]] = _hit(member, topic)
            waiting.append((topic, members))
    return [*hits.values(), *(_hit(member, None) for member in topics["unassigned"])][:count]


def _as_dict(result: Any) -> Mapping[str, Any]:
    topics = result.to_dict() if hasattr(result, "to_dict") else result
    if isinstance(topics, Mapping) and "ext" in topics:
        topics = topics["ext"].get("topiclabel")
    if not isinstance(topics, Mapping) or "clusters" not in topics:
        raise InputError("Give a result of es-topiclabel, or the reply to a search with topics.")
    return topics


def _hit(member: Mapping[str, Any], topic: str | None) -> dict[str, Any]:
    return {"position": member["position"], "id": member["id"], "index": member["index"], "topic": topic}
