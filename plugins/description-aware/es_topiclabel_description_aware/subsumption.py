"""Concept hierarchies by subsumption (Sanderson and Croft)."""

import numpy as np
from pydantic import Field

from es_topiclabel.plugin import Corpus, Floats, Group, Ints, Request, top
from es_topiclabel_description_aware.shared_phrases import SharedPhraseClusterer, as_labels, incidence, most_clusters

NO_PARENT = -1


class Subsumption(SharedPhraseClusterer):
    """A tree of phrases: x stands above y if most documents with y also have x. `depth` shows the lower levels."""

    name = "subsumption"

    threshold: float = Field(0.8, gt=0, le=1)
    """The least P(x | y) at which x subsumes y."""
    concepts: int = Field(200, ge=1, le=1000)
    """How many of the most widespread noun phrases take part."""

    def cluster(self, corpus: Corpus, request: Request) -> list[Group]:
        phrases = corpus.phrases
        is_concept = self._shared(corpus, request) & phrases.is_noun_phrase
        if (whole := is_concept & ~phrases.is_fragment).any():
            is_concept = whole
        # Of two phrases in the same documents, the longer comes first and names the concept.
        concepts = top(is_concept * (phrases.document_frequency + phrases.length / 10), self.concepts)
        if not len(concepts):
            return []
        has_concept = incidence(corpus, concepts)
        shared = has_concept @ has_concept.T
        sizes = shared.diagonal()
        # For each concept, the first one in exactly the same documents.
        twin = ((shared == sizes) & (shared == sizes[:, None])).argmax(axis=0)
        is_first = twin == np.arange(len(twin))
        parents = self._parents(shared * is_first[:, None], sizes)

        def below(parent: int, depth: int) -> list[Group]:
            nodes = (is_first & (parents == parent)).nonzero()[0][: most_clusters(request)].tolist()
            row_sets = [has_concept[node].nonzero()[0] for node in nodes]
            names = [concepts[twin == node][: request.options.labels_per_cluster] for node in nodes]
            labelings = as_labels(corpus, names, row_sets, phrases.document_frequency / len(corpus))
            return [
                Group(rows, labels, children=below(node, depth - 1) if depth > 1 else ())
                for node, rows, labels in zip(nodes, row_sets, labelings, strict=True)
            ]

        return below(NO_PARENT, request.options.depth)

    def _parents(self, shared: Floats, sizes: Floats) -> Ints:
        """For each concept, the narrowest one that subsumes it."""
        subsumes = (shared / sizes >= np.float32(self.threshold)) & (sizes[:, None] > sizes)
        return np.where(subsumes.any(axis=0), np.where(subsumes, sizes[:, None], np.inf).argmin(axis=0), NO_PARENT)
