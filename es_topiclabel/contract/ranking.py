"""From phrase scores to labels: the last step of most labelers."""

from collections.abc import Iterable, Sequence

import numpy as np

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.base.arrays import Floats, top
from es_topiclabel.contract.methods import Group
from es_topiclabel.result import Label

FINALISTS_PER_LABEL = 3


def best_labels(
    corpus: Corpus, groups: Sequence[Group], scores: Iterable[Floats], count: int, *, noun_phrases: bool = False
) -> list[list[Label]]:
    """For each group, its `count` allowed phrases with the highest positive scores, in their commonest spelling.

    `scores` has a row for each group and a column for each phrase, or for each term. A generator of rows
    keeps only one of them in memory.
    """
    eligible = corpus.may_label & corpus.phrases.is_noun_phrase if noun_phrases else corpus.may_label
    is_tagged = noun_phrases and corpus.reader.pipeline is not None
    wanted = count * FINALISTS_PER_LABEL if is_tagged else count
    chosen = [_best_phrases(row * eligible[: len(row)], wanted) for row in scores]
    row_sets = [group.rows for group, own in zip(groups, chosen, strict=True) for _ in own]
    texts = iter(corpus.phrases.texts(np.array([phrase for own in chosen for phrase in own]), row_sets))
    finalists = [[Label(next(texts), score) for score in own.values()] for own in chosen]
    if not is_tagged:
        return finalists
    verdicts = iter(corpus.are_noun_phrases([label.text for labels in finalists for label in labels]))
    return [([label for label in labels if next(verdicts)] or labels)[:count] for labels in finalists]


def _best_phrases(scores: Floats, count: int) -> dict[int, float]:
    phrases = top(scores, count)
    return dict(zip(phrases.tolist(), scores[phrases].tolist(), strict=True))
