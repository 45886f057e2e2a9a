"""A summary as tables, for the terminal and the page alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from es_topiclabel.evaluation.summary import Summary

SHOWN_RANKS = (1, 3, 5, 10, 20, 50)
LEAST_SPAN = 0.005
"""A column whose values lie closer than this has no winner."""
_FORMATS = {"clusters": ".1f", "ms": ",.1f", "pairs": ",.0f", "t": ".2f", "critical_t": ".3f", "p": ".4f"}
_UNRANKED = {"clusters", "covered", "pairs", "critical_t", "p", "t", "r"}
_HEADINGS = {"ari": "ARI", "mrr": "MRR", "critical_t": "critical t", "ndcg": "NDCG", "precision": "P", "match": "M"}

Row = Mapping[str, float | None]


@dataclass(frozen=True)
class Cell:
    text: str
    is_best: bool = False
    standing: float = 0
    """From 0 for the column's worst value to 1 for its best."""


@dataclass(frozen=True)
class Table:
    title: str
    note: str
    corner: str
    headings: Sequence[str]
    rows: Mapping[str, Sequence[Cell]]


def tables(summary: Summary) -> dict[str, Table]:
    """By a short name. A table with nothing to show is left out."""
    methods = [method for method in summary["methods"] if not method["error"]]
    rows = {method["name"]: method["figures"] for method in methods}
    keys = list(dict.fromkeys(key for row in rows.values() for key in row))
    ranks = sorted({min(n, summary["labels_per_cluster"]) for n in (*SHOWN_RANKS, summary["labels_per_cluster"])})
    groups = ["naming"] if summary["given"] else ["grouping", "ari", "naming", "covered"]

    def at_ranks(*names: str) -> list[str]:
        return [f"{name}@{n}" for name in names for n in ranks]

    def measures(kind: str) -> list[str]:
        return [key for key in keys if key.startswith(f"{kind}.")]

    by_topic = {one["name"]: {f"r@{test['n']}": test["r"] for test in one["correlation"]} for one in methods}
    for method in methods:
        by_topic[method["name"]] |= {f"t@{test['n']}": test["t"] for test in method["correlation"]}
    by_method = {str(test["n"]): test for test in summary["correlation"] if test["r"] is not None}
    added = [key for key in keys if "." in key and not key.startswith(("terms.", "phrases."))]
    made = {
        "overview": _table("Overview", "Time is the median for one list.", rows, [*groups, "mrr", "clusters", "ms"]),
        **_by_suite(summary, [name for name in ("grouping", "naming") if name in groups]),
        "ranking": _table(
            "Labels against the true names", "Precision@N and Match@N.", rows, at_ranks("precision", "match")
        ),
        "ndcg": _table("NDCG@N", "From the phrase measures; it needs no reference.", rows, at_ranks("ndcg")),
        "keywords": _table(
            "Label terms against the authors' keywords",
            "Precision and recall of the first N terms.",
            rows,
            at_ranks("keyword_precision", "keyword_recall"),
        ),
        "terms": _table("Term measures", "After Stein and Meyer zu Eissen.", rows, measures("terms")),
        "phrases": _table("Phrase measures", "After Hoppe.", rows, measures("phrases")),
        "added": _table("Measures from plugins", "", rows, added),
        "by_method": _table(
            "NDCG@N against Precision@N, over methods",
            "Pearson's r is significant at the 1% level where |t| exceeds the critical t.",
            by_method,
            ["pairs", "r", "t", "critical_t", "p"],
            corner="N",
        ),
        "by_topic": _table(
            "NDCG@N against Precision@N, over topics", "Pearson's r and its t.", by_topic, at_ranks("r", "t")
        ),
    }
    return {name: table for name, table in made.items() if table.headings}


def _by_suite(summary: Summary, names: Sequence[str]) -> dict[str, Table]:
    suites = summary["suites"]
    made = {}
    for name in names if len(suites) > 1 else ():
        rows = {
            method["name"]: {str(at): suite["methods"][place]["figures"].get(name) for at, suite in enumerate(suites)}
            for place, method in enumerate(summary["methods"])
            if not method["error"]
        }
        headings = {str(at): suite["name"] for at, suite in enumerate(suites)}
        made[name] = _table(f"{name.capitalize()} by suite", "", rows, list(headings), headings=headings)
    return made


def _table(
    title: str,
    note: str,
    rows: Mapping[str, Row],
    keys: Sequence[str],
    corner: str = "method",
    headings: Mapping[str, str] | None = None,
) -> Table:
    keys = [key for key in keys if any(row.get(key) is not None for row in rows.values())]
    columns = [_cells(key, [row.get(key) for row in rows.values()]) for key in keys]
    shown = [headings[key] if headings else _heading(key) for key in keys]
    return Table(title, note, corner, shown, {name: [cells[at] for cells in columns] for at, name in enumerate(rows)})


def _cells(key: str, values: Sequence[float | None]) -> list[Cell]:
    name = key.partition("@")[0]
    sign = -1 if name == "ms" else 1
    merits = [sign * value for value in values if value is not None]
    best, span = max(merits), max(merits) - min(merits)

    def cell(value: float) -> Cell:
        text = format(value, _FORMATS.get(name, ".3f"))
        if name in _UNRANKED or span < LEAST_SPAN:
            return Cell(text)
        standing = 1 - (best - sign * value) / span
        return Cell(text, standing == 1, standing)

    return [Cell("–") if value is None else cell(value) for value in values]


def _heading(key: str) -> str:
    name, at, rank = key.removeprefix("terms.").removeprefix("phrases.").removeprefix("keyword_").partition("@")
    return _HEADINGS.get(name, "R" if name == "recall" else name.replace("_", " ")) + at + rank
