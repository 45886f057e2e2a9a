"""Puts each document into the topics of a set, whatever other documents come with it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.base.arrays import Floats, Ints
from es_topiclabel.contract.methods import Request
from es_topiclabel.sources.records import Record
from es_topiclabel.topics import Topic, TopicSet
from es_topiclabel.topics.parts import unpacked
from es_topiclabel.topics.similarity import PROBE, own_vectors, seen_from, similarity
from es_topiclabel.topics.word_index import WordIndex

ROWS_AT_ONCE = 1_000
SAME_MODEL = 0.9
"""The cosine of two vectors of the probe from which they are taken for one model's."""
MATCHED_PREFIX = "topiclabel:"
"""Starts the names of the queries by which an engine says which topics a hit is in. Alone, it marks every such hit."""

Members = dict[str, dict[int, float]]
"""For each key, the rows of its topic with their strengths."""
Remembered = dict[tuple[str | None, ...], set[str]]
"""For the index, routing and id of a hit, the keys of its topics."""


def assign(corpus: Corpus, records: Sequence[Record], topic_set: TopicSet, request: Request) -> Members:
    """A row goes to the most similar topic of each level, if it is similar enough. `records` has one for each row."""
    options = request.options
    remembered = remembered_topics(topic_set, with_others=options.is_facet or not options.assign_all)
    assignment = _Assignment(topic_set, _known_topics(records, remembered), assign_all=options.assign_all)
    if not topic_set.entries or not len(corpus):
        return assignment.members
    words = _word_index(_ByIdentity(topic_set), corpus.language, options.synonyms)
    has, weights = words.matches(corpus), words.weights
    deciding = (weights >= 1).astype(float)
    points, centres = _points_and_centres(corpus, topic_set, request) or (None, None)
    for start in range(0, len(corpus), ROWS_AT_ONCE):
        request.check_time()
        rows = slice(start, start + ROWS_AT_ONCE)
        cosines = None if points is None or centres is None else centres @ points[rows].T
        similarities = similarity((has[rows] @ weights).T.toarray(order="C"), cosines)
        similarities += (has[rows] @ deciding).T.toarray(order="C") > 0
        assignment.add(np.arange(len(corpus))[rows], similarities.round(9))
    return assignment.members


class _Assignment:
    def __init__(self, topic_set: TopicSet, known: Mapping[int, set[str]], *, assign_all: bool) -> None:
        self.members: Members = {topic.key: {} for topic in topic_set.topics}
        self._tree, self._parts = topic_set.tree(), topic_set.parts()
        self._bars = np.array([[-np.inf if assign_all else topic.min_similarity] for topic in topic_set.entries])
        self._known = known

    def add(self, rows: Ints, similarities: Floats, parent: str | None = None) -> None:
        """Share out rows among the sub-topics of `parent`. `similarities` is entries × these rows."""
        topics = self._tree[parent]
        parts = [self._parts[topic.key] for topic in topics]
        best = np.array([similarities[own].max(axis=0) for own in parts])
        belongs = np.array([(similarities[own] >= self._bars[own]).any(axis=0) for own in parts])
        belongs &= best.argmax(axis=0) == np.arange(len(topics))[:, None]
        for at, row in enumerate(rows.tolist()):
            if row in self._known:
                belongs[:, at] = [topic.key in self._known[row] for topic in topics]
        for topic, is_member, strengths in zip(topics, belongs, best.clip(0, 1).round(3), strict=True):
            self.members[topic.key].update(zip(rows[is_member].tolist(), strengths[is_member].tolist(), strict=True))
            if topic.key in self._tree and is_member.any():
                self.add(rows[is_member], similarities[:, is_member], topic.key)


@dataclass(frozen=True, eq=False)
class _ByIdentity:
    topic_set: TopicSet

    def __hash__(self) -> int:
        return id(self.topic_set)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _ByIdentity) and other.topic_set is self.topic_set


@lru_cache(maxsize=2)
def _word_index(given: _ByIdentity, language: str, synonyms: tuple[str, ...]) -> WordIndex:
    """It is kept from batch to batch, as a large set has more words than a batch."""
    return WordIndex([topic.weighted_forms() for topic in given.topic_set.entries], language, synonyms)


def _points_and_centres(corpus: Corpus, topic_set: TopicSet, request: Request) -> tuple[Floats, Floats] | None:
    if (space := topic_set.vectors) is None or (vectors := own_vectors(corpus, request)) is None:
        return None
    origin = unpacked(space.origin) * space.origin_length
    if vectors.shape[1] != len(origin) or not _is_same_model(space.probe, request):
        advice = "Choose the model that it was made with."
        request.warn(
            f"The topic set has vectors of another model, so only its words were used. {advice}", "other_model"
        )
        return None
    return seen_from(origin, vectors), np.array([_centre(topic, origin, request) for topic in topic_set.entries])


def _is_same_model(stored: str | None, request: Request) -> bool:
    if stored is None or (now := request.embed([PROBE])) is None:
        return True
    then = unpacked(stored)
    return len(then) == now.shape[1] and float(now[0] @ then) >= SAME_MODEL


def _centre(topic: Topic, origin: Floats, request: Request) -> Floats:
    """A topic that a person wrote lies where its name and words do."""
    if topic.centre:
        return unpacked(topic.centre)
    vectors = request.embed([" ".join([topic.label, *topic.words])])
    return np.zeros(len(origin)) if vectors is None else seen_from(origin, vectors)[0]


def remembered_topics(topic_set: TopicSet, *, with_others: bool = True) -> Remembered:
    """The topics that hits had in the search that the set was found in."""
    remembered: Remembered = {}
    # A topic that was added later may take the hits that had none.
    if with_others and all(entry.hits for entry in topic_set.entries):
        remembered = {(place.index, place.routing, id): set() for place in topic_set.other_hits for id in place.ids}
    if any(entry.hits for entry in topic_set.entries):
        for key, parts in topic_set.parts().items():
            for place in (place for at in parts for place in topic_set.entries[at].hits):
                for id in place.ids:
                    remembered.setdefault((place.index, place.routing, id), set()).add(key)
    return remembered


def _known_topics(records: Sequence[Record], remembered: Remembered) -> dict[int, set[str]]:
    """The keys of the rows whose topics are settled: by the engine, or by the search that the set was found in."""
    known = {}
    for row, record in enumerate(records):
        if not record.is_hit:
            continue
        names = record.content.get("matched_queries")
        if isinstance(names, list | dict) and MATCHED_PREFIX in names:
            known[row] = {
                str(name).removeprefix(MATCHED_PREFIX) for name in names if str(name).startswith(MATCHED_PREFIX)
            }
        elif (keys := remembered.get((record.index, record.routing, record.id))) is not None:
            known[row] = keys
    return known
