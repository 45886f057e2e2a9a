"""What must hold between the topics of a set. Each check raises `ValueError`."""

from collections import Counter
from collections.abc import Mapping, Sequence

from es_topiclabel.base import limits
from es_topiclabel.topics.parts import Hits, Topic, Vectors, unpacked


def check_sizes(entries: Sequence[Topic], other_hits: Sequence[Hits]) -> None:
    words = sum(word.count(",") + 1 for topic in entries for word in topic.words)
    words = max(words, sum(band.count(",") + 1 for topic in entries if topic.rule for _, band in topic.rule.bands))
    if words > limits.MAX_TOPIC_SET_WORDS:
        raise ValueError(f"it has {words:,} words, and the limit is {limits.MAX_TOPIC_SET_WORDS:,}")
    places = [place for topic in entries for place in (*topic.hits, *topic.not_hits)]
    hits = sum(len(place.ids) or 1 for place in (*places, *other_hits))
    if hits > limits.MAX_TOPIC_SET_HITS:
        raise ValueError(f"it lists {hits:,} hits, and the limit is {limits.MAX_TOPIC_SET_HITS:,}")


def check_vectors(entries: Sequence[Topic], vectors: Vectors | None) -> None:
    dimensions = len(unpacked(vectors.origin)) if vectors else 0
    for topic in entries:
        if topic.centre and len(unpacked(topic.centre)) != dimensions:
            raise ValueError(f"the centre of {topic.key!r} does not match the set's 'vectors'")


def check_links(entries: Sequence[Topic]) -> None:
    by_key = {topic.key: topic for topic in entries}
    if len(by_key) < len(entries):
        [(key, _)] = Counter(topic.key for topic in entries).most_common(1)
        raise ValueError(f"two topics have the key {key!r}")
    for topic in entries:
        if (target := topic.merged_into or topic.parent) and target not in by_key:
            link = "is merged into" if topic.merged_into else "has the parent"
            raise ValueError(f"{topic.key!r} {link} {target!r}, which is no topic's key")
        if topic.merged_into and by_key[topic.merged_into].merged_into:
            raise ValueError(f"{topic.key!r} is merged into {topic.merged_into!r}, which is merged itself")
    for topic in entries:
        if not topic.merged_into and not _reaches_top(topic, by_key):
            raise ValueError(f"{topic.key!r} lies inside itself, or more than {limits.MAX_DEPTH} levels deep")


def shown_parent(topic: Topic, by_key: Mapping[str, Topic]) -> str | None:
    """A merged topic hands its sub-topics on."""
    return topic.parent and (by_key[topic.parent].merged_into or topic.parent)


def _reaches_top(topic: Topic, by_key: Mapping[str, Topic]) -> bool:
    for _ in range(limits.MAX_DEPTH):
        if (parent := shown_parent(topic, by_key)) is None:
            return True
        topic = by_key[parent]
    return False
