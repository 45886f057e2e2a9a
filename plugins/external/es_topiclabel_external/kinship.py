"""A category is never shown beside one that lies below it."""

from collections.abc import Mapping

from es_topiclabel_external.material import Path


def is_below(path: Path, ancestor: Path) -> bool:
    return len(path) > len(ancestor) and path[: len(ancestor)] == ancestor


def unrelated(weights: Mapping[Path, float]) -> set[Path]:
    """Of a category and those below it, the side with more weight. A tie goes to the more specific ones."""
    kept: set[Path] = set()
    for path in sorted(weights, key=len, reverse=True):
        below = {other for other in kept if is_below(other, path)}
        if not below or weights[path] > sum(weights[other] for other in below):
            kept = kept - below | {path}
    return kept
