"""Broad themes over named topics. A topic stands under a theme only if the theme's name is true of it."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from es_topiclabel.plugin import Corpus, Floats, Group, Ints, Label, Request
from es_topiclabel_semantic.labels import with_labels
from es_topiclabel_semantic.proposals import Proposal
from es_topiclabel_semantic.ranking import ranked
from es_topiclabel_semantic.row_sets import membership, spread

JUDGED_ROWS_OF_GROUP = 16
LEAST_SUBJECT_SHARE = 0.25
WITHIN_THEME = 0.45
"""The mean support of a theme's name among a topic's rows."""
MOST_OF_LIST = 0.6
"""A name that is true of more divides nothing."""


def under_themes(
    corpus: Corpus, groups: Sequence[Group], names: Sequence[Proposal], request: Request, *, broader_names: bool
) -> list[Group]:
    """The themes, and the topics that fit none. The general taxonomy's subjects compete with the given `names`."""
    samples = [spread(group.rows, JUDGED_ROWS_OF_GROUP) for group in groups]
    judged = np.unique(np.concatenate(samples))
    support = request.support(corpus.subset(judged))
    means = membership([judged.searchsorted(sample) for sample in samples], len(judged)).T
    means /= means.sum(axis=0)

    proposals = {name.text: name for name in names}
    if broader_names:
        subjects, shares = support.subjects()
        is_broad = np.count_nonzero(shares @ means >= LEAST_SUBJECT_SHARE, axis=1) > 1
        for subject in compress(subjects, is_broad):
            proposals[subject.name] = Proposal(subject.name, subject, is_sound=True, merit=0, truth=1, fit=1)
    candidates = [one for one in proposals.values() if corpus.allows(one.text)]
    truth = (support.evidence([one.text for one in candidates]).support @ means).round(3)

    themes, is_loose = [], np.ones(len(groups), dtype=bool)
    for candidate, family in _families(truth, np.array([len(group.rows) for group in groups])):
        themes.append(_theme(corpus, candidates[candidate], [groups[at] for at in family], request))
        is_loose[family] = False
    taken = {corpus.stems_of(theme.labels[0].text) for theme in themes}
    loose = [group for group, free in zip(groups, is_loose, strict=True) if free]
    return themes + [group for group in loose if corpus.stems_of(group.labels[0].text) not in taken]


def rows_of(groups: Sequence[Group]) -> Ints:
    return np.unique(np.concatenate([group.rows for group in groups]))


def _families(truth: Floats, sizes: Ints) -> list[tuple[int, Ints]]:
    """`truth` is names × groups. Names are chosen greedily, and then each group goes to the truest of them."""
    fits = truth * (truth >= WITHIN_THEME)
    fits[(fits > 0) @ sizes > MOST_OF_LIST * sizes.sum()] = 0
    chosen, left = [], fits * np.sqrt(sizes)
    while (gains := left.sum(axis=1) * (np.count_nonzero(left, axis=1) > 1)).any():
        chosen.append(int(gains.argmax()))
        left[:, left[chosen[-1]] > 0] = 0
    families = [
        (name, np.flatnonzero((fits[name] > 0) & (fits[chosen].argmax(axis=0) == at))) for at, name in enumerate(chosen)
    ]
    return [(name, family) for name, family in families if len(family) > 1]


def _theme(corpus: Corpus, name: Proposal, family: Sequence[Group], request: Request) -> Group:
    """A topic of the theme's own name dissolves in it."""
    rows, stems = rows_of(family), corpus.stems_of(name.text)
    strengths = request.support(corpus).evidence([name.text]).support[0, rows]
    children = [group for group in family if corpus.stems_of(group.labels[0].text) != stems]
    [confidence] = request.confidence(corpus, [Group(rows, [Label(name.text)])]).tolist()
    return with_labels(corpus, [Group(rows, (), strengths, confidence, ranked(children))], [name], [()], request)[0]
