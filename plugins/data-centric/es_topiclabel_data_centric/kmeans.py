"""Spherical k-means on TF-IDF, flat and bisecting."""

# scikit-learn's k-means cannot be stopped at a deadline, and a request may ask for 500 clusters of 50,000 documents.

import numpy as np
from pydantic import Field

from es_topiclabel.plugin import Clusterer, Corpus, Floats, Group, Ints, Request, Sparse, sum_rows
from es_topiclabel_data_centric.partition import as_groups, centroid_similarity, parts

MOST_CLUSTERS = 15
SEED_TRIALS = 8
IDENTICAL = 0.999


class KMeans(Clusterer):
    """Spherical k-means: each document joins the centroid that is most similar to its words."""

    name = "kmeans"
    paradigm = "data-centric"

    clusters: int | None = Field(None, ge=1, le=500)
    """How many clusters to form. Default: `max_clusters`, else the root of half the documents, at most 15."""
    iterations: int = Field(15, ge=1, le=300)
    """The most rounds of assigning and averaging."""
    random_state: int = Field(0, ge=0)
    """Seeds the choice of the first centroids."""

    def cluster(self, corpus: Corpus, request: Request) -> list[Group]:
        rows = corpus.has_text.nonzero()[0]
        count = (
            self.clusters or request.options.max_clusters or min(max(round((len(rows) / 2) ** 0.5), 2), MOST_CLUSTERS)
        )
        return as_groups(corpus, self._divide(corpus, rows, count, request))

    def _divide(self, corpus: Corpus, rows: Ints, count: int, request: Request) -> list[Ints]:
        """At most `count` parts: identical rows are never parted."""
        matrix = corpus.tfidf[rows]
        assignments = _seed(matrix, count, np.random.default_rng(self.random_state), request).argmax(axis=1)
        for _ in range(self.iterations):
            request.check_time()
            similarity = [centroid_similarity(matrix, places) for places in parts(assignments)]
            assignments, before = np.argmax(similarity, axis=0), assignments
            if (assignments == before).all():
                break
        return [rows[places] for places in parts(assignments)]


class BisectingKMeans(KMeans):
    """Splits the largest cluster in two with k-means, until there are enough."""

    name = "bisecting_kmeans"

    def _divide(self, corpus: Corpus, rows: Ints, count: int, request: Request) -> list[Ints]:
        divisible: list[Ints] = [rows]
        whole: list[Ints] = []
        while divisible and len(divisible) + len(whole) < count:
            divisible.sort(key=len)
            halves = super()._divide(corpus, divisible.pop(), 2, request)
            (divisible if len(halves) == 2 else whole).extend(halves)
        return divisible + whole


def _seed(matrix: Sparse, count: int, random: np.random.Generator, request: Request) -> Floats:
    """Greedy k-means++: each row's similarity to seeds that lie far apart and near many rows."""
    columns: list[Floats] = []
    nearest = np.zeros(matrix.shape[0])
    while len(columns) < count and (distance := np.where(nearest > IDENTICAL, 0, 1 - nearest)).any():
        request.check_time()
        trials = random.choice(len(distance), SEED_TRIALS, p=distance / distance.sum())
        similarity = matrix @ sum_rows(matrix, list(trials[:, None])).T
        columns.append(similarity[:, np.maximum(similarity, nearest[:, None]).sum(axis=0).argmax()])
        nearest = np.maximum(nearest, columns[-1])
    return np.column_stack(columns)
