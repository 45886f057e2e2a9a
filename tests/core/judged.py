"""The judged set in judged_lists.toml, and how well the default does on one of its lists."""

import tomllib
from pathlib import Path

import numpy as np

from es_topiclabel import TopicLabeler
from tests.core.snippets import positions

LISTS = tomllib.loads(Path(__file__).with_name("judged_lists.toml").read_text(encoding="utf-8"))["lists"]
TOPICS = TopicLabeler()


def documents_of(judged):
    return [{"text": text, "topic": names} for names, texts in judged["topics"].items() for text in texts.splitlines()]


def options_of(judged):
    return {"fields": "text", "query": judged["query"], "language": judged.get("language", "en"), "measures": False}


def true_topics(judged):
    documents = documents_of(judged)
    return {names: {at for at, one in enumerate(documents) if one["topic"] == names} for names in judged["topics"]}


def is_right(label, names, query):
    own = set(label.lower().split()) - {"my", "the", "and", query}
    return any(
        set(name.lower().split()) <= own <= set(names.lower().replace(",", "").split()) for name in names.split(", ")
    )


def quality(judged, **options):
    """The mean over the true topics of the best F1 of a cluster, halved if its label is not one of the right names."""
    clusters = TOPICS.cluster(documents_of(judged), **options_of(judged), **options).clusters

    def worth(cluster, names, members):
        f1 = 2 * len(positions(cluster) & members) / (cluster.size + len(members))
        return f1 if is_right(cluster.label, names, judged["query"]) else f1 / 2

    topics = true_topics(judged).items()
    return np.mean([max((worth(cluster, *topic) for cluster in clusters), default=0) for topic in topics])
