"""The default algorithm. docs/auto.md explains it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from es_topiclabel.plugin import Clusterer, Corpus, Group, Request
from es_topiclabel_semantic.fitting import Fit
from es_topiclabel_semantic.naming import has_own_taxonomy, weighed_against_taxonomy

FEWEST_OUTSIDERS = 10


class AutoClusterer(Clusterer):
    """Groups by words and meaning, and keeps in each group the documents that its name is true of."""

    name = "auto"
    paradigm = "data-centric"

    broader_names: bool = True
    """Draw on the general taxonomy where no phrase covers a group. Without it, names come from the text only."""
    thorough: bool = False
    """Spend more time on a long list, for finer groups."""

    def cluster(self, corpus: Corpus, request: Request) -> list[Group]:
        if not has_own_taxonomy(request):
            return self._from_text(corpus, request)
        if known := request.clusterer("taxonomy", only_if_fitting=True).cluster(corpus, request):
            return [*known, *self._among_the_rest(corpus, known, request)]
        groups = self._from_text(corpus, request)
        labelings = weighed_against_taxonomy(corpus, groups, request)
        return [replace(group, labels=labels) for group, labels in zip(groups, labelings, strict=True)]

    def _among_the_rest(self, corpus: Corpus, known: Sequence[Group], request: Request) -> list[Group]:
        """Groups of the documents outside the taxonomy. Like its own, they are left for the labeler to name."""
        rest = np.setdiff1d(corpus.has_text.nonzero()[0], np.concatenate([group.rows for group in known]))
        groups = self._from_text(corpus.subset(rest), request) if len(rest) >= FEWEST_OUTSIDERS else []
        return [replace(group, rows=rest[group.rows], labels=(), is_seed=False) for group in groups]

    def _from_text(self, corpus: Corpus, request: Request) -> list[Group]:
        return Fit(corpus, request, broader_names=self.broader_names).seeds(thorough=self.thorough)
