"""Values at dotted paths in nested dicts and lists."""

import math
from collections.abc import Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from typing import Any

import numpy as np

_PANDAS_BLANKS = ("NAType", "NaTType")
_SHORTEST_VECTOR = 16
_NUMBER = (float, int, np.number)


def follow(value: Any, path: str, found: list[Any]) -> None:
    """Add the scalars at `path` to `found`. A key may hold dots itself, and a list may stand at any step."""
    if not path:
        for _, leaf in leaves(value, ""):
            found += _scalars(leaf)
    elif isinstance(value, list | tuple | np.ndarray) and not is_vector(value):
        for element in value:
            follow(element, path, found)
    elif isinstance(value, Mapping):
        key = ""
        for step in path.split("."):
            key = f"{key}.{step}" if key else step
            if key in value:
                follow(value[key], path[len(key) + 1 :], found)


def leaves(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, str) or is_vector(value):
        yield path, value
    elif isinstance(value, Mapping):
        for key, inner in value.items():
            yield from leaves(inner, f"{path}.{key}" if path else str(key))
    elif isinstance(value, np.ndarray | np.generic):
        yield from leaves(value.tolist(), path)
    elif isinstance(value, list | tuple):
        for element in value or [None]:
            yield from leaves(element, path)
    else:
        yield path, None if is_missing(value) else value


def matches(path: str, pattern: str) -> bool:
    return fnmatchcase(path.lower(), pattern.lower().replace("[", "[[]"))


def is_vector(value: object) -> bool:
    """Whether `value` is a long list of numbers. Only its ends are looked at, since walking vectors is slow."""
    if isinstance(value, np.ndarray):
        return value.ndim == 1 and value.dtype.kind in "iuf" and len(value) >= _SHORTEST_VECTOR
    if not isinstance(value, list | tuple) or len(value) < _SHORTEST_VECTOR:
        return False
    return isinstance(value[0], _NUMBER) and isinstance(value[-1], _NUMBER) and not is_missing(value[0])


def is_missing(value: object) -> bool:
    """`None`, or an empty cell of a table: NaN, and pandas' NA and NaT."""
    return value is None or (isinstance(value, float) and math.isnan(value)) or type(value).__name__ in _PANDAS_BLANKS


def _scalars(leaf: Any) -> Iterable[Any]:
    if is_vector(leaf):
        return leaf.tolist() if isinstance(leaf, np.ndarray) else leaf  # type: ignore[no-any-return]
    return () if leaf is None else (leaf,)
