"""Sets of rows."""

from collections.abc import Sequence

import numpy as np

from es_topiclabel.plugin import Floats, Ints


def membership(sets: Sequence[Ints], row_count: int) -> Floats:
    """Sets × rows: 1 for a member."""
    members = np.zeros((len(sets), row_count), dtype=np.float32)
    for own, rows in zip(members, sets, strict=True):
        own[rows] = 1
    return members


def spread(rows: Ints, count: int) -> Ints:
    """Up to `count` of the rows, evenly spaced."""
    return rows if len(rows) <= count else rows[np.arange(count) * len(rows) // count]


def outside(rows: Ints, sets: Sequence[Ints], row_count: int) -> Ints:
    """Those of the rows that are in none of the sets."""
    is_inside = np.zeros(row_count, dtype=bool)
    for own in sets:
        is_inside[own] = True
    return rows[~is_inside[rows]]
