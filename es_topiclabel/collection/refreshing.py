"""Brings a set up to date: its entries stay, and what has come since gets topics of its own."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from es_topiclabel.base.errors import OptionError
from es_topiclabel.base.json_types import Json
from es_topiclabel.collection.describing import all_of
from es_topiclabel.collection.word_counts import Rise
from es_topiclabel.contract.methods import Group
from es_topiclabel.pipeline.analysing import Analysis
from es_topiclabel.pipeline.grouping import strengths_of
from es_topiclabel.pipeline.request import RunningRequest
from es_topiclabel.result import Cluster, Label, Result
from es_topiclabel.sources.records import Record
from es_topiclabel.topics import Topic, TopicSet
from es_topiclabel.topics.assigning import bars_of, set_as_model
from es_topiclabel.topics.keeping import keep_topics
from es_topiclabel.topics.learning import HIGHEST_BAR, assigned, with_profiles

EXPLAINED, EXPLAINED_WITHOUT_COUNTS, EXPLAINED_BY_NAME = 0.85, 0.5, 0.3
"""An old topic explains a document if it has this part of the document's similarity to its fresh topic."""
UNEXPLAINED_SHARE, MARGIN = 0.25, 1.5
"""A new topic needs this share of unexplained documents. It also learns from those that miss by this factor."""

Find = Callable[[Sequence[Record], RunningRequest], tuple[Analysis, Result]]


def refreshed(old: TopicSet, analysis: Analysis, request: RunningRequest, find: Find) -> Result:
    """A fresh fit, with the refreshed set in place of its own. `analysis` has read the sample as `old` does."""
    corpus, records = analysis.corpus, analysis.records_by_row
    space, model = set_as_model(corpus, old, request)
    if old.vectors and not len(space.origin) and corpus.has_text.any():
        raise OptionError("The topic set cannot be refreshed without the model or the vectors that it was made with.")
    best = [(own.argmax(axis=0), own.max(axis=0)) for _, own in model.similarities(space)]
    nearest, similarity = map(np.concatenate, zip(*best, strict=True))
    nearest[similarity < bars_of(old)[nearest]] = -1

    rise = Rise(corpus, old.word_counts) if old.word_counts and not old.is_written else None
    rows = rise.suspects(similarity) if rise else np.arange(len(corpus))
    fields = [f"{path}^{boost:f}" for path, boost in zip(corpus.fields, corpus.boosts, strict=True)]
    request = request.with_options(topics=None, fields=fields)
    own, fresh = find([records[row] for row in rows], request)
    if old.is_written:  # Names have no space yet, and get that of the fresh fit.
        corpus, explained = own.corpus, EXPLAINED_BY_NAME
    else:
        request.support(corpus).space = replace(space, words=corpus.term_weights)
        explained = EXPLAINED if rise else EXPLAINED_WITHOUT_COUNTS

    leaves, support, kept = [one for one in all_of(fresh.clusters) if not one.clusters], request.support(corpus), []
    seeds = [Group(rows[[member.position for member in one.documents]], one.labels) for one in leaves]
    drawn = seeds and assigned(with_profiles(corpus, seeds, support), support.space, assign_all=True)
    taken = {name.casefold() for entry in old.entries for name in (entry.key, entry.label)}
    for cluster, seed, group in zip(leaves, seeds, drawn, strict=True):
        assert group.profile
        is_near = (strengths := strengths_of(group)) >= min(group.profile.min_similarity, HIGHEST_BAR)
        near, parts = group.rows[is_near], similarity[group.rows[is_near]] / strengths[is_near]
        core = near[parts < explained]
        is_unnamed = taken.isdisjoint([cluster.key, cluster.label.casefold()])
        if is_unnamed and np.isin(seed.rows, core).mean() >= UNEXPLAINED_SHARE and (not rise or rise.is_new(core)):
            members = np.union1d(seed.rows, near[parts < MARGIN * explained])
            kept.append((cluster, Group(members, cluster.labels)))
            nearest[members] = -1
    for at, name in enumerate(old.entries if old.is_written else ()):
        if len(members := np.flatnonzero(nearest == at)):
            group = Group(members, labels := (Label(name.label),), cues=[*name.words])
            kept.append((Cluster("", labels, (), 0, key=name.key), group))

    learnt = keep_topics(corpus, [group for _, group in kept], [cluster for cluster, _ in kept], request)
    # The documents of the old topics passed for outsiders, which set the bars too high.
    bars = {one.key: {"min_similarity": min(one.min_similarity or 0, HIGHEST_BAR)} for one in learnt.entries}
    new = {one.key: one for one in learnt.annotated(bars).entries}
    entries = [_completed(one, new.pop(one.key)) if one.key in new else one for one in old.entries]
    reading = {"synonyms", "stop_words", *(() if old.fields else ("fields", "boosts")), *["vectors"] * old.is_written}
    stored = old.to_dict() | learnt.model_dump(include=reading) | {"topics": [*entries, *new.values()]}
    return replace(fresh, topic_set=TopicSet.from_dict(stored))


def _completed(name: Topic, learnt: Topic) -> Json:
    """A person's topic with what its documents taught. Whatever the person wrote stays."""
    words = learnt.words | (name.words or {name.label[:200]: 1})
    profile = learnt.model_dump(include={"centre", "min_similarity", "min_weight"})
    return profile | name.model_dump(exclude_defaults=True) | {"words": words}
