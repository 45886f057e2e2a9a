"""The second step of a request: from a corpus to named groups."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.contract.methods import Group, Request
from es_topiclabel.pipeline.analysing import Analysis
from es_topiclabel.pipeline.casing import in_label_case
from es_topiclabel.pipeline.given import groups_by_field
from es_topiclabel.pipeline.grouping import form_groups, settled, with_children, with_leftovers
from es_topiclabel.pipeline.naming import DEFAULT_LABELER, name_groups, only_named, try_labeler
from es_topiclabel.pipeline.request import RunningRequest
from es_topiclabel.result import Label
from es_topiclabel.topics import Topic


@dataclass(frozen=True)
class Found:
    """Named groups, and what made them."""

    groups: list[Group]
    algorithm: str | None = None
    labeler: str | None = None
    values: Sequence[str] = ()
    """With `group_by`, the value that each group's documents share."""
    kept: Mapping[str, Topic] = field(default_factory=dict)
    """With `topics`, the topic behind each cluster id."""


def find_topics(analysis: Analysis, request: RunningRequest) -> Found:
    corpus, options = analysis.corpus, request.options
    if options.group_by:
        given = groups_by_field(analysis.records_by_row, options.group_by, request)
        groups = with_children(corpus, list(given.values()), request, options.depth)
        found = replace(_named(corpus, groups, request), values=list(given))
    else:
        groups = form_groups(corpus, request)
        if not groups and options.assign_all and corpus.has_text.any():
            groups = [Group(np.flatnonzero(corpus.has_text))]
        groups = with_children(corpus, groups, request, options.depth)
        if all(group.is_seed for group in groups):
            groups = settled(corpus, groups, request)
        found = replace(_named(corpus, groups, request), algorithm=options.algorithm)

    # Groups that the caller's field or vectors made stay even if their text offers no name.
    groups = found.groups
    if found.values:
        groups = _with_stand_ins(groups, found.values)
    elif options.vector_field and corpus.vectors is not None:
        groups = _with_stand_ins(groups, [f"Group {at + 1}" for at in range(len(groups))])
    found = replace(found, groups=in_label_case(corpus, only_named(groups), request))
    return _with_all_rows(corpus, found, request) if options.assign_all and found.groups else found


def _with_all_rows(corpus: Corpus, found: Found, request: RunningRequest) -> Found:
    """Weak topics go first, so that their rows find another."""
    least = request.options.min_confidence
    is_kept = ~(request.confidence(corpus, found.groups) < least) if least else [True] * len(found.groups)
    if not any(is_kept):
        warn_of_low_confidence(request)
        return replace(found, groups=[], values=())
    groups = with_leftovers(corpus, list(compress(found.groups, is_kept)), request)
    return replace(found, groups=groups, values=list(compress(found.values, is_kept)))


def warn_of_low_confidence(request: Request) -> None:
    request.warn(
        f"No topic has a confidence of {request.options.min_confidence:g}, so none is shown.", "low_confidence"
    )


def _named(corpus: Corpus, groups: list[Group], request: RunningRequest) -> Found:
    """With the chosen labeler's names or, if it fails, the default ones."""
    options = request.options
    # An algorithm whose seeds have names has chosen them as its namesake among the labelers would.
    is_named = options.labeler == options.algorithm and all(group.is_seed and group.labels for group in groups)
    chosen = None if is_named else options.labeler
    if chosen == DEFAULT_LABELER:
        return Found(name_groups(corpus, groups, chosen, request), labeler=chosen)
    if chosen and (named := try_labeler(corpus, groups, chosen, request)) is not None:
        if not groups or any(group.labels for group in named):
            return Found(_with_default_labels(corpus, named, chosen, request), labeler=chosen)
        request.warn(f"The labeler {chosen!r} found no label, so the default ones are shown.", "default_labels")
    own = options.algorithm if any(group.labels for group in groups) else DEFAULT_LABELER
    return Found(name_groups(corpus, groups, None, request), labeler=own)


def _with_default_labels(corpus: Corpus, groups: list[Group], labeler: str, request: RunningRequest) -> list[Group]:
    """The groups that the labeler left without an allowed label get the default one."""
    if not (unnamed := _count_unnamed(groups)):
        return groups
    filled = name_groups(corpus, groups, None, request)
    if count := unnamed - _count_unnamed(filled):
        request.warn(
            f"The labeler {labeler!r} gave no allowed label for {count} of the clusters, so they have the default one.",
            "default_labels",
        )
    return filled


def _count_unnamed(groups: Sequence[Group]) -> int:
    return sum((not group.labels) + _count_unnamed(group.children) for group in groups)


def _with_stand_ins(groups: Sequence[Group], names: Iterable[str]) -> list[Group]:
    return [
        replace(group, labels=group.labels or [Label(name, 0.0)]) for group, name in zip(groups, names, strict=True)
    ]
