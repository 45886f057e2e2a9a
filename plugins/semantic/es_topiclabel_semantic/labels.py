"""A group's ranked labels: its name, and others that add to it."""

from collections.abc import Sequence
from dataclasses import replace

from es_topiclabel.plugin import (
    GENERAL,
    Corpus,
    Group,
    Label,
    Request,
    best_labels,
    sum_rows,
)
from es_topiclabel_semantic.proposals import Proposal


def with_labels(
    corpus: Corpus,
    groups: Sequence[Group],
    names: Sequence[Proposal | None],
    ranked: Sequence[Sequence[Proposal]],
    request: Request,
) -> list[Group]:
    """Each group with its name, and after it those proposals that add other words and name no sibling."""
    count = request.options.labels_per_cluster
    taken = {frozenset(corpus.stems_of(name.text)) for name in names if name}
    asked = set(corpus.stems_of(request.options.query or ""))
    labeled = []
    for group, name, proposals in zip(groups, names, ranked, strict=True):
        labels = [_as_label(name, 1.0)] if name else []
        said = set(corpus.stems_of(name.text)) - asked if name else set()
        for one in proposals if name else ():
            stems = frozenset(corpus.stems_of(one.text))
            is_apt = one.is_sound and (one.subject is None or one.truth >= 0.5)
            if len(labels) < count and is_apt and said.isdisjoint(stems) and stems not in taken:
                labels.append(_as_label(one, labels[-1].score))
                said |= stems - asked
        labeled.append(replace(group, labels=labels))
    return _filled_up(corpus, labeled, count)


def _as_label(proposal: Proposal, highest_score: float) -> Label:
    origin = None
    if subject := proposal.subject:
        origin = {"source": "taxonomy", "taxonomy": GENERAL, "concept": subject.id, "path": list(subject.path)}
    return Label(proposal.text, round(min(proposal.fit, highest_score), 3), origin=origin)


def _filled_up(corpus: Corpus, groups: list[Group], count: int) -> list[Group]:
    """A group that has a name gets `count` labels, if need be from words of single documents, with a score of 0."""
    lacking = [at for at, group in enumerate(groups) if 0 < len(group.labels) < count]
    if not lacking:
        return groups
    is_telling = ~corpus.phrases.is_filler[: len(corpus.stems)]
    weights = (sum_rows(corpus.tfidf, [groups[at].rows])[0] * is_telling for at in lacking)
    spares = best_labels(corpus, [groups[at] for at in lacking], weights, 3 * count, noun_phrases=True)
    for at, spare in zip(lacking, spares, strict=True):
        said = {stem for label in groups[at].labels for stem in corpus.stems_of(label.text)}
        further = [Label(one.text, 0.0) for one in spare if said.isdisjoint(corpus.stems_of(one.text))]
        groups[at] = replace(groups[at], labels=[*groups[at].labels, *further][:count])
    return groups
