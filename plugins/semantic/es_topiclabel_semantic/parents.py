"""Broad topics over fine ones. A topic stands under a parent only if the parent's name is true of it."""

from collections.abc import Sequence

import numpy as np

from es_topiclabel.plugin import Group
from es_topiclabel_semantic.candidates import Names
from es_topiclabel_semantic.weights import WEIGHTS

PARENTS = WEIGHTS["parents"]


def under_parents(names: Names, topics: Sequence[Group]) -> list[Group]:
    """The parents, and the topics that fit none. The name that gathers most is chosen first."""
    corpus, sizes = names.corpus, np.array([len(topic.rows) for topic in topics])
    numbers, covers = names.covers([topic.rows for topic in topics], PARENTS["least_cover"])
    covers[:, sizes @ (covers > 0) > PARENTS["most_of_list"] * sizes.sum()] = 0
    parents, is_loose = [], np.ones(len(topics), dtype=bool)
    while (gains := np.sqrt(sizes) @ covers * (np.count_nonzero(covers, axis=0) > 1)).any():
        best = gains.round(4).argmax()
        family = covers[:, best].nonzero()[0].tolist()
        rows = np.unique(np.concatenate([topics[at].rows for at in family]))
        [label] = names.labels(numbers[[best]], [rows], [covers[family, best].mean()])
        stems, covers[:, best] = corpus.stems_of(label.text), 0
        namesakes = [at for at, topic in enumerate(topics) if corpus.stems_of(topic.labels[0].text) == stems]
        if corpus.allows(label.text) and set(namesakes) <= set(family):
            # A topic of the parent's own name dissolves in it.
            parents.append(
                Group(rows, [label], children=[topics[at] for at in family if at not in namesakes], is_seed=True)
            )
            covers[family], is_loose[family] = 0, False
    return sorted(
        [*parents, *(topics[at] for at in is_loose.nonzero()[0].tolist())], key=lambda group: -len(group.rows)
    )
