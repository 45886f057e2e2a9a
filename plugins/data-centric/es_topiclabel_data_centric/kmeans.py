"""Spherical k-means on TF-IDF."""

import numpy as np
from pydantic import Field

from es_topiclabel.plugin import Clusterer, Corpus, Floats, Group, Request, Sparse, sum_rows, unit_rows


class KMeans(Clusterer):
    """Spherical k-means: each document joins the centroid that its words are likest to."""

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
        matrix = corpus.tfidf[rows]
        count = self.clusters or request.options.max_clusters or min(max(round((len(rows) / 2) ** 0.5), 2), 15)
        likeness = _seed(matrix, count, np.random.default_rng(self.random_state))
        homes = likeness.argmax(axis=1)
        for _ in range(self.iterations):
            request.check_time()
            members = [(homes == at).nonzero()[0] for at in range(likeness.shape[1])]
            likeness = matrix @ unit_rows(sum_rows(matrix, members)).T
            homes, before = likeness.argmax(axis=1), homes
            if (homes == before).all():
                break
        groups = [Group(rows[homes == at], strengths=likeness[homes == at, at]) for at in np.unique(homes)]
        return sorted(groups, key=lambda group: -len(group.rows))


def _seed(matrix: Sparse, count: int, random: np.random.Generator) -> Floats:
    """Greedy k-means++: each row's likeness to seeds that lie far apart and near many rows."""
    columns, nearest = [], np.zeros(matrix.shape[0])
    while len(columns) < count and (distance := np.where(nearest > 0.999, 0, 1 - nearest)).any():
        trials = random.choice(len(distance), 8, p=distance / distance.sum())
        likeness = matrix @ sum_rows(matrix, list(trials[:, None])).T
        columns.append(likeness[:, np.maximum(likeness, nearest[:, None]).sum(axis=0).argmax()])
        nearest = np.maximum(nearest, columns[-1])
    return np.column_stack(columns)
