"""Labels for a tree of groups, level by level."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.base.deadline import OutOfTime
from es_topiclabel.base.errors import PluginError
from es_topiclabel.contract.methods import Group
from es_topiclabel.options import Options
from es_topiclabel.pipeline.grouping import inside, renumbered
from es_topiclabel.pipeline.guards import blaming, checked_labels, for_plugins
from es_topiclabel.pipeline.request import RunningRequest
from es_topiclabel.result import Label

DEFAULT_LABELER = Options.model_fields["algorithm"].default
"""It has the name of the default algorithm."""
FAMILIES_AT_ONCE = 8
LABELER_TIME_SHARE = 0.7
"""Of the time that is left; the rest is kept for the default labels and the measures."""


def try_labeler(corpus: Corpus, groups: Sequence[Group], labeler: str, request: RunningRequest) -> list[Group] | None:
    """`name_groups`; or `None` and a warning, if the labeler fails or takes more than its share of the time."""
    hurried = replace(request, deadline=request.deadline.share(LABELER_TIME_SHARE))
    try:
        return hurried.deadline.run(lambda: name_groups(corpus, groups, labeler, hurried))
    except PluginError as error:
        request.warn(str(error), "plugin_failed")
    except OutOfTime:
        request.warn(f"The labeler {labeler!r} ran out of time.", "timeout")
    request.progress.is_partial = True
    return None


def name_groups(
    corpus: Corpus, groups: Sequence[Group], labeler: str | None, request: RunningRequest, *, are_children: bool = False
) -> list[Group]:
    """The same trees with labels, which may be none. Without a `labeler`, groups keep those that they came with."""
    if not groups:
        return []
    request.check_time()
    labelings = [[] if labeler else _allowed(corpus, group.labels) for group in groups]
    if not labeler and any(group.labels and not own for group, own in zip(groups, labelings, strict=True)):
        algorithm = request.options.algorithm
        request.warn(f"A cluster of {algorithm!r} had no allowed label, so it has the default one.", "default_labels")
    if not all(labelings):
        method = request.labeler(labeler or DEFAULT_LABELER)
        with blaming(method):
            proposed = checked_labels(method.label(corpus, for_plugins(groups), request), len(groups))
        labelings = [own or _allowed(corpus, labels) for own, labels in zip(labelings, proposed, strict=True)]
    if are_children:
        labelings = _without_repeats(corpus, labelings)

    def with_family_named(group: Group, labels: list[Label]) -> Group:
        children = group.children
        if children:
            # The parent's name becomes part of the query, so no child can merely repeat it.
            parent = labels[0].text if labels else None
            own = corpus.subset(group.rows, [parent] if parent else [])
            children = name_groups(own, inside(group, len(corpus)), labeler, request.under(parent), are_children=True)
            children = renumbered(children, group.rows)
        return replace(group, labels=labels[: request.options.labels_per_cluster], children=children)

    if labeler and any(group.children for group in groups) and request.labeler(labeler).waits:
        with ThreadPoolExecutor(FAMILIES_AT_ONCE) as threads:
            return list(threads.map(with_family_named, groups, labelings))
    return list(map(with_family_named, groups, labelings))


def only_named(groups: Sequence[Group]) -> list[Group]:
    """A group that nothing can be said about is no topic."""
    return [
        replace(group, children=only_named(group.children)) if group.children else group
        for group in groups
        if group.labels
    ]


def _allowed(corpus: Corpus, labels: Sequence[Label]) -> list[Label]:
    firsts: dict[str, Label] = {}
    for label in labels:
        firsts.setdefault(label.text, label)
    return [label for label in firsts.values() if corpus.allows(label.text)]


def _without_repeats(corpus: Corpus, labelings: list[list[Label]]) -> list[list[Label]]:
    taken: set[frozenset[str]] = set()
    kept = []
    for labels in labelings:
        kept.append([label for label in labels if frozenset(corpus.stems_of(label.text)) not in taken])
        taken.update(frozenset(corpus.stems_of(label.text)) for label in kept[-1][:1])
    return kept
