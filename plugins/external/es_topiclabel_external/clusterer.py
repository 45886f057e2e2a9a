"""Groups by a taxonomy's categories."""

from collections.abc import Mapping

import numpy as np

from es_topiclabel.plugin import GENERAL, Clusterer, Corpus, Group, Ints, OptionError, Request
from es_topiclabel_external.general.matching import GeneralSubjects
from es_topiclabel_external.material import Path, is_below, unrelated
from es_topiclabel_external.taxonomy import taxonomy_of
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

    def check(self, request: Request) -> None:
        if request.options.taxonomy == GENERAL:
            return
        if taxonomy_of(request).knowledge.classifier is None and not self.only_if_fitting:
            raise OptionError(f"The algorithm {self.name!r} needs a taxonomy built from documents, not from names.")

    def cluster(self, corpus: Corpus, request: Request) -> list[Group]:
        self.check(request)  # Another plugin may call this one unchecked.
        if request.options.taxonomy == GENERAL:
            return _nested(GeneralSubjects(corpus, request).groups(max(request.options.min_cluster_size, 2)))
        taxonomy = taxonomy_of(request)
        if taxonomy.knowledge.classifier is None:
            return []
        voters = voters_of(corpus, taxonomy, request)
        assert isinstance(voters, ByDocuments)
        if self.only_if_fitting and voters.whole.fit < POOR_FIT:
            return []
        rows = corpus.has_text.nonzero()[0]
        groups = _classify(voters, rows)
        votes = voters.votes([group.rows for group in groups.values()]) if groups else []
        kept: dict[Path, Group] = {}
        for (category, group), vote in zip(groups.items(), votes, strict=True):
            path = taxonomy.concepts[taxonomy.knowledge.categories[category]].path
            is_fitting = vote.fit >= LEAST_FIT and len(group.rows) > 2 and corpus.allows(path[-1])
            if is_fitting if self.only_if_fitting else vote.familiarity >= LEAST_FAMILIARITY:
                kept[path] = group
        found = _nested(kept)
        if self.only_if_fitting and (len(found) < 2 or 2 * sum(len(group.rows) for group in found) <= len(rows)):
            return []
        return found


def _nested(groups: Mapping[Path, Group]) -> list[Group]:
    """Largest first. A category that outweighs those below it takes them in; otherwise it gives way to them."""
    trees = []
    for path in sorted(unrelated({path: len(group.rows) for path, group in groups.items()})):
        below = {other: group for other, group in groups.items() if is_below(other, path)}
        parts = [groups[path], *below.values()]
        rows, strengths = (np.concatenate([getattr(one, key) for one in parts]) for key in ("rows", "strengths"))
        trees.append(Group(np.sort(rows), groups[path].labels, strengths[rows.argsort()], children=_nested(below)))
    return sorted(trees, key=lambda group: -len(group.rows))


def _classify(voters: ByDocuments, rows: Ints) -> dict[int, Group]:
    """The list votes on which categories it holds; each document then chooses among those."""
    shares = voters.whole.shares
    categories = voters.whole.categories[shares >= min(LEAST_SHARE, shares.max() / 4)]
    opinions = in_company(voters.probabilities[np.ix_(rows, categories)], np.array([len(rows)]))
    assignments, strengths = categories[opinions.argmax(axis=1)], opinions.max(axis=1)
    is_known = voters.familiarity(rows, assignments) >= LEAST_DOCUMENT_FAMILIARITY
    rows, assignments, strengths = rows[is_known], assignments[is_known], strengths[is_known]
    members = {category: assignments == category for category in np.unique(assignments).tolist()}
    return {category: Group(rows[own], strengths=strengths[own]) for category, own in members.items()}
