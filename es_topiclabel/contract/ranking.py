"""From phrase scores to labels: the last step of most labelers."""

from collections.abc import Sequence

import numpy as np

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.arrays import Floats, top
from es_topiclabel.contract.methods import Group
from es_topiclabel.result import Label

FINALISTS_PER_LABEL = 3


def best_labels(
    corpus: Corpus, groups: Sequence[Group], scores: Floats, count: int, *, noun_phrases: bool = False
) -> list[list[Label]]:
    """For each group, its `count` allowed phrases with the highest positive scores, in their commonest spelling.

    `scores` has a row for each group and a column for each phrase, or for each term.
    """
    eligible = corpus.may_label & corpus.phrases.is_noun_phrase if noun_phrases else corpus.may_label
    is_tagged = noun_phrases and corpus.reader.pipeline is not None
    wanted = count * FINALISTS_PER_LABEL if is_tagged else count
    chosen = [top(row, wanted).tolist() for row in scores * eligible[: scores.shape[1]]]
    row_sets = [group.rows for group, own in zip(groups, chosen, strict=True) for _ in own]
    texts = iter(corpus.phrases.texts(np.array([phrase for own in chosen for phrase in own]), row_sets))
    finalists = [
        [Label(next(texts), float(row[phrase])) for phrase in own] for row, own in zip(scores, chosen, strict=True)
    ]
    if not is_tagged:
        return finalists
    verdicts = iter(corpus.are_noun_phrases([label.text for labels in finalists for label in labels]))
    return [([label for label in labels if next(verdicts)] or labels)[:count] for labels in finalists]
