"""The default algorithm."""

import numpy as np

from es_topiclabel.plugin import Clusterer, Corpus, Group, Request, sum_rows, unit_rows

SAMPLE = 400


class AutoClusterer(Clusterer):
    """Groups by words and meaning, and finds the number of topics itself."""

    name = "auto"
    paradigm = "data-centric"

    def cluster(self, corpus: Corpus, request: Request) -> list[Group]:
        from scipy.cluster.hierarchy import fcluster, linkage

        rows = corpus.has_text.nonzero()[0]
        if len(rows) < 3:
            return [Group(rows)]
        sample = rows[np.linspace(0, len(rows) - 1, min(len(rows), SAMPLE)).astype(int)]
        likeness = 2 * (corpus.tfidf[sample] @ corpus.tfidf[sample].T).toarray()
        if corpus.vectors is not None:
            likeness += corpus.vectors[sample] @ corpus.vectors[sample].T
        likeness -= likeness.mean(axis=0) + likeness.mean(axis=1)[:, None] - likeness.mean()
        profiles = unit_rows(likeness @ likeness)
        homes = fcluster(linkage(profiles + 1e-9, "average", "cosine"), 0.95, "distance")
        members = [sample[homes == home] for home in np.unique(homes)]
        if len(sample) < len(rows):
            homes = (corpus.tfidf[rows] @ unit_rows(sum_rows(corpus.tfidf, members)).T).argmax(axis=1)
            members = [rows[homes == home] for home in np.unique(homes)]
        return [Group(own) for own in sorted(members, key=len, reverse=True)]
