"""Array types and the few array idioms that every stage uses."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from es_topiclabel.base.loops.matrices import order_by, sum_pairs, times_dense, times_sparse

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


def numbered(strings: Iterable[str]) -> tuple[Ints, dict[str, int]]:
    """Number the distinct strings as they first appear. Returns each string's number, and the table of them."""
    numbers: defaultdict[str, int] = defaultdict(itertools.count().__next__)
    places = np.fromiter(map(numbers.__getitem__, strings), np.intp)
    numbers.default_factory = None
    return places, numbers


def count_pairs(rows: Ints, columns: Ints, weights: Floats | None = None) -> tuple[Ints, Ints, Floats]:
    """The distinct (row, column) pairs in order, with how often each occurs or the sum of its weights."""
    weights = np.ones(len(rows), np.float32) if weights is None else np.ascontiguousarray(weights, np.float32)
    return sum_pairs(np.asarray(rows, np.intp), np.asarray(columns, np.intp), weights)


class Matrix(NamedTuple):
    """The bare arrays of a `Sparse`, in 32 bits. SciPy takes longer to build a small matrix than to multiply it."""

    data: Floats
    indices: Ints
    indptr: Ints
    shape: tuple[int, int]

    @classmethod
    def of(cls, matrix: "Sparse | Matrix") -> Self:
        if isinstance(matrix, cls):
            return matrix
        matrix = cast(Sparse, matrix).tocsr()
        indices, indptr = np.asarray(matrix.indices, np.int32), np.asarray(matrix.indptr, np.int32)
        return cls(np.asarray(matrix.data, np.float32), indices, indptr, matrix.shape)

    @classmethod
    def of_pairs(cls, rows: Ints, columns: Ints, values: Floats | Ints, shape: tuple[int, int]) -> Self:
        """The pairs must be sorted by row."""
        indptr = rows.searchsorted(np.arange(shape[0] + 1)).astype(np.int32)
        return cls(values.astype(np.float32, copy=False), columns.astype(np.int32), indptr, shape)

    def __matmul__(self, other: "Sparse | Matrix | Floats") -> Floats:
        """The product is dense."""
        if isinstance(other, np.ndarray):
            return times_dense(self, np.ascontiguousarray(other, np.float32))
        return times_sparse(self, Matrix.of(other))

    def through(self, other: "Matrix") -> "Matrix":
        """The product as a `Matrix`, in which a cell may have several entries."""
        lengths = np.diff(other.indptr)[self.indices]
        entries, ends = ranges(other.indptr[self.indices], lengths), np.append(0, lengths.cumsum()).astype(np.int32)
        values = self.data.repeat(lengths) * other.data[entries]
        return Matrix(values, other.indices[entries], ends[self.indptr], (self.shape[0], other.shape[1]))

    def transposed(self) -> Self:
        columns = self.indices.astype(np.intp)
        order = order_by(columns, np.arange(len(columns)))
        return self.of_pairs(columns[order], entry_rows(self)[order], self.data[order], self.shape[::-1])

    def toarray(self) -> Floats:
        dense = np.zeros(self.shape, np.float32)
        dense[entry_rows(self), self.indices] = self.data
        return dense


def tally(rows: Ints, columns: Ints, shape: tuple[int, int], weights: Floats | None = None) -> Sparse:
    """A read-only sparse matrix of how often each (row, column) occurs, or of the sum of its weights."""
    return sparse(*count_pairs(rows, columns, weights), shape)


def sparse(rows: Ints, columns: Ints, values: Floats, shape: tuple[int, int]) -> Sparse:
    """A read-only float32 matrix of distinct pairs in order."""
    matrix = csr_array(Matrix.of_pairs(rows, columns, values, shape)[:3], shape=shape)
    matrix.has_canonical_format = True
    freeze(matrix)
    return matrix


def membership(row_sets: Sequence[Ints], row_count: int) -> Matrix:
    """Sets × rows: 1 for a member."""
    rows = np.concatenate([np.zeros(0, np.int32), *row_sets], dtype=np.int32, casting="unsafe")
    bounds = np.fromiter(itertools.accumulate(map(len, row_sets), initial=0), np.int32)
    return Matrix(np.ones(len(rows), np.float32), rows, bounds, (len(row_sets), row_count))


def presence(matrix: Sparse) -> Sparse:
    """1 for each stored entry."""
    return csr_array((np.ones_like(matrix.data), matrix.indices, matrix.indptr), shape=matrix.shape)


def entry_rows(matrix: Sparse | Matrix) -> Ints:
    """The row of each stored entry."""
    return np.arange(matrix.shape[0]).repeat(matrix.indptr[1:] - matrix.indptr[:-1])


def sum_rows(matrix: Sparse | Matrix, row_sets: Sequence[Ints]) -> Floats:
    """For each set of rows, the sum of those rows, as one dense row."""
    return membership(row_sets, matrix.shape[0]) @ matrix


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
