"""A summary as tables, for the terminal and the page alike."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from es_topiclabel.evaluation.summary import Summary

FIRST_TABLES = ("overview", "quality", "grouping", "ari", "naming")
"""The others hold the papers' measures."""
SHOWN_RANKS = (1, 3, 5, 10, 20, 50)
LEAST_SPAN = 0.005
"""A column whose values lie closer than this has no winner."""
_FORMATS = {"clusters": ".1f", "ms": ",.1f", "pairs": ",.0f", "t": ".2f", "critical_t": ".3f", "p": ".4f"}
_TEST = ("pairs", "r", "t", "critical_t", "p")
_AGREEMENT = "NDCG@N against Precision@N, over"
_SIGNIFICANCE = "Pearson's r is significant at the 1% level where |t| exceeds the critical t."
_UNRANKED = {"clusters", "covered", "largest", *_TEST}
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
    methods = [method for name in summary["ranking"] for method in summary["methods"] if method["name"] == name]
    rows = {method["name"]: method["figures"] for method in methods}
    keys = list(dict.fromkeys(key for row in rows.values() for key in row))
    ranks = sorted({min(n, summary["labels_per_cluster"]) for n in (*SHOWN_RANKS, summary["labels_per_cluster"])})
    groups = ["naming"] if summary["given"] else ["grouping", "ari", "naming"]
    shape = ["clusters"] if summary["given"] else ["clusters", "covered", "largest"]
    table = partial(_table, unranked=[method["name"] for method in methods if method["lumps_together"]])
    first = ["quality", "confidence", *groups, "mrr", *shape, "ms"]

    def at_ranks(*names: str) -> list[str]:
        return [f"{name}@{n}" for name in names for n in ranks]

    def measures(kind: str) -> list[str]:
        return [key for key in keys if key.startswith(f"{kind}.")]

    by_topic = {one["name"]: {f"{k}@{at['n']}": at[k] for at in one["correlation"] for k in "rt"} for one in methods}
    by_method = {str(test["n"]): test for test in summary["correlation"] if test["r"] is not None}
    added = [key for key in keys if "." in key and not key.startswith(("facet.", "terms.", "phrases."))]
    made = {
        "overview": table("Overview", "By quality, then confidence. The best of each column is bold.", rows, first),
        **{name: _by_suite(summary, name, table) for name in ("quality", *groups) if len(summary["suites"]) > 1},
        "ranking": table("Precision@N and Match@N", "Against the true names.", rows, at_ranks("precision", "match")),
        "ndcg": table("NDCG@N", "From the phrase measures; it needs no reference.", rows, at_ranks("ndcg")),
        "keywords": table("Keywords", "Of the first N terms.", rows, at_ranks("keyword_precision", "keyword_recall")),
        "terms": table("Term measures", "After Stein and Meyer zu Eissen.", rows, measures("terms")),
        "phrases": table("Phrase measures", "After Hoppe.", rows, measures("phrases")),
        "added": table("Measures from plugins", "", rows, added),
        "by_method": table(f"{_AGREEMENT} methods", _SIGNIFICANCE, by_method, _TEST, corner="N"),
        "by_topic": table(f"{_AGREEMENT} topics", "Pearson's r and its t.", by_topic, at_ranks("r", "t")),
    }
    return {name: one for name, one in made.items() if one.headings}


def _by_suite(summary: Summary, key: str, table: Callable[..., Table]) -> Table:
    suites = dict(enumerate(summary["suites"]))
    values = {(one["name"], at): one["figures"].get(key) for at, suite in suites.items() for one in suite["methods"]}
    rows = {name: {str(at): values[name, at] for at in suites} for name in summary["ranking"]}
    headings = {str(at): suite["name"] for at, suite in suites.items()}
    return table(f"{_HEADINGS.get(key, key.capitalize())} by suite", "", rows, list(headings), headings=headings)


def _table(
    title: str,
    note: str,
    rows: Mapping[str, Row],
    keys: Sequence[str],
    corner: str = "method",
    headings: Mapping[str, str] | None = None,
    unranked: Collection[str] = (),
) -> Table:
    keys = [key for key in keys if any(row.get(key) is not None for row in rows.values())]
    columns = [_cells(key, {name: row.get(key) for name, row in rows.items()}, unranked) for key in keys]
    shown = [headings[key] if headings else _heading(key) for key in keys]
    return Table(title, note, corner, shown, {name: [cells[at] for cells in columns] for at, name in enumerate(rows)})


def _cells(key: str, values: Mapping[str, float | None], unranked: Collection[str]) -> list[Cell]:
    name = key.partition("@")[0]
    sign = -1 if name == "ms" else 1
    merits = [sign * value for row, value in values.items() if value is not None and row not in unranked] or [0]
    best, span = max(merits), max(merits) - min(merits)

    def cell(row: str, value: float) -> Cell:
        text = format(value, _FORMATS.get(name, ".3f"))
        if name in _UNRANKED or row in unranked or span < LEAST_SPAN:
            return Cell(text)
        standing = 1 - (best - sign * value) / span
        return Cell(text, standing == 1, standing)

    return [Cell("–") if value is None else cell(row, value) for row, value in values.items()]


def _heading(key: str) -> str:
    name, at, rank = key.removeprefix("terms.").removeprefix("phrases.").removeprefix("keyword_").partition("@")
    return _HEADINGS.get(name, "R" if name == "recall" else name.replace("_", " ")) + at + rank
