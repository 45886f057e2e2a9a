"""With the option `topics`, the set's topics stand in for found ones."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from es_topiclabel.contract.methods import Group, Request
from es_topiclabel.options import Options
from es_topiclabel.pipeline.analysing import Analysis
from es_topiclabel.pipeline.casing import in_label_case
from es_topiclabel.pipeline.finding import Found, warn_of_low_confidence
from es_topiclabel.result import Label
from es_topiclabel.topics import Topic, TopicSet
from es_topiclabel.topics.assigning import Members, assign_to_set

STALE_SHARE = 0.25
"""Of the documents that a set is expected to cover, how many it may miss."""
FEWEST_TO_JUDGE = 10

Tree = Mapping[str | None, Sequence[Topic]]


def assign_topics(analysis: Analysis, topic_set: TopicSet, request: Request) -> Found:
    corpus = analysis.corpus
    members = assign_to_set(corpus, analysis.records_by_row, topic_set, request)
    is_left = corpus.has_text.copy()
    for topic in topic_set.children():
        is_left[members[topic.key][0]] = False
    left, total = np.count_nonzero(is_left), np.count_nonzero(corpus.has_text)
    # A facet's topics were never meant to cover all matches, and it counts the others.
    is_stale = total - left < (1 - STALE_SHARE) * (1 - topic_set.unassigned_share) * total
    if is_stale and total >= FEWEST_TO_JUDGE and not request.options.is_facet:
        advice = "It may be out of date, or made for other documents."
        request.warn(f"{left:,} of {total:,} documents fit no topic of the set. {advice}", "stale_topics")
    if topic_set.topics and not shown_tree(topic_set, request.options)[None]:
        warn_of_low_confidence(request)
    # Weak topics are hidden once they have been measured.
    shown = shown_tree(topic_set, request.options.model_copy(update={"min_confidence": 0}))
    tree = {parent: [topic for topic in topics if len(members[topic.key][0])] for parent, topics in shown.items()}
    groups = _groups(tree, None, members, request.options)
    # Names are told by their spelling in the hits, and a facet's labels must not change with those.
    groups = groups if request.options.is_facet else in_label_case(corpus, groups, request)
    return Found(groups, kept=dict(_numbered(tree, None, "")))


def shown_tree(topic_set: TopicSet, options: Options) -> Tree:
    """The sub-topics of each key, without those that `min_confidence` or a given `depth` hides."""
    whole, shown = topic_set.tree(), {}
    level: list[str | None] = [None]
    for _ in range(options.depth if "depth" in options.model_fields_set else len(whole)):
        for key in level:
            shown[key] = [
                topic
                for topic in whole.get(key, ())
                if topic.confidence is None or topic.confidence >= options.min_confidence
            ]
        level = [topic.key for key in level for topic in shown[key] if topic.key in whole]
    return shown


def labels_of(topic: Topic, options: Options) -> list[Label]:
    first = Label(topic.label, origin=topic.origin, summary=topic.summary)
    return [first, *map(Label, topic.other_labels)][: options.labels_per_cluster]


def _groups(tree: Tree, parent: str | None, members: Members, options: Options) -> list[Group]:
    groups = []
    for topic in tree.get(parent, ()):
        rows, strengths = members[topic.key]
        children = _groups(tree, topic.key, members, options)
        groups.append(Group(rows, labels_of(topic, options), strengths, round(float(strengths.mean()), 3), children))
    return groups


def _numbered(tree: Tree, parent: str | None, prefix: str) -> Iterator[tuple[str, Topic]]:
    for number, topic in enumerate(tree.get(parent, ()), 1):
        yield f"{prefix}{number}", topic
        yield from _numbered(tree, topic.key, f"{prefix}{number}.")
