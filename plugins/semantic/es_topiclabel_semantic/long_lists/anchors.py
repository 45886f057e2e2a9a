"""Anchors: the centroids of many small clusters, several to a topic."""

import numpy as np

from es_topiclabel.plugin import Floats, Ints, top
from es_topiclabel_semantic.long_lists.points import centroids

BATCH = 12
"""Documents for each anchor in the first step of k-means."""
STRAY_SHARE = 0.15
MOST_STRAYS = 2_000
LEAST_GAIN = 1.0
BLOCK = 4_096


def place_anchors(vectors: Floats, count: int) -> Floats:
    """Mini-batch k-means from random seeds, and further anchors in the small topics that those missed."""
    batch = vectors[np.random.default_rng(0).permutation(len(vectors))[: BATCH * count]]
    anchors = _moved(batch[:count], batch)
    nearest, similarities = nearest_two(vectors, anchors)
    seeds = _seeds_among_strays(vectors, similarities[0], count // 2)
    assignments = np.where(seeds < 0, nearest[0], len(anchors) + seeds)
    return centroids(vectors, np.unique(assignments, return_inverse=True)[1])


def nearest_two(vectors: Floats, anchors: Floats) -> tuple[Ints, Floats]:
    """Two rows each: every document's nearest anchor and the next, and its similarity to them."""
    nearest, similarities = np.empty((2, len(vectors)), dtype=np.intp), np.empty((2, len(vectors)), dtype=np.float32)
    for start in range(0, len(vectors), BLOCK):
        block = slice(start, start + BLOCK)
        similarity = vectors[block] @ anchors.T
        for rank in range(2):
            nearest[rank, block] = similarity.argmax(axis=1)
            cells = np.arange(len(similarity)), nearest[rank, block]
            similarities[rank, block], similarity[cells] = similarity[cells], -1
    return nearest, similarities


def _moved(anchors: Floats, batch: Floats) -> Floats:
    """One step of k-means. An anchor that is nobody's nearest goes."""
    return centroids(batch, np.unique((batch @ anchors.T).argmax(axis=1), return_inverse=True)[1])


def _seeds_among_strays(vectors: Floats, fit: Floats, count: int) -> Ints:
    """For each document, the new seed that it leaves its anchor for, or -1.

    The documents that fit their anchors worst are mostly loners. A seed is one that would serve several of them better.
    """
    strays = fit.argsort(kind="stable")[: min(int(STRAY_SHARE * len(vectors)) + 1, MOST_STRAYS)]
    gains = np.maximum(vectors[strays] @ vectors[strays].T - fit[strays], 0)
    np.fill_diagonal(gains, 0)
    worth = gains.sum(axis=1)
    is_best_nearby = ~((gains > 0) & (worth > worth[:, None])).any(axis=1)
    seeds = strays[top(worth * (is_best_nearby & (worth > LEAST_GAIN)), count)]
    choices: Ints = np.column_stack([fit, vectors @ vectors[seeds].T]).argmax(axis=1)
    return choices - 1
