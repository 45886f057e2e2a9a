"""The option `overview`: the topics as a few lines for a prompt. It holds labels, counts and the caller's own hits."""

import re
from collections.abc import Mapping, Sequence

from es_topiclabel.analysis.markup import plain_text
from es_topiclabel.base.json_types import JsonView
from es_topiclabel.sources.records import Record

USUAL_LENGTH = 1_500
SHORTEST_EXAMPLE, LONGEST_EXAMPLE = 30, 160


def overview(clusters: Sequence[JsonView], examples: Mapping[str, str], length: int) -> str:
    """`examples` has a text for each cluster's key. They shrink first, and then the last topics go."""
    length = USUAL_LENGTH if length is True else length
    heads = [f"- {_one_line(one['label'])} ({one.get('count', one['size'])})" for one in clusters]
    while (room := length - len("\n".join(heads))) < 0:
        heads.pop()
    width = min(room // max(len(heads), 1) - len(': ""'), LONGEST_EXAMPLE)
    lines = []
    for head, cluster in zip(heads, clusters, strict=False):
        text = _one_line(examples.get(cluster["key"], "")) if width >= SHORTEST_EXAMPLE else ""
        cut = text if len(text) <= width else f"{text[: width - 1]}…"
        lines.append(f'{head}: "{cut}"' if text else head)
    return "\n".join(lines)


def typical_texts(clusters: Sequence[JsonView], records: Sequence[Record], fields: Sequence[str]) -> dict[str, str]:
    """For each cluster's key, the opening of its strongest member."""
    texts = {}
    for cluster in (one for one in clusters if one["documents"]):
        record = records[max(cluster["documents"], key=lambda member: member["strength"])["position"]]
        values = (plain_text(str(value)) for field in fields for value in record.values(field))
        texts[cluster["key"]] = " | ".join(filter(None, values))[: 4 * LONGEST_EXAMPLE]
    return texts


def _one_line(text: str) -> str:
    """No hit may pass for a line of ours, or steer a terminal."""
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text).strip().replace('"', "'")
