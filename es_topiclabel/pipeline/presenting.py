"""The options that change how named groups are shown: `min_confidence` and `label_case`."""

from collections.abc import Sequence
from dataclasses import replace

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.contract.methods import Group, Request
from es_topiclabel.pipeline.casing import Casing


def confident_enough(corpus: Corpus, groups: Sequence[Group], request: Request) -> dict[int, Group]:
    """By their places, the groups that reach `min_confidence`, without their sub-groups that do not."""
    least = request.options.min_confidence
    if not (least and groups):
        return dict(enumerate(groups))
    return {
        at: replace(group, children=list(confident_enough(corpus, group.children, request).values()))
        for at, (group, confidence) in enumerate(zip(groups, request.confidence(corpus, groups), strict=True))
        if confidence >= least
    }


def in_label_case(corpus: Corpus, groups: list[Group], request: Request) -> list[Group]:
    case = request.options.label_case
    return groups if case == "original" else Casing(corpus, case).of_groups(groups)
