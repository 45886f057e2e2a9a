"""MajorClust (Stein and Niggemann) on a graph of nearest neighbours."""

from collections import defaultdict
from itertools import pairwise

import numpy as np
from pydantic import Field

from es_topiclabel.plugin import Clusterer, Corpus, Group, Ints, Request, Sparse, tally
from es_topiclabel_data_centric.partition import as_groups, parts

BLOCK_CELLS = 2_000_000
"""How many similarities are held at a time."""
MOST_CLUSTERS = 100
MOST_ROUNDS = 30


class MajorClust(Clusterer):
    """Each document repeatedly joins the cluster that its neighbours pull it to most. Finds the number itself."""

    name = "majorclust"
    paradigm = "data-centric"

    neighbours: int = Field(15, ge=1, le=100)
    """How many of its most similar documents each one is linked to. More give fewer, larger clusters."""

    def cluster(self, corpus: Corpus, request: Request) -> list[Group]:
        assignments = _settle(_neighbour_graph(corpus.tfidf, self.neighbours, request), request)[corpus.originals]
        largest = sorted(parts(assignments), key=len, reverse=True)
        return as_groups(corpus, largest[: request.options.max_clusters or MOST_CLUSTERS])


def _neighbour_graph(matrix: Sparse, neighbours: int, request: Request) -> Sparse:
    """A symmetric graph. An edge weighs as much as its similarity exceeds the mean, twice if both ends chose it."""
    size = matrix.shape[0]
    neighbours, step = min(neighbours, size), max(BLOCK_CELLS // size, 1)
    transposed = matrix.T.tocsr()
    targets, weights = [], []
    for start in range(0, size, step):
        request.check_time()
        similarity = (matrix[start : start + step] @ transposed).toarray()
        np.fill_diagonal(similarity[:, start:], 0)
        targets.append((-similarity).argpartition(neighbours - 1, axis=1)[:, :neighbours].copy())
        weights.append(np.take_along_axis(similarity, targets[-1], axis=1) - similarity.mean(axis=1, keepdims=True))
    weight = np.concatenate(weights)
    sources, ends = (weight > 0).nonzero()[0], np.concatenate(targets)[weight > 0]
    return tally(np.append(sources, ends), np.append(ends, sources), (size, size), np.tile(weight[weight > 0], 2))


def _settle(graph: Sparse, request: Request) -> Ints:
    """Each node's cluster. A node is visited again only once a neighbour has moved."""
    ends, weights = graph.indices.tolist(), graph.data.tolist()
    edges = [(ends[start:stop], weights[start:stop]) for start, stop in pairwise(graph.indptr.tolist())]
    assignments = list(range(len(edges)))
    restless = set(assignments)
    for _ in range(MOST_ROUNDS):
        request.check_time()
        for node in sorted(restless):
            restless.discard(node)
            pull = defaultdict(float, {assignments[node]: 0.0})  # Its own cluster comes first, and so wins a tie.
            for neighbour, weight in zip(*edges[node], strict=True):
                pull[assignments[neighbour]] += weight
            if (strongest := max(pull, key=pull.__getitem__)) != assignments[node]:
                assignments[node] = strongest
                restless.update(edges[node][0])
    return np.array(assignments)
