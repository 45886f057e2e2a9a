"""The geometry of the report's plots. The template draws them as SVG."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from es_topiclabel.evaluation.summary import Summary

WIDTH, HEIGHT = 520, 340
LEFT, RIGHT, TOP, BOTTOM = 56, 504, 14, 292
LINE_HEIGHT, LETTER_WIDTH = 13, 7

Point = tuple[float, float]

_CURVES = {
    "precision": ("Precision@N", "labels"),
    "match": ("Match@N", "labels"),
    "ndcg": ("NDCG@N", "labels"),
    "keyword_precision": ("Keyword precision", "terms"),
    "keyword_recall": ("Keyword recall", "terms"),
}
_SCATTERS = {
    "quality": ("ari", "naming", "Grouping and naming"),
    "cost": ("ms", "naming", "Time and naming"),
    "agreement": ("ndcg@1", "precision@1", "Does NDCG foretell precision?"),
}


@dataclass(frozen=True)
class Series:
    name: str
    number: int
    """The method's place in the summary, which decides its colour."""
    values: Sequence[Point]
    points: Sequence[Point]
    caption: Point | None = None
    """Where its name stands, in a scatter plot."""


@dataclass(frozen=True)
class Plot:
    title: str
    x_title: str
    y_title: str
    x_ticks: Mapping[str, float]
    y_ticks: Mapping[str, float]
    series: Sequence[Series]


class _Axis:
    """Round ticks around some values, laid between two pixels."""

    def __init__(self, values: Sequence[float], start: float, end: float, least_step: float = 0.01) -> None:
        rough = max((max(values) - min(values)) / 5, least_step)
        unit = 10.0 ** math.floor(math.log10(rough))
        step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
        first = math.floor(min(values) / step)
        last = max(math.ceil(max(values) / step), first + 1)
        self._low, self._start, self._scale = first * step, start, (end - start) / ((last - first) * step)
        self.ticks = {f"{tick * step:g}": self(tick * step) for tick in range(first, last + 1)}

    def __call__(self, value: float) -> float:
        return round(self._start + (value - self._low) * self._scale, 1)


def plots(summary: Summary) -> dict[str, Plot]:
    """By a short name. A plot with nothing to show is left out."""
    made = {}
    for name, (x, y, title) in _SCATTERS.items():
        values = [_defined([(one["figures"].get(x), one["figures"].get(y))]) for one in summary["methods"]]
        if any(values) and not (summary["given"] and x == "ari"):
            made[name] = _plot(title, "grouping, by ARI" if x == "ari" else x, y, summary, values, is_scatter=True)
    ranks = range(1, summary["labels_per_cluster"] + 1)
    for name, (title, unit) in _CURVES.items():
        values = [_defined([(n, one["figures"].get(f"{name}@{n}")) for n in ranks]) for one in summary["methods"]]
        if any(values):
            made[name] = _plot(title, f"N, the number of {unit}", name.replace("_", " "), summary, values)
    return made


def _defined(pairs: Sequence[tuple[float | None, float | None]]) -> list[Point]:
    return [(x, y) for x, y in pairs if x is not None and y is not None]


def _plot(
    title: str, x_title: str, y_title: str, summary: Summary, values: list[list[Point]], is_scatter: bool = False
) -> Plot:
    xs, ys = zip(*(pair for pairs in values for pair in pairs), strict=True)
    across, up = _Axis(xs, LEFT, RIGHT, 0.01 if is_scatter else 1), _Axis(ys, BOTTOM, TOP)
    points = [[(across(x), up(y)) for x, y in pairs] for pairs in values]
    taken = [(x - 5, x + 5, y) for own in points for x, y in own]
    series = [
        Series(method["name"], at, values[at], own, _caption(method["name"], own[0], taken) if is_scatter else None)
        for at, (method, own) in enumerate(zip(summary["methods"], points, strict=True))
        if own
    ]
    return Plot(title, x_title, y_title, across.ticks, up.ticks, series)


def _caption(name: str, point: Point, taken: list[tuple[float, float, float]]) -> Point:
    """The nearest free place beside a point for a name's left end. `taken` holds left, right and height."""
    width = LETTER_WIDTH * len(name)
    places = [
        (x, point[1] + lines * LINE_HEIGHT / 2)
        for lines in sorted(range(-12, 13), key=abs)
        for x in (point[0] + 9, point[0] - 9 - width)
    ]

    def is_free(x: float, y: float) -> bool:
        is_covered = any(left < x + width and x < right and abs(y - at) < LINE_HEIGHT - 1 for left, right, at in taken)
        return LEFT <= x <= WIDTH - width and TOP - 6 <= y <= BOTTOM - 6 and not is_covered

    x, y = next((place for place in places if is_free(*place)), places[0])
    taken.append((x, x + width, y))
    return round(x, 1), y
