"""Brings a set up to date: its entries stay, and what has come since gets topics of its own."""

import re
from dataclasses import replace

import numpy as np

from es_topiclabel.base.errors import OptionError
from es_topiclabel.base.json_types import Json
from es_topiclabel.collection.assigning import batches
from es_topiclabel.collection.word_counts import Rise
from es_topiclabel.contract.methods import Group
from es_topiclabel.pipeline.analysing import Analysis, analyse_records
from es_topiclabel.pipeline.finding import find_topics
from es_topiclabel.pipeline.grouping import strengths_of
from es_topiclabel.pipeline.request import RunningRequest
from es_topiclabel.pipeline.run import result_of
from es_topiclabel.result import Cluster, Label, Result
from es_topiclabel.topics import Topic, TopicSet
from es_topiclabel.topics.assigning import bars_of, set_as_model
from es_topiclabel.topics.keeping import keep_topics
from es_topiclabel.topics.learning import HIGHEST_BAR, assigned, with_profiles

WITH_COUNTS, WITHOUT_COUNTS, OF_NAMES = (0.85, 0.25), (0.6, 0.5), (0.2, 0.75)
"""By the kind of set: the part of a document's similarity to its fresh topic from which an old topic explains it, and
the share of unexplained documents from which a fresh topic is new. A name lies far even from its own documents."""
MARGIN = 2
"""A new topic also learns from the documents that an old one explains, up to so many times that part."""


def refreshed(old: TopicSet, analysis: Analysis, request: RunningRequest) -> Result:
    """A fresh fit, with the refreshed set in place of its own. `analysis` has read the sample as `old` does."""
    corpus, records = analysis.corpus, analysis.records_by_row
    space, model = set_as_model(corpus, old, request)
    if old.vectors and not len(space.origin) and corpus.has_text.any():
        raise OptionError("The topic set cannot be refreshed without the model or the vectors that it was made with.")
    best = [(own.argmax(axis=0), own.max(axis=0)) for _, own in model.similarities(space)]
    nearest, similarity = map(np.concatenate, zip(*best, strict=True))
    nearest[similarity < bars_of(old)[nearest]] = -1

    rise = Rise(corpus, old.word_counts, nearest) if old.word_counts and not old.is_written else None
    rows = rise.suspects(similarity) if rise else np.arange(len(corpus))
    fields = [f"{path}^{boost:f}" for path, boost in zip(corpus.fields, corpus.boosts, strict=True)]
    request = request.with_options(fields=fields, topics=None, keep_topics=False, depth=1)
    fitting = _without_names(old, request) if rise else request
    own = analyse_records([records[row] for row in rows], fitting)
    fresh = result_of(own, find_topics(own, fitting), fitting)
    if old.is_written:  # Names have no space yet, and get that of the fresh fit.
        corpus, (part, share) = own.corpus, OF_NAMES
    else:
        request.support(corpus).space = replace(space, words=corpus.term_weights)
        part, share = WITH_COUNTS if rise else WITHOUT_COUNTS

    support, kept = request.support(corpus), []
    seeds = [Group(rows[[member.position for member in one.documents]], one.labels) for one in fresh.clusters]
    drawn = seeds and assigned(with_profiles(corpus, seeds, support), support.space, assign_all=True)
    taken = {name.casefold() for entry in old.entries for name in (entry.key, entry.label)}
    for cluster, seed, group in zip(fresh.clusters, seeds, drawn, strict=True):
        assert group.profile
        is_near = (strengths := strengths_of(group)) >= min(group.profile.min_similarity, HIGHEST_BAR)
        near, parts = group.rows[is_near], similarity[group.rows[is_near]] / strengths[is_near]
        unexplained, homes = near[parts < part], nearest[seed.rows]
        is_unnamed = taken.isdisjoint([cluster.key, cluster.label.casefold()])
        if is_unnamed and np.isin(seed.rows, unexplained).mean() >= share and (not rise or rise.is_new(unexplained)):
            members = np.union1d(seed.rows, near[parts < MARGIN * part])
            kept.append((cluster, Group(members, cluster.labels)))
            nearest[members] = -1
        elif homes.max() >= 0:  # A name learns from the whole of each fresh topic that it covers.
            nearest[seed.rows[homes < 0]] = np.bincount(homes[homes >= 0]).argmax()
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


def _without_names(old: TopicSet, request: RunningRequest) -> RunningRequest:
    """A new theme beside the old topic "tires" needs a longer name. The patterns keep within the option's limits."""
    names = [re.escape(one.label.lower().removesuffix("s")) for one in old.entries[:1_500] if len(one.label) <= 30]
    banned = [f"/(?i)^({'|'.join(some)})s?$/" for some in batches(names, 15)]
    return request.with_options(banned_labels=[*request.options.banned_labels, *banned])


def _completed(name: Topic, learnt: Topic) -> Json:
    """A person's topic with what its documents taught. Whatever the person wrote stays."""
    words = learnt.words | (name.words or {name.label[:200]: 1.0})
    return (
        learnt.model_dump(include={"centre", "min_similarity"})
        | name.model_dump(exclude_defaults=True)
        | {"words": words}
    )
