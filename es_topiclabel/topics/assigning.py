"""Puts each document into the topics of a set, whatever other documents come with it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.analysis.languages import language
from es_topiclabel.analysis.space import Space, as_bytes
from es_topiclabel.base.arrays import Floats, Ints, unit_rows
from es_topiclabel.contract.methods import Request
from es_topiclabel.measures.support import vector_share
from es_topiclabel.sources.records import Record
from es_topiclabel.topics import TopicSet
from es_topiclabel.topics.model import Model, Tree, assign
from es_topiclabel.topics.parts import Word, origin_of, unpacked
from es_topiclabel.topics.word_index import WordIndex

PROBE = "A small boat, a violin and two cups of coffee."
SAME_MODEL = 0.9
"""The cosine of two vectors of the probe from which they are taken for one model's."""
PRIOR_NAMES = 2
"""In a set of mere names, their mean is taken from each. That of a few is shrunk by so many."""
NAME_WORD_WEIGHT = 0.7
DEFAULT_BAR, NAMES_BAR = 0.3, 0.12
"""For a topic without a `min_similarity`: beside learnt topics, and in a set of mere names."""
MATCHED_PREFIX = "topiclabel:"
"""Starts the names of the queries by which an engine says which topics a hit is in. Alone, it marks every such hit."""

Members = dict[str, tuple[Ints, Floats]]
"""For each key, the rows of its topic and their strengths."""
Remembered = dict[tuple[str | None, ...], set[str]]
"""For the index, routing and id of a hit, the keys of its topics."""


def assign_to_set(corpus: Corpus, records: Sequence[Record], topic_set: TopicSet, request: Request) -> Members:
    """`records` has one for each row."""
    options = request.options
    children = {parent: [topic.key for topic in topics] for parent, topics in topic_set.tree().items()}
    parts = topic_set.parts()
    if not (parts and len(corpus)):
        return dict.fromkeys(parts, (np.zeros(0, int), np.zeros(0)))
    # A deleted topic still draws its documents, so that its neighbours do not get them.
    for parent, entries in () if options.assign_all else topic_set.deleted_parts().items():
        parts[key := f"_deleted {parent}"] = entries
        children.setdefault(parent, []).append(key)
    bars = np.full(len(topic_set.entries), -np.inf) if options.assign_all else bars_of(topic_set)
    remembered = remembered_topics(topic_set, with_others=options.is_facet or not options.assign_all)
    space, model = set_as_model(corpus, topic_set, request)
    known = _by_category(records, topic_set, options.assign_all) | _known_topics(records, remembered)
    return assign(space, model, Tree(children, parts, bars, topic_set.moved()), known)


def bars_of(topic_set: TopicSet) -> Floats:
    usual = NAMES_BAR if topic_set.is_written else DEFAULT_BAR
    return np.array([usual if topic.min_similarity is None else topic.min_similarity for topic in topic_set.entries])


def set_as_model(corpus: Corpus, topic_set: TopicSet, request: Request) -> tuple[Space, Model]:
    """The corpus as the set sees it, and the set's entries as arrays."""
    entries, options = topic_set.entries, request.options
    index = _word_index(_ByIdentity(topic_set), corpus.language, options.synonyms)
    texts = [" ".join(sorted(one.words)) or one.label for one in entries if not one.centre]
    names = request.embed([f"{text} {text.lower()}" for text in texts] or [PROBE])
    origin: Floats = np.zeros(0)
    vectors, share = None, 0.0
    if stored := topic_set.vectors:
        origin, share = origin_of(stored), stored.share
        vectors = corpus.vectors if _is_same_model(corpus, len(origin), stored.probe, request) else None
    elif names is not None and topic_set.is_written:
        vectors, share = corpus.vectors, vector_share(request.embedder, corpus.language)
        origin, names = np.zeros(names.shape[1]), names - names.sum(axis=0) / (len(names) + PRIOR_NAMES)
    space = Space.of(index.matches(corpus), vectors, origin, share)

    centres = np.zeros((len(entries), len(space.origin)), dtype=np.float32)
    if vectors is not None:
        # A topic that a person wrote lies where its name and words do.
        written = iter(() if names is None else as_bytes(unit_rows(names - origin)))
        centres[:] = [unpacked(one.centre) if one.centre else next(written, 0 * origin) for one in entries]
    return space, Model(centres, index.weights, index.deciding if index.deciding.nnz else None)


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
    return WordIndex(weighted_words(given.topic_set, language), language, synonyms)


def weighted_words(topic_set: TopicSet, code: str) -> list[list[Word]]:
    """The words of each entry. In a written one, the parts of a phrase count too, less the more topics have them."""
    words = [list(entry.weighted_forms()) for entry in topic_set.entries]
    parts = [
        {part.lower() for forms, _ in own for part in forms[0].split()} if entry.is_written else set()
        for entry, own in zip(topic_set.entries, words, strict=True)
    ]
    counts = Counter(part for own in parts for part in own)
    stop_words = language(code).stop_words if counts else ()
    return [
        own + [([part], NAME_WORD_WEIGHT / counts[part] ** 2) for part in sorted(more) if part not in stop_words]
        for own, more in zip(words, parts, strict=True)
    ]


def _is_same_model(corpus: Corpus, dimensions: int, probe: str | None, request: Request) -> bool:
    if corpus.vectors is None:
        return False
    is_same: bool = corpus.vectors.shape[1] == dimensions
    if is_same and probe and (now := request.embed([PROBE])) is not None:
        then = unit_rows(unpacked(probe)[None])[0]
        is_same = len(then) == dimensions and float(now[0] @ then) >= SAME_MODEL
    if not is_same:
        advice = "Choose the model that it was made with."
        request.warn(
            f"The topic set has vectors of another model, so only its words were used. {advice}", "other_model"
        )
    return is_same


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
    for at, left in topic_set.moved().items():
        for place in topic_set.entries[at].hits:
            for id in place.ids:
                remembered.get((place.index, place.routing, id), set()).difference_update(left)
    return remembered


def _by_category(records: Sequence[Record], topic_set: TopicSet, assign_all: bool) -> dict[int, set[str]]:
    """The keys of the rows that a topic's category takes. A row of another category is left to the topics without."""
    categories = {at: entry.category for at, entry in enumerate(topic_set.entries) if entry.category}
    fields, parts = {category.field for category in categories.values()}, topic_set.parts()
    is_closed = len(categories) == len(topic_set.entries) and not assign_all

    @cache
    def taking(values: frozenset[tuple[str, str]]) -> set[str] | None:
        takers = {
            at
            for at, one in categories.items()
            if (any if one.any else all)((one.field, value) in values for value in one.any or one.all)
        }
        return {key for key, own in parts.items() if takers.intersection(own)} if takers or is_closed else None

    rows = (frozenset((path, str(value).strip()) for path in fields for value in one.values(path)) for one in records)
    found = {row: taking(values) for row, values in enumerate(rows if fields else ()) if values}
    return {row: keys for row, keys in found.items() if keys is not None}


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
