"""What the report plots. The template draws it as SVG."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from es_topiclabel.evaluation.summary import Summary

_CURVES = {
    "precision": ("Precision@N", "labels"),
    "match": ("Match@N", "labels"),
    "ndcg": ("NDCG@N", "labels"),
    "keyword_precision": ("Keyword precision", "terms"),
    "keyword_recall": ("Keyword recall", "terms"),
}
_SCATTERS = {
    "judged": ("ari", "naming", "Grouping and naming"),
    "agreement": ("ndcg@1", "precision@1", "NDCG and precision"),
}


class Plot(NamedTuple):
    title: str
    x_title: str
    y_title: str
    x_ticks: Sequence[float]
    y_ticks: Sequence[float]
    series: Sequence[Sequence[tuple[float, float]]]
    """The points of each method, in the summary's order."""


def plots(summary: Summary) -> dict[str, Plot]:
    """By a short name. A plot with nothing to show is left out."""
    rows, ranks = [method["figures"] for method in summary["methods"]], range(1, summary["labels_per_cluster"] + 1)
    made = {}
    for name, (x, y, title) in _SCATTERS.items():
        points = [[(row[x], row[y])] if None not in (row.get(x), row.get(y)) else [] for row in rows]
        made[name] = Plot(title, x, y, _ticks(points, 0), _ticks(points, 1), points)
    for name, (title, unit) in _CURVES.items():
        points = [[(n, value) for n in ranks if (value := row.get(f"{name}@{n}")) is not None] for row in rows]
        x_ticks = range(0, len(ranks) + (step := math.ceil(len(ranks) / 10)), step)
        made[name] = Plot(title, f"N, the number of {unit}", name.replace("_", " "), x_ticks, _ticks(points, 1), points)
    return {name: plot for name, plot in made.items() if any(plot.series)}


def _ticks(series: Sequence[Sequence[tuple[float, float]]], axis: int) -> list[float]:
    """The tenths around the values."""
    tenths = [10 * point[axis] for points in series for point in points] or [0]
    first = min(math.floor(min(tenths)), 9)
    return [tick / 10 for tick in range(first, max(math.ceil(max(tenths)), first + 1) + 1)]
