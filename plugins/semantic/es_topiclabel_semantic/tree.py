"""Builds a tree of the documents, and cuts it where the branches hold together and can be named."""

import math

import numpy as np

from es_topiclabel.plugin import Floats, Ints
from es_topiclabel_semantic.weights import WEIGHTS

CORES = WEIGHTS["cores"]


def nameable_branches(similarity: Floats, has_name: Floats, resolution: float) -> list[Ints]:
    """The best cut of the average-linkage tree. `has_name` is documents × candidate names.

    Two documents gain by being in one group if their similarity is above `resolution`.
    """
    size = len(similarity)
    merges = _average_linkage(similarity)
    children: list[list[int]] = merges[:, :2].astype(int).tolist()
    sizes = np.append(np.ones(size, dtype=int), merges[:, 3].astype(int))
    starts = _starts(children, sizes.tolist())
    order = starts[:size].argsort()

    pair_counts = sizes[merges[:, :2].astype(int)].prod(axis=1)
    bonds = 2 * pair_counts * (1 - merges[:, 2] - resolution) / size
    names = CORES["name_worth"] * sizes[size:] * _best_names(has_name[order], starts[size:], sizes[size:]) ** 2
    return [np.sort(order[starts[node] : starts[node] + sizes[node]]) for node in _best_cut(children, bonds, names)]


def by_chance(document_count: int) -> float:
    """How many documents of a group may share a phrase by chance."""
    return 1 + CORES["chance"] * math.sqrt(document_count)


def _average_linkage(similarity: Floats) -> Floats:
    from scipy.cluster.hierarchy import linkage

    size = len(similarity)
    above_diagonal = np.tri(size, k=-1, dtype=bool).T
    distances = np.maximum(1 - similarity[above_diagonal], 0)
    merges: Floats = linkage(distances, "average")
    return merges


def _starts(children: list[list[int]], sizes: list[int]) -> Ints:
    """Where each node begins when the leaves stand in the tree's order."""
    starts = [0] * len(sizes)
    for node, (left, right) in zip(range(len(sizes) - 1, 0, -1), reversed(children), strict=False):
        starts[left], starts[right] = starts[node], starts[node] + sizes[left]
    return np.array(starts)


def _best_names(has_name: Floats, starts: Ints, sizes: Ints) -> Floats:
    """For each range of documents, the best F1 of a name, less what a small range gets by chance."""
    so_far = np.zeros((len(has_name) + 1, has_name.shape[1]), dtype=np.float32)
    has_name.cumsum(axis=0, out=so_far[1:])
    inside = so_far[starts + sizes]
    inside -= so_far[starts]
    inside -= by_chance(len(has_name))
    inside /= sizes[:, None].astype(np.float32) + so_far[-1]
    best: Floats = 2 * inside.max(axis=1, initial=0)
    return best


def _best_cut(children: list[list[int]], bonds: Floats, names: Floats) -> list[int]:
    """A node stays whole if it is worth more than the best cuts of its two children."""
    leaves = len(children) + 1
    cohesion, worth = [0.0] * leaves, [0.0] * leaves
    cuts: list[list[int]] = [[] for _ in range(leaves)]
    for (left, right), bond, name in zip(children, bonds.tolist(), names.tolist(), strict=True):
        cohesion.append(cohesion[left] + cohesion[right] + bond)
        whole, split = cohesion[-1] + name, worth[left] + worth[right]
        cuts.append([len(cuts)] if whole > split else cuts[left] + cuts[right])
        worth.append(max(whole, split))
    return cuts[-1]
