"""Counting, and products of matrices in compressed rows."""

from typing import Any

import cython
import numpy as np
from numpy.typing import NDArray

Index = cython.typedef(cython.Py_ssize_t)
Ints = cython.typedef(cython.const[cython.Py_ssize_t][:])
Int32s = cython.typedef(cython.const[cython.int][::1])
Floats = cython.typedef(cython.const[cython.float][::1])


def order_by(keys: Ints, earlier: Ints) -> NDArray[Any]:
    """Some places among small non-negative `keys`, sorted by counting. Ties keep their `earlier` order."""
    largest: Index = 0
    for at in range(len(earlier)):
        largest = max(largest, keys[earlier[at]])
    places: Index[::1] = np.zeros(largest + 2, np.intp)
    result = np.empty(len(earlier), np.intp)
    order: Index[::1] = result
    with cython.nogil:
        for at in range(len(earlier)):
            places[keys[earlier[at]] + 1] += 1
        for key in range(1, len(places)):
            places[key] += places[key - 1]
        for at in range(len(earlier)):
            order[places[keys[earlier[at]]]] = earlier[at]
            places[keys[earlier[at]]] += 1
    return result


def sum_pairs(rows: Ints, columns: Ints, weights: Floats) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """The distinct (row, column) pairs in order, with the sums of their weights."""
    order: Ints = order_by(rows, order_by(columns, np.arange(len(columns))))
    found, totals = np.empty((2, len(rows)), np.intp), np.zeros(len(rows), np.float32)
    pairs: Index[:, ::1] = found
    sums: cython.float[::1] = totals
    last: Index = -1
    with cython.nogil:
        for place in range(len(order)):
            at = order[place]
            if last < 0 or rows[at] != pairs[0, last] or columns[at] != pairs[1, last]:
                last += 1
                pairs[0, last], pairs[1, last] = rows[at], columns[at]
            sums[last] += weights[at]
    return found[0, : last + 1], found[1, : last + 1], totals[: last + 1]


def times_sparse(left: Any, right: Any) -> NDArray[Any]:
    """The product of two `Matrix`, as an array."""
    bounds: Int32s = left.indptr
    inner: Int32s = left.indices
    weights: Floats = left.data
    right_bounds: Int32s = right.indptr
    columns: Int32s = right.indices
    values: Floats = right.data
    product: cython.double[:, ::1] = np.zeros((left.shape[0], right.shape[1]))
    with cython.nogil:
        for row in range(len(product)):
            for entry in range(bounds[row], bounds[row + 1]):
                weight = float(weights[entry])
                for other in range(right_bounds[inner[entry]], right_bounds[inner[entry] + 1]):
                    product[row, columns[other]] += weight * float(values[other])
    return np.asarray(product)


def times_dense(left: Any, right: cython.const[cython.float][:, ::1]) -> NDArray[Any]:
    """The product of a `Matrix` and an array."""
    bounds: Int32s = left.indptr
    inner: Int32s = left.indices
    weights: Floats = left.data
    product: cython.float[:, ::1] = np.zeros((left.shape[0], right.shape[1]), np.float32)
    with cython.nogil:
        for row in range(len(product) if right.shape[1] else 0):
            for entry in range(bounds[row], bounds[row + 1]):
                if cython.compiled:
                    # The rows are checked here and are equally long, so the compiler may add many cells at once.
                    sums, values = cython.address(product[row, 0]), cython.address(right[inner[entry], 0])
                    weight = weights[entry]
                    for column in range(right.shape[1]):
                        sums[column] += weight * values[column]
                else:
                    product[row] += weights[entry] * right[inner[entry]]
    return np.asarray(product)


def paired_products(left: Any, right: Any, pairs: Any) -> NDArray[Any]:
    """For each entry of `pairs`, the product of its row in `left` and the row of `right` that its column names."""
    bounds: Int32s = right.indptr
    columns: Int32s = right.indices
    values: Floats = right.data
    partners: Int32s = pairs.indices
    products: cython.double[::1] = np.zeros(len(partners))
    dense: cython.double[::1]
    pair: Index
    for row in range(left.shape[0]):
        own = slice(left.indptr[row], left.indptr[row + 1])
        dense = np.bincount(left.indices[own], left.data[own], left.shape[1]).astype(float, copy=False)
        for pair in range(pairs.indptr[row], pairs.indptr[row + 1]):
            for entry in range(bounds[partners[pair]], bounds[partners[pair] + 1]):
                products[pair] += dense[columns[entry]] * float(values[entry])
    return np.asarray(products)
