"""Choosing which documents to merge, and which names to judge."""

from typing import Any

import cython
import numpy as np

Index = cython.typedef(cython.Py_ssize_t)
Ints = cython.typedef(cython.const[cython.Py_ssize_t][:])
Int32s = cython.typedef(cython.const[cython.int][::1])
Floats = cython.typedef(cython.const[cython.float][::1])
Doubles = cython.typedef(cython.const[cython.double][:])


def average_linkage(distances: cython.double[:, ::1]) -> list[tuple[int, int, float]]:
    """The two nodes and the height of each merge, by a chain of nearest neighbours. It uses up `distances`."""
    count = len(distances)
    sizes: Index[::1] = np.ones(count, np.intp)
    nodes: Index[::1] = np.arange(count)
    chain: Index[::1] = np.zeros(count + 1, np.intp)
    length: Index = 0
    merges = []
    for node in range(count, 2 * count - 1):
        with cython.nogil:
            if not length:
                chain[0], length = 0, 1
                while not sizes[chain[0]]:
                    chain[0] += 1
            while length < 3 or chain[length - 1] != chain[length - 3]:
                last, nearest = chain[length - 1], chain[length - 2] if length > 1 else -1
                for other in range(count):
                    is_rival: cython.bint = sizes[other] > 0 and other != last
                    if is_rival and (nearest < 0 or distances[last, other] < distances[last, nearest]):
                        nearest = other
                chain[length], length = nearest, length + 1
            left, right = min(chain[length - 1], chain[length - 2]), max(chain[length - 1], chain[length - 2])
            length, height = length - 3, distances[left, right]
            for other in range(count):
                total = sizes[left] * distances[left, other] + sizes[right] * distances[right, other]
                distances[right, other] = distances[other, right] = total / (sizes[left] + sizes[right])
            sizes[left], sizes[right] = 0, sizes[left] + sizes[right]
        merges.append((int(nodes[left]), int(nodes[right]), float(height)))
        nodes[right] = node
    return merges


def mentions(prominence: Any, names_by_term: Any, words: cython.const[cython.Py_ssize_t][:, :], most: Index) -> Any:
    """Rows × names, as its three arrays: the mean prominence of a name's words, where a row has them all.

    `words` has a column of terms for each name, with -1 for none. `names_by_term` lists each name under one of them.
    """
    row_bounds: Int32s = prominence.indptr
    terms: Int32s = prominence.indices
    values: Floats = prominence.data
    name_bounds: Int32s = names_by_term.indptr
    listed: Int32s = names_by_term.indices
    in_row: cython.double[::1] = np.zeros(prominence.shape[1])
    means: cython.float[::1] = np.empty(most, np.float32)
    names: cython.int[::1] = np.empty(most, np.int32)
    bounds: cython.int[::1] = np.zeros(len(row_bounds), np.int32)
    count: Index = 0
    own: Index
    total: cython.double
    with cython.nogil:
        for row in range(len(bounds) - 1):
            for entry in range(row_bounds[row], row_bounds[row + 1]):
                in_row[terms[entry]] = min(values[entry], 1)
            for entry in range(row_bounds[row], row_bounds[row + 1]):
                for place in range(name_bounds[terms[entry]], name_bounds[terms[entry] + 1]):
                    total, own = 0.0, 0
                    for at in range(len(words)):
                        term = words[at, listed[place]]
                        if term >= 0:
                            if not in_row[term]:
                                break
                            total, own = total + in_row[term], own + 1
                    else:
                        names[count], means[count], count = listed[place], total / own, count + 1
            for entry in range(row_bounds[row], row_bounds[row + 1]):
                in_row[terms[entry]] = 0
            bounds[row + 1] = count
    return np.asarray(means)[:count], np.asarray(names)[:count], np.asarray(bounds)


def shortlist(members: Any, uses: Any, odds: Doubles, overall: Doubles, count: Index, takes_rare: cython.bint) -> Any:
    """Groups, and the `count` best names of each, by their `odds` and how well the rows that use them match the group.

    `uses` is rows × names. A name needs more than one use in the group, unless none has that and `takes_rare` is set.
    """
    group_bounds: Int32s = members.indptr
    rows: Int32s = members.indices
    bounds: Int32s = uses.indptr
    names: Int32s = uses.indices
    weights: Floats = uses.data
    inside: cython.double[::1] = np.zeros(len(odds))
    met: Index[::1] = np.empty(len(odds), np.intp)
    best: Index[:, ::1] = np.full((members.shape[0], count + 1), -1, np.intp)
    merits: cython.double[::1] = np.empty(count + 1)
    met_count: Index
    kept: Index
    with cython.nogil:
        for group in range(len(best)):
            size, met_count, kept, least = group_bounds[group + 1] - group_bounds[group], 0, 0, 1.0 - takes_rare
            for member in range(group_bounds[group], group_bounds[group + 1]):
                for entry in range(bounds[rows[member]], bounds[rows[member] + 1]):
                    name = names[entry]
                    if odds[name]:
                        if not inside[name]:
                            met[met_count], met_count = name, met_count + 1
                        inside[name] += weights[entry]
                        least = 1.0 if inside[name] > 1 else least
            for at in range(met_count):
                own, inside[met[at]] = inside[met[at]], 0
                if own > least:
                    # The cube of what is inside, against the square of all, keeps roots out of the loop.
                    share = odds[met[at]] * own / (2 * size + overall[met[at]])
                    merit, place = share * share * own, kept
                    while place and (
                        merit > merits[place - 1] or (merit == merits[place - 1] and met[at] < best[group, place - 1])
                    ):
                        merits[place], best[group, place], place = merits[place - 1], best[group, place - 1], place - 1
                    merits[place], best[group, place], kept = merit, met[at], min(kept + 1, count)
    chosen = np.asarray(best)[:, :count]
    return (chosen >= 0).nonzero()[0], chosen[chosen >= 0]


def uses_inside(members: Any, uses: Any, groups: Ints, wanted: Ints) -> Any:
    """For each group and the name beside it, the sum of the name's uses in the group. `groups` is sorted."""
    group_bounds: Int32s = members.indptr
    rows: Int32s = members.indices
    bounds: Int32s = uses.indptr
    names: Int32s = uses.indices
    weights: Floats = uses.data
    place_of_name: Index[::1] = np.full(uses.shape[1], -1, np.intp)
    sums: cython.double[::1] = np.zeros(len(wanted))
    end: Index = 0
    with cython.nogil:
        while end < len(groups):
            first, group = end, groups[end]
            while end < len(groups) and groups[end] == group:
                place_of_name[wanted[end]], end = end, end + 1
            for member in range(group_bounds[group], group_bounds[group + 1]):
                for entry in range(bounds[rows[member]], bounds[rows[member] + 1]):
                    if place_of_name[names[entry]] >= first:
                        sums[place_of_name[names[entry]]] += weights[entry]
    return np.asarray(sums)
