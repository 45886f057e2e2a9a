"""The frame of every description-centric method: find topics, name them, give each name its documents."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence

import numpy as np
from pydantic import Field

from es_topiclabel.plugin import Clusterer, Corpus, Group, Label, Request

MOST_TOPICS = 15
LEADING_LABELS = 3


class LabelFirstClusterer(Clusterer):
    paradigm = "description-centric"

    clusters: int | None = Field(None, ge=1, le=500)
    """How many topics to name. Default: `max_clusters`, else the root of twice the documents, at most 15."""

    def cluster(self, corpus: Corpus, request: Request) -> list[Group]:
        documents = np.count_nonzero(corpus.has_text)
        # Twice as many as k-means would form, since a label gathers only a part of its topic.
        default = min(round((2 * documents) ** 0.5), MOST_TOPICS)
        count = self.clusters or request.options.max_clusters or default
        labelings = self._name_topics(corpus, count, request)
        labelings = [*labelings, *_broader_topics(labelings)]
        groups = _groups_of_labels(corpus, labelings, request.options.min_cluster_size)
        # A name that every document has divides nothing.
        return ([group for group in groups if len(group.rows) < documents] or groups)[:count]

    @abstractmethod
    def _name_topics(self, corpus: Corpus, count: int, request: Request) -> Sequence[Sequence[Label]]:
        """The ranked labels of up to `count` topics."""


def _broader_topics(labelings: Sequence[Sequence[Label]]) -> list[list[Label]]:
    """A label near the top of several topics names the one that was split into them."""
    leading = [label for labels in labelings for label in labels[:LEADING_LABELS]]
    topics = Counter(label.text for label in leading)
    return [[label] for label in leading if topics[label.text] > 1]


def _groups_of_labels(corpus: Corpus, labelings: Sequence[Sequence[Label]], smallest: int) -> list[Group]:
    """For each topic, the documents that contain its best label; largest first.

    Its further labels are kept if enough of those documents have them. Topics with the same documents are one.
    """
    texts = list(dict.fromkeys(label.text for labels in labelings for label in labels))
    found = corpus.containing(texts)
    rows_of = {text: found.indices[found.indptr[at] : found.indptr[at + 1]] for at, text in enumerate(texts)}
    groups: dict[frozenset[int], Group] = {}
    for labels in labelings:
        if usable := [label for label in labels if len(rows_of[label.text]) >= smallest]:
            rows = rows_of[usable[0].text]
            members = frozenset(rows.tolist())
            own = [label for label in usable if len(members.intersection(rows_of[label.text].tolist())) >= smallest]
            groups.setdefault(members, Group(rows, own))
    return sorted(groups.values(), key=lambda group: (-len(group.rows), -group.labels[0].score))
