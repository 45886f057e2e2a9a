"""Sums over the documents of each group, without holding those of all groups at once."""

from collections.abc import Iterator, Sequence

from es_topiclabel.plugin import Floats, Group, Ints, Sparse, sum_rows

BLOCK_CELLS = 2_000_000
"""How many numbers are held at a time. The phrase counts of 500 groups of long documents would take gigabytes."""


def sums_in_blocks(matrix: Sparse, row_sets: Sequence[Ints]) -> Iterator[Floats]:
    """`sum_rows`, for a few sets at a time."""
    # A set costs its dense row and, while it is summed, the entries of its rows.
    entries = max(map(len, row_sets), default=0) * matrix.nnz // matrix.shape[0]
    step = max(BLOCK_CELLS // (matrix.shape[1] + entries + 1), 1)
    for start in range(0, len(row_sets), step):
        yield sum_rows(matrix, row_sets[start : start + step])


def group_sums(matrix: Sparse, groups: Sequence[Group]) -> Iterator[Floats]:
    """For each group in turn, the sum of its rows."""
    for block in sums_in_blocks(matrix, [group.rows for group in groups]):
        yield from block
