"""A result's JSON form as rows: for DataFrames, sheets and notebooks."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from html import escape
from itertools import chain, count
from typing import NamedTuple

from es_topiclabel.base.json_types import Json, JsonView

ADDED_COLUMNS = ("row", "topic", "confidence", "further_topics")


class Assignment(NamedTuple):
    """One document in one cluster. The cluster's columns are `None` for an unassigned document."""

    position: int
    id: str | None
    cluster: str | None = None
    label: str | None = None
    """The cluster's label after those of its ancestors, as in `Sport > Tennis`."""
    strength: float | None = None


def lineages(clusters: Sequence[JsonView], ancestors: tuple[JsonView, ...] = ()) -> Iterator[tuple[JsonView, ...]]:
    """Each cluster, depth first, as the last of a tuple that starts with its ancestors."""
    for cluster in clusters:
        yield (*ancestors, cluster)
        yield from lineages(cluster["clusters"], (*ancestors, cluster))


def assignments(result: JsonView) -> list[Assignment]:
    """Each document with the most specific clusters that hold it, in input order."""
    rows = [Assignment(member["position"], member["id"]) for member in result["unassigned"]]
    for lineage in lineages(result["clusters"]):
        cluster, label = lineage[-1], " > ".join(each["label"] for each in lineage)
        in_children = {member["position"] for child in cluster["clusters"] for member in child["documents"]}
        rows += [
            Assignment(member["position"], member["id"], cluster["id"], label, member.get("strength"))
            for member in cluster["documents"]
            if member["position"] not in in_children
        ]
    return sorted(rows, key=lambda row: row.position)


def with_topics(
    records: Sequence[JsonView],
    result: JsonView,
    row_numbers: Sequence[int] | None = None,
    taken: Iterable[str] = (),
) -> list[Json]:
    """The user's own table, one row a record, with its `row` number, `topic`, `confidence` and `further_topics`.

    The result's positions are places in `records`. An added column is renamed if a record, or `taken`, has its name.
    """
    rows = list(map(own_columns, records))
    used = {name.lower() for name in set(taken).union(*rows)}
    row_number, *names = (unused_name(name, used) for name in ADDED_COLUMNS)
    confidences = {cluster["id"]: cluster.get("confidence") for *_, cluster in lineages(result["clusters"])}
    topics = defaultdict(list)
    for assignment in sorted(assignments(result), key=lambda assignment: -(assignment.strength or 0)):
        topics[assignment.position].append(assignment)
    for position, row in enumerate(rows):
        main, *further = topics[position] or [Assignment(position, None)]
        if row_numbers is not None:
            row[row_number] = row_numbers[position]
        row.update(zip(names, (main.label, confidences.get(main.cluster), [one.label for one in further]), strict=True))
    return rows


def own_columns(record: JsonView) -> Json:
    """A hit's columns are its identity and its source."""
    if not isinstance(source := record.get("_source"), Mapping):
        return dict(record)
    return {**{key: record[key] for key in ("_index", "_id") if key in record}, **record.get("fields", {}), **source}


def unused_name(name: str, taken: Container[str], number: int = 2) -> str:
    """`name`, or if a column has it already, `name_2` or the next such name that is free."""
    numbered = (f"{name}_{suffix}" for suffix in count(number))
    return next(free for free in chain([name], numbered) if free not in taken)


def as_html(result: JsonView) -> str:
    """A table of topics without scripts, so that it also shows in a notebook that is not trusted."""
    compared = {
        name: {cluster["id"]: cluster["label"] or "" for cluster in labeling["clusters"]}
        for name, labeling in result.get("compare", {}).items()
    }
    rows = [_html_row("th", "Topic", "Hits", "Confidence", "Also", *compared)]
    for *ancestors, cluster in lineages(result["clusters"]):
        first, *others = cluster["labels"]
        figures = cluster["size"], "" if cluster.get("confidence") is None else f"{cluster['confidence']:.2f}"
        names = (
            ", ".join(label["text"] for label in others),
            *(by_id.get(cluster["id"], "") for by_id in compared.values()),
        )
        rows.append(_html_row("td", "\N{EM SPACE}" * 2 * len(ancestors) + first["text"], *figures, *names))
    if result["unassigned"]:
        rows.append(_html_row("td", "(unassigned)", len(result["unassigned"]), "", "", *[""] * len(compared)))
    warnings = "".join(f"<p>Warning: {escape(warning)}</p>" for warning in result["warnings"])
    # The classes keep notebooks from reading the text between two dollar signs as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore"><table>{"".join(rows)}</table>{warnings}</div>'


def _html_row(tag: str, *cells: object) -> str:
    return "<tr>" + "".join(f'<{tag} style="text-align: left">{escape(str(cell))}</{tag}>' for cell in cells) + "</tr>"
