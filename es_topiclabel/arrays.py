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
    starts = np.ones(len(values), dtype=bool)
    np.not_equal(values[1:], values[:-1], out=starts[1:])
    return starts


def tally(rows: Ints, columns: Ints, shape: tuple[int, int], weights: Floats | None = None) -> Sparse:
    """A read-only sparse matrix of how often each (row, column) occurs, or of the sum of its weights."""
    keys = rows.astype(np.int64) * shape[1] + columns
    if weights is None:
        keys.sort()
        firsts = run_starts(keys).nonzero()[0]
        sums = np.diff(firsts, append=len(keys))
    else:
        order = keys.argsort(kind="stable")
        keys = keys[order]
        firsts = run_starts(keys).nonzero()[0]
        sums = np.add.reduceat(weights[order], firsts)
    keys = keys[firsts]
    pointers = keys.searchsorted(np.arange(shape[0] + 1) * shape[1])
    return sparse(sums, keys % max(shape[1], 1), pointers, shape)


def sparse(values: NDArray[Any], columns: Ints, pointers: Ints, shape: tuple[int, int]) -> Sparse:
    """A read-only float32 matrix from CSR arrays whose columns are sorted within each row."""
    parts = values.astype(np.float32), columns.astype(np.int32, copy=False), pointers.astype(np.int32, copy=False)
    matrix = csr_array(parts, shape=shape)
    matrix.has_canonical_format = True
    freeze(matrix)
    return matrix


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
    lengths = matrix.indptr[rows + 1] - matrix.indptr[rows]
    entries = ranges(matrix.indptr[rows], lengths)
    cells = (owners * width).repeat(lengths) + matrix.indices[entries]
    sums = np.bincount(cells, matrix.data[entries], len(row_sets) * width).astype(float, copy=False)
    return sums.reshape(len(row_sets), width)


def unit_rows(vectors: Floats) -> Floats:
    """Each row scaled to length 1; a row of zeros stays."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    scaled: Floats = vectors / np.maximum(lengths, 1e-12)[:, None]
    return scaled


def top(scores: Floats, count: int) -> Ints:
    """The places of the `count` highest positive scores, best first; ties go to the earlier place."""
    places = (scores > 0).nonzero()[0]
    if len(places) > 8 * count > 0:
        places = places[scores[places] >= np.partition(scores[places], -count)[-count]]
    return places[(-scores[places]).argsort(kind="stable")[:count]]
