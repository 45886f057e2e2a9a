"""Model-written result lists, and ways to look at results."""

from collections import Counter

from hypothesis import strategies

from es_topiclabel import TopicLabeler

topics = TopicLabeler(language="en")

SUBJECTS = {
    "solar panels": ("roof", "inverter", "sunlight", "watts", "grid"),
    "espresso": ("grinder", "beans", "milk", "crema", "barista"),
    "kayak": ("paddle", "tide", "harbour", "rudder", "spray"),
}
THREE_TOPICS = [
    {"text": f"The {words[first]} of the {subject} with a {words[second]}", "topic": subject}
    for subject, words in SUBJECTS.items()
    for first in range(5)
    for second in range(5)
    if first != second
]

WORDS = ["plum", "kiwi", "mango", "melon", "lemon", "fig", "peach", "grape"]
word_lists = strategies.lists(strategies.sampled_from(WORDS), min_size=1, max_size=5)
documents = strategies.lists(word_lists, min_size=2, max_size=16)
clusterings = strategies.lists(strategies.lists(word_lists, min_size=1, max_size=5), min_size=2, max_size=4)


def installed(kind):
    """The names of the methods that need no taxonomy and no model."""
    methods = [method for plugin in topics.plugins() for method in plugin["methods"]]
    needy = ("external", "generative")
    return [method["name"] for method in methods if method["kind"] == kind and method["paradigm"] not in needy]


def positions(cluster):
    return frozenset(member.position for member in cluster.documents)


def groups_by_label(result):
    return {cluster.label: positions(cluster) for cluster in result.clusters}


def label_groups(groups, labeler, **options):
    """For each list of texts, its labels with their scores, best first."""
    records = [{"text": text, "group": str(at)} for at, texts in enumerate(groups) for text in texts]
    # A compared labeler's gaps are not filled with default labels.
    result = topics.cluster(records, fields="text", group_by="group", compare=[labeler], **options)
    assert not result.warnings
    clusters = sorted(result.clusters, key=lambda cluster: cluster.group)
    return [{label.text: label.score for label in result.compare[labeler].labels[one.id]} for one in clusters]


def as_texts(word_lists):
    return [" ".join(words) for words in word_lists]


def runs(words):
    return [tuple(words[start:end]) for start in range(len(words)) for end in range(start + 1, len(words) + 1)]


def word_counts(cluster):
    return Counter(word for words in cluster for word in words)
