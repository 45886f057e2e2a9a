"""Groups by a taxonomy's categories."""

import numpy as np

from es_topiclabel.plugin import Clusterer, Corpus, Group, Ints, OptionError, Request
from es_topiclabel_external.cache import taxonomy_of
from es_topiclabel_external.voting import voters_of
from es_topiclabel_external.voting.by_documents import ByDocuments
from es_topiclabel_external.voting.vote import LEAST_FAMILIARITY, POOR_FIT, in_company

LEAST_SHARE = 0.03
"""Fewer of a list's documents than this are what misclassification alone gives a category."""
LEAST_DOCUMENT_FAMILIARITY = 0.45
LEAST_FIT = 0.6


class ByCategory(Clusterer):
    """Gives each document to a category of the taxonomy. Documents that lie outside it stay unassigned."""

    name = "taxonomy"
    paradigm = "external"

    only_if_fitting: bool = False
    """Return no groups unless most of the list looks like a draw from several categories, as `auto` asks."""

    def cluster(self, corpus: Corpus, request: Request) -> list[Group]:
        taxonomy = taxonomy_of(request)
        if taxonomy._knowledge.classifier is None:
            if self.only_if_fitting:
                return []
            raise OptionError(f"The algorithm {self.name!r} needs a taxonomy built from documents, not from names.")
        voters = voters_of(corpus, taxonomy, request)
        assert isinstance(voters, ByDocuments)
        if self.only_if_fitting and voters.whole.fit < POOR_FIT:
            return []
        rows = corpus.has_text.nonzero()[0]
        groups = _classify(voters, rows, request.options.max_clusters)
        votes = zip(groups, voters.votes([group.rows for group in groups]) if groups else (), strict=True)
        if not self.only_if_fitting:
            return [group for group, vote in votes if vote.familiarity >= LEAST_FAMILIARITY]
        fitting = [group for group, vote in votes if vote.fit >= LEAST_FIT and len(group.rows) > 2]
        return fitting if len(fitting) > 1 and sum(len(group.rows) for group in fitting) > len(rows) / 2 else []


def _classify(voters: ByDocuments, rows: Ints, max_clusters: int | None) -> list[Group]:
    """The list votes on which categories it holds; each document then chooses among those."""
    categories, shares = voters.whole.categories, voters.whole.shares
    ranked = (-shares).argsort(kind="stable")[:max_clusters]
    categories = categories[ranked[shares[ranked] >= min(LEAST_SHARE, shares.max() / 4)]]
    opinions = in_company(voters.probabilities[np.ix_(rows, categories)], np.array([len(rows)]))
    homes = opinions.argmax(axis=1)
    homes[voters.familiarity(rows, categories[homes]) < LEAST_DOCUMENT_FAMILIARITY] = -1
    groups = [Group(rows[homes == at], strengths=opinions[homes == at, at]) for at in np.unique(homes[homes >= 0])]
    return sorted(groups, key=lambda group: -len(group.rows))
