"""Array types and the few array idioms that every stage uses."""

from collections.abc import Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Sparse: TypeAlias = csr_array

Array = TypeVar("Array", bound=NDArray[Any])


def read_only(array: Array) -> Array:
    array.flags.writeable = False
    return array


def freeze(holder: object) -> None:
    """Make every array that `holder` has as an attribute read-only."""
    for value in vars(holder).values():
        if isinstance(value, np.ndarray):
            value.flags.writeable = False


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """The concatenation of `arange(start, start + length)` for each pair."""
    ends = lengths.cumsum()
    offsets: Ints = (starts - ends + lengths).repeat(lengths)
    return offsets + np.arange(len(offsets))


def run_starts(values: NDArray[Any]) -> Mask:
    """True where a run of equal values begins."""
    starts = np.empty(len(values), dtype=bool)
    starts[:1] = True
    np.not_equal(values[1:], values[:-1], out=starts[1:])
    return starts


def order_of(keys: Ints) -> Ints:
    """A stable `argsort` of small non-negative numbers, by way of the much quicker `sort`."""
    bits = len(keys).bit_length()
    packed = keys.astype(np.int64) << bits | np.arange(len(keys))
    packed.sort()
    return packed & (1 << bits) - 1


def numbered(keys: Ints) -> Ints:
    """For each key below 2**40, its place among the distinct keys."""
    order = order_of(keys)
    numbers = np.empty(len(keys), dtype=np.intp)
    numbers[order] = run_starts(keys.take(order)).cumsum() - 1
    return numbers


def count_pairs(rows: Ints, columns: Ints, weights: Floats | None = None) -> tuple[Ints, Ints, Floats]:
    """The distinct (row, column) pairs in order, with how often each occurs or the sum of its weights."""
    bits = int(columns.max(initial=0)).bit_length()
    keys = rows.astype(np.int64, copy=False) << bits | columns
    if weights is None:
        keys.sort()
    else:
        order = order_of(keys)
        keys, weights = keys[order], weights[order]
    firsts = run_starts(keys).nonzero()[0]
    sums = np.append(firsts[1:], len(keys)) - firsts if weights is None else np.add.reduceat(weights, firsts)
    keys = keys.take(firsts)
    return keys >> bits, keys & (1 << bits) - 1, sums.astype(np.float32)


def tally(rows: Ints, columns: Ints, shape: tuple[int, int], weights: Floats | None = None) -> Sparse:
    """A read-only sparse matrix of how often each (row, column) occurs, or of the sum of its weights."""
    return sparse(*count_pairs(rows, columns, weights), shape)


def sparse(rows: Ints, columns: Ints, values: Floats, shape: tuple[int, int]) -> Sparse:
    """A read-only float32 matrix of distinct pairs in order."""
    pointers = rows.searchsorted(np.arange(shape[0] + 1)).astype(np.int32)
    matrix = csr_array((values.astype(np.float32, copy=False), columns.astype(np.int32), pointers), shape=shape)
    matrix.has_canonical_format = True
    freeze(matrix)
    return matrix


def membership(row_sets: Sequence[Ints], row_count: int) -> Sparse:
    """Sets × rows: 1 for a member."""
    rows, bounds = np.concatenate([np.zeros(0, int), *row_sets]), np.cumsum([0, *map(len, row_sets)])
    return csr_array((np.ones(len(rows), np.float32), rows, bounds), shape=(len(row_sets), row_count))


def presence(matrix: Sparse) -> Sparse:
    """1 for each stored entry."""
    return csr_array((np.ones_like(matrix.data), matrix.indices, matrix.indptr), shape=matrix.shape)


def entry_rows(matrix: Sparse) -> Ints:
    """The row of each stored entry."""
    return np.arange(matrix.shape[0]).repeat(matrix.indptr[1:] - matrix.indptr[:-1])


def sum_rows(matrix: Sparse, row_sets: Sequence[Ints]) -> Floats:
    """For each set of rows, the sum of those rows, as one dense row."""
    width = matrix.shape[1]
    if not row_sets:
        return np.zeros((0, width))
    rows = np.concatenate(row_sets)
    owners = np.arange(len(row_sets)).repeat([len(members) for members in row_sets])
    starts = matrix.indptr.take(rows)
    lengths = matrix.indptr.take(rows + 1) - starts
    entries = ranges(starts, lengths)
    cells = (owners * width).repeat(lengths) + matrix.indices.take(entries)
    sums = np.bincount(cells, matrix.data.take(entries), len(row_sets) * width).astype(float, copy=False)
    return sums.reshape(len(row_sets), width)


def unit_rows(vectors: Floats) -> Floats:
    """Each row scaled to length 1; a row of zeros stays."""
    scaled: Floats = vectors * (np.maximum(np.vecdot(vectors, vectors), 1e-24) ** -0.5)[:, None]
    return scaled


def top(scores: Floats, count: int) -> Ints:
    """The places of the `count` highest positive scores, best first; ties go to the earlier place."""
    places = (scores > 0).nonzero()[0]
    if len(places) > 8 * count > 0:
        places = places[scores[places] >= np.partition(scores[places], -count)[-count]]
    return places[(-scores[places]).argsort(kind="stable")[:count]]
