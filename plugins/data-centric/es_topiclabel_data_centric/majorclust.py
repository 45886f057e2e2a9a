"""MajorClust (Stein and Niggemann) on a graph of nearest neighbours."""

from collections import defaultdict
from itertools import pairwise

import numpy as np
from pydantic import Field

from es_topiclabel.plugin import Clusterer, Corpus, Group, Ints, Request, Sparse, tally
from es_topiclabel_data_centric.partition import as_groups, parts

BLOCK_CELLS = 2_000_000
"""How many likenesses are held at a time."""
MOST_CLUSTERS = 100
MOST_ROUNDS = 30


class MajorClust(Clusterer):
    """Each document repeatedly joins the cluster that its neighbours pull it to most. Finds the number itself."""

    name = "majorclust"
    paradigm = "data-centric"

    neighbours: int = Field(15, ge=1, le=100)
    """How many of its likest documents each one is linked to. More give fewer, larger clusters."""

    def cluster(self, corpus: Corpus, request: Request) -> list[Group]:
        homes = _settle(_neighbour_graph(corpus.tfidf, self.neighbours, request), request)[corpus.originals]
        largest = sorted(parts(homes), key=len, reverse=True)
        return as_groups(corpus, largest[: request.options.max_clusters or MOST_CLUSTERS])


def _neighbour_graph(matrix: Sparse, neighbours: int, request: Request) -> Sparse:
    """A symmetric graph. An edge weighs as much as its likeness exceeds the mean, twice if both ends chose it."""
    size = matrix.shape[0]
    neighbours, step = min(neighbours, size), max(BLOCK_CELLS // size, 1)
    transposed = matrix.T.tocsr()
    targets, weights = [], []
    for start in range(0, size, step):
        request.check_time()
        likeness = (matrix[start : start + step] @ transposed).toarray()
        np.fill_diagonal(likeness[:, start:], 0)
        targets.append((-likeness).argpartition(neighbours - 1, axis=1)[:, :neighbours].copy())
        weights.append(np.take_along_axis(likeness, targets[-1], axis=1) - likeness.mean(axis=1, keepdims=True))
    weight = np.concatenate(weights)
    sources, ends = (weight > 0).nonzero()[0], np.concatenate(targets)[weight > 0]
    return tally(np.append(sources, ends), np.append(ends, sources), (size, size), np.tile(weight[weight > 0], 2))


def _settle(graph: Sparse, request: Request) -> Ints:
    """Each node's cluster. A node is visited again only once a neighbour has moved."""
    ends, weights = graph.indices.tolist(), graph.data.tolist()
    edges = [(ends[start:stop], weights[start:stop]) for start, stop in pairwise(graph.indptr.tolist())]
    homes = list(range(len(edges)))
    restless = set(homes)
    for _ in range(MOST_ROUNDS):
        request.check_time()
        for node in sorted(restless):
            restless.discard(node)
            pull = defaultdict(float, {homes[node]: 0.0})  # Its own cluster comes first, and so wins a tie.
            for neighbour, weight in zip(*edges[node], strict=True):
                pull[homes[neighbour]] += weight
            if (strongest := max(pull, key=pull.__getitem__)) != homes[node]:
                homes[node] = strongest
                restless.update(edges[node][0])
    return np.array(homes)
