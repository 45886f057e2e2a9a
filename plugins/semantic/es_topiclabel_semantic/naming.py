"""The default labeler."""

from collections.abc import Sequence

import numpy as np

from es_topiclabel.plugin import Corpus, Group, Label, Labeler, Request, best_labels, sum_rows


class AutoLabeler(Labeler):
    """Picks the complete noun phrase that best covers a cluster and sets it apart."""

    name = "auto"
    paradigm = "data-centric"

    def label(self, corpus: Corpus, groups: Sequence[Group], request: Request) -> list[list[Label]]:
        phrases = corpus.phrases
        inside = sum_rows(phrases.presence, [group.rows for group in groups])
        sizes = np.array([len(group.rows) for group in groups])
        scores = 2 * inside / (sizes[:, None] + phrases.document_frequency)
        scores *= ~phrases.is_filler * (0.5 + 0.5 * phrases.completeness)
        return best_labels(corpus, groups, scores, request.options.labels_per_cluster, noun_phrases=True)
