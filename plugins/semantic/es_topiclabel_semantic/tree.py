"""A tree of the documents, by average linkage. A long list is first reduced to anchors, and then goes the same way."""

from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from es_topiclabel.plugin import Floats, Ints, Matrix, Space, Sparse, unit_rows
from es_topiclabel_semantic.loops.choosing import average_linkage
from es_topiclabel_semantic.weights import WEIGHTS

TREE = WEIGHTS["tree"]
GRID = 2.0**11
RANDOM_DIMENSIONS = 128
HIGHEST, HEIGHT_STEPS = 4.0, 12
DIGITS = 6
"""The last digits of a product depend on the number of BLAS threads. Rounded off, they cannot break a tie."""


class Tree:
    """Its nodes are the anchors and then their merges, each after its children."""

    def __init__(self, space: Space, rows: Ints, *, thorough: bool) -> None:
        count = max(TREE["fewest_anchors"], round((1 + thorough) * TREE["anchors"] * len(rows) ** 0.5))
        words, points = space.words if len(rows) == len(space.points) else space.words[rows], space.points[rows]
        anchors: Ints = np.arange(len(rows))
        if len(rows) > count:
            words = words[:, np.flatnonzero(np.bincount(words.indices) > 1)]
            points = _pulled_together(points, words, TREE["pull"] * (1 - count / len(rows)))
            anchors = _nearest_anchors(points, count)
            points, words = _centroids(points, anchors), _members(anchors) @ words
        self._reduction = len(points) / len(rows)
        # The more a list was reduced, the more its points have learnt of its words.
        word_share = (1 - space.vector_share * TREE["vector_trust"]) * self._reduction
        by_words = _centred(Matrix.of(words) @ Matrix.of(words).transposed())
        similarity = _smoothed(((1 - word_share) * (points @ points.T) + word_share * by_words).round(DIGITS))
        self._merges = average_linkage(np.maximum(1 - np.maximum(similarity, similarity.T), 0, order="C"))
        in_order, ends = rows[anchors.argsort(kind="stable")], np.bincount(anchors).cumsum().tolist()
        self.rows: list[Ints] = [in_order[start:end] for start, end in pairwise([0, *ends])]
        for left, right, _ in self._merges:
            self.rows.append(np.concatenate([self.rows[left], self.rows[right]]))

    def cut(self, worth: Floats, smallest: int, height: float, most: int | None, *, exactly: bool) -> list[int]:
        """The nodes that are worth most together. The height moves to give `most` of them, if there are more."""
        height *= self._reduction ** TREE["height_by_reduction"]
        nodes = self._best_cut(worth, smallest, height)
        if most and (len(nodes) > most or exactly):
            low, high = (height, HIGHEST) if len(nodes) > most else (-HIGHEST, height)
            for _ in range(HEIGHT_STEPS):
                tried = self._best_cut(worth, smallest, height := (low + high) / 2)
                low, high = (height, high) if len(tried) >= most else (low, height)
                nodes = min(tried, nodes, key=lambda cut: (len(cut) < most, abs(len(cut) - most)))
        return nodes

    def _best_cut(self, worth: Floats, smallest: int, height: float) -> list[int]:
        """A node gains by its merges below the height and loses by those above. It stays if it beats its parts."""
        sizes, leaves = list(map(len, self.rows)), len(self.rows) - len(self._merges)
        worths, least = worth.tolist(), TREE["good_name"]
        cuts = [[leaf] if sizes[leaf] >= smallest else [] for leaf in range(leaves)]
        totals, gains = [worths[leaf] * len(cuts[leaf]) for leaf in range(leaves)], [0.0] * leaves
        for node, (left, right, own) in enumerate(self._merges, leaves):
            gains.append(gains[left] + gains[right] + 2 * sizes[left] * sizes[right] / sizes[node] * (height - own))
            whole, split = worths[node] + gains[node], totals[left] + totals[right]
            # A node without a good name gives way to parts that have some.
            is_whole = whole > split and sizes[node] >= smallest and not worths[node] < least * sizes[node] <= split
            cuts.append([node] if is_whole else cuts[left] + cuts[right])
            totals.append(whole if is_whole else split)
        return cuts[-1]


def _smoothed(similarity: Floats) -> Floats:
    """Each is averaged with its nearest. Two short texts on one topic often share no word, but neighbours do."""
    size = len(similarity)
    # Seen from their centroid, unrelated documents lie slightly opposite each other, which matters in a short list.
    links = np.maximum(similarity + 0.5 / size, 0)
    np.fill_diagonal(links, 0)
    neighbours = min(TREE["neighbours"], size // 3 + 1)
    links *= links >= np.partition(links, -neighbours, axis=1)[:, -neighbours, None]
    links *= TREE["neighbour_weight"] / np.maximum(links.sum(axis=1, keepdims=True), TREE["faint_links"])
    np.fill_diagonal(links, 1)
    rows, columns = (links > 0).nonzero()
    walk = Matrix.of_pairs(rows, columns, links[rows, columns], (size, size))
    return _as_cosines((walk @ (walk @ similarity).T).astype(float)).round(DIGITS)


def _centred(products: Floats) -> Floats:
    """Cosines as seen from the centroid, since what all documents share is no topic."""
    products = _as_cosines(products)
    means = products.mean(axis=0)
    return _as_cosines(products - means - means[:, None] + means.mean())


def _as_cosines(products: Floats) -> Floats:
    scale = np.maximum(products.diagonal(), 1e-6) ** -0.5
    cosines: Floats = products * scale * scale[:, None]
    return cosines


def _pulled_together(points: Floats, words: Sparse, pull: float) -> Floats:
    """A long list shows which words go together: a word lies amid its documents, which move towards their words."""
    rounds = 1
    if not points.shape[1]:
        directions = np.random.default_rng(0).standard_normal((words.shape[1], RANDOM_DIMENSIONS), np.float32)
        points, rounds = unit_rows(words @ directions), 3
    by_row, by_word = Matrix.of(words), Matrix.of(words).transposed()
    by_word.data[:] /= words.sum(axis=0).clip(1e-6).repeat(np.diff(by_word.indptr))
    for _ in range(rounds):
        # These arrays are large, so they are changed in place.
        moved = by_row @ (by_word @ points)
        _to_length(moved, 1)
        has_words = moved.any(axis=1)
        moved -= moved.mean(axis=0)
        _to_length(moved, pull / (1 - pull) * has_words)
        moved += points
        points = _to_length(moved, 1)
    return _on_grid(points)


def _to_length(vectors: Floats, length: Floats | float) -> Floats:
    vectors *= (length * np.maximum(np.vecdot(vectors, vectors), 1e-24) ** -0.5).astype(np.float32)[:, None]
    return vectors


def _nearest_anchors(points: Floats, count: int) -> Ints:
    """Mini-batch k-means from random seeds."""
    batch = points[np.random.default_rng(0).permutation(len(points))[: TREE["batch"] * count]]
    anchors = _centroids(batch, _nearest(batch, batch[:count]))
    return _nearest(points, anchors)


def _nearest(points: Floats, anchors: Floats) -> Ints:
    """Numbered without the anchors that are nobody's nearest."""
    blocks = np.array_split(points, len(points) // 4_096 + 1)
    return np.unique(np.concatenate([(block @ anchors.T).argmax(axis=1) for block in blocks]), return_inverse=True)[1]


def _members(anchors: Ints) -> Sparse:
    return csr_array((np.ones(len(anchors), dtype=np.float32), (anchors, np.arange(len(anchors)))))


def _centroids(points: Floats, anchors: Ints) -> Floats:
    return _on_grid(unit_rows(Matrix.of(_members(anchors)) @ points))


def _on_grid(unit_vectors: Floats) -> Floats:
    """In place. Their dot products are then exact in float32, and so the same for any number of BLAS threads."""
    unit_vectors *= GRID
    np.rint(unit_vectors, out=unit_vectors)
    unit_vectors /= GRID
    return unit_vectors
