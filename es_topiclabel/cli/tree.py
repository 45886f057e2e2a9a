"""A result as lines for a person to read."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise, zip_longest

from rich.text import Text

from es_topiclabel.base.json_types import JsonView
from es_topiclabel.console.terminal import printable
from es_topiclabel.tables import lineages

Row = list[Text]

_EXAMPLE_WIDTH = 90
_DOUBTFUL = 0.5
_FAMILIES = {"facet": "The facet", "phrases": "Label measures", "terms": "Term measures"}
_ASCII_GUIDES = str.maketrans("├└│─", "|`|-")


def lines(
    result: JsonView, total: int, texts: Sequence[Mapping[str, str]], examples: int, is_sample: bool = False
) -> Iterator[Text]:
    yield _summary(result, total, is_sample)
    if not result["clusters"]:
        return
    yield Text()
    tree = list(lineages(result["clusters"]))
    counts = _count_columns([lineage[-1] for lineage in tree], is_sample)
    table = [_heading(result, counts.values()), *(_row(result, lineage, counts) for lineage in tree)]
    rest = {"size": len(result["unassigned"]), "count": (result.get("other") or {}).get("count")}
    if any(rest.values()):
        table.append([Text("(unassigned)", "dim"), *(Text(_number(rest[key])) for key in counts)])
    heading, *rows = _aligned(table, right=set(range(1, len(counts) + 1)))
    yield heading
    for row, lineage in zip_longest(rows, tree):
        yield row
        if lineage and examples and not lineage[-1]["clusters"]:
            yield from _examples(lineage, texts, examples)
    yield Text()
    yield from _verdict(result)


def _verdict(result: JsonView) -> Iterator[Text]:
    """A line on the facet as a whole, or one for each labeler, the best first."""
    facets = {name: one["measures"]["facet"] for name, one in _labelings(result).items() if "facet" in one["measures"]}
    for name in sorted(facets, key=lambda name: (-facets[name]["quality"], -(facets[name]["confidence"] or 0))):
        quality, confidence, coverage = (facets[name][key] for key in ("quality", "confidence", "coverage"))
        line = f"Quality {quality:.2f} of 1: mean confidence {_figure(confidence)}, {coverage:.0%} covered by topics."
        yield Text.assemble((printable(name).ljust(max(map(len, facets)) + 2) if name else "", "bold"), line)


def _labelings(result: JsonView) -> dict[str, JsonView]:
    return {(result["labeler"] or "shown") if result.get("compare") else "": result, **result.get("compare", {})}


def _summary(result: JsonView, total: int, is_sample: bool) -> Text:
    positions = {member["position"] for cluster in result["clusters"] for member in cluster["documents"]}
    size = len(positions) + len(result["unassigned"])
    if not size:
        return Text("No hits.")
    part, noun = ("a sample of", "document") if is_sample else ("the top", "hit")
    hits = f"{part} {size:,} of {_count(total, noun)}" if total > size else _count(size, noun)
    facts = [
        ", ".join(result["fields"]),
        result["language"],
        f"{result['took_ms']:,} ms",
        result["partial"] and "partial",
    ]
    topics = _count(len(result["clusters"]), "topic")
    return Text.assemble((topics, "bold"), f" in {hits}", (f" ({printable('; '.join(filter(None, facts)))})", "dim"))


def _count_columns(clusters: Sequence[JsonView], is_sample: bool) -> dict[str, str]:
    """The keys of a cluster that count its documents, with their headings."""
    if not is_sample:
        return {"size": "Hits"} | ({"count": "All matches"} if "count" in clusters[0] else {})
    if all(cluster.get("count") in (None, cluster["size"]) for cluster in clusters):
        return {"size": "Documents"}
    return {"size": "Sample", "count": "All"}


def _heading(result: JsonView, counts: Iterable[str]) -> Row:
    titles = ["Topic", *counts, *["Confidence"] * _has_confidence(result)]
    return [Text(printable(title), "dim") for title in (*titles, *(result.get("compare") or ["Also"]))]


def _row(result: JsonView, lineage: tuple[JsonView, ...], counts: Iterable[str]) -> Row:
    cluster = lineage[-1]
    first, *others = cluster["labels"]
    name = Text.assemble((_guides(lineage), "dim"), (printable(first["text"]), "bold" if len(lineage) == 1 else ""))
    if cluster.get("group", first["text"]) != first["text"]:
        name.append(f" [{printable(cluster['group'])}]", "dim")
    row = [name, *(Text(_number(cluster.get(key)), "cyan") for key in counts)]
    if _has_confidence(result):
        row.append(_confidence(cluster))
    row += [_compared_label(labeling, cluster["id"]) for labeling in result.get("compare", {}).values()]
    also = "" if result.get("compare") else ", ".join(label["text"] for label in others)
    return [*row, Text(printable(f"{also} {_origin(first)}"), "dim")]


def _guides(lineage: tuple[JsonView, ...], ends: tuple[str, str] = ("├─ ", "└─ ")) -> str:
    is_last = [child is parent["clusters"][-1] for parent, child in pairwise(lineage)]
    guides = "".join("   " if last else "│  " for last in is_last[:-1]) + "".join(ends[last] for last in is_last[-1:])
    return guides if sys.stdout.encoding.lower().startswith("utf") else guides.translate(_ASCII_GUIDES)


def _compared_label(labeling: JsonView, cluster_id: str) -> Text:
    cluster = next((cluster for cluster in labeling["clusters"] if cluster["id"] == cluster_id), None)
    return (
        Text.assemble(printable(cluster["label"]), " ", _confidence(cluster))
        if cluster and cluster["label"]
        else Text("-")
    )


def _has_confidence(result: JsonView) -> bool:
    return any(cluster.get("confidence") is not None for cluster in result["clusters"])


def _confidence(cluster: JsonView) -> Text:
    if (confidence := cluster.get("confidence")) is None:
        return Text()
    return Text(_figure(confidence), "green" if confidence >= _DOUBTFUL else "yellow")


def _origin(label: JsonView) -> str:
    origin = label.get("origin") or {}
    if not (path := origin.get("path")):
        return ""
    match = f", match {origin['confidence']:.2f}" if origin.get("confidence") is not None else ""
    return f"[taxonomy: {path if isinstance(path, str) else ' > '.join(path)}{match}]"


def _examples(lineage: tuple[JsonView, ...], texts: Sequence[Mapping[str, str]], count: int) -> Iterator[Text]:
    for member in sorted(lineage[-1]["documents"], key=lambda member: -member.get("strength", 0))[:count]:
        values = sorted(filter(None, texts[member["position"]].values()), key=len)  # A title comes before its text.
        line = Text(_guides(lineage, ("│  ", "   ")) + "  " + printable(": ".join(values)[:_EXAMPLE_WIDTH]), "dim")
        line.truncate(_EXAMPLE_WIDTH, overflow="ellipsis")
        yield line


def measure_lines(result: JsonView, standard: bool) -> Iterator[Text]:
    """A table for each family, with a column for each labeler. Those of plugins were asked for, and always come."""
    labelings = _labelings(result)
    for family in sorted(result["measures"].keys() - (() if standard else _FAMILIES)):
        rows = [[Text(printable(name), "dim") for name in (_FAMILIES.get(family, family), *labelings)]]
        for name in result["measures"][family]:
            values = (one["measures"].get(family, {}).get(name) for one in labelings.values())
            rows.append([Text(printable(name)), *(Text(_figure(value), "green") for value in values)])
        yield from (Text(), *_aligned(rows, right=set(range(1, len(labelings) + 1))))


def _aligned(rows: list[Row], right: set[int]) -> Iterator[Text]:
    widths = [max(cell.cell_len for cell in column) for column in zip_longest(*rows, fillvalue=Text())]
    for row in rows:
        for column, cell in enumerate(row):
            cell.align("right" if column in right else "left", widths[column])
        line = Text("  ").join(row)
        line.rstrip()
        yield line


def _figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"


def _number(value: int | None) -> str:
    return "" if value is None else f"{value:,}"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
