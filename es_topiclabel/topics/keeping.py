"""Makes a topic set of the clusters that were found in a corpus."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from pydantic import ValidationError

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.base import limits
from es_topiclabel.base.arrays import Floats, Mask
from es_topiclabel.base.json_types import Json
from es_topiclabel.contract.methods import Group, Request
from es_topiclabel.result import Cluster
from es_topiclabel.sources.filters import ids_by_place
from es_topiclabel.sources.records import Record
from es_topiclabel.topics import Category, Topic, TopicSet, Vectors
from es_topiclabel.topics.parts import LONGEST_ORIGIN, packed, unpacked
from es_topiclabel.topics.similarity import ORIGIN_SHARE, PROBE, own_vectors, seen_from, similarity
from es_topiclabel.topics.topic_set import FORMAT, VERSION
from es_topiclabel.topics.word_index import WordIndex
from es_topiclabel.topics.word_rule import Word, break_even, query_words
from es_topiclabel.topics.words import LONG_LIST, telling_words

FITTING_SHARE = 0.45
"""Of the median member's similarity, what a document needs to belong."""
LOWEST_BAR, HIGHEST_BAR = 0.15, 0.3
"""Bounds on that, as members may be nearly unrelated, or nearly copies."""
NEAR_MISS = 0.2
"""The sum of word weights from which a query might select a hit. It is low, as an engine splits words its own way."""


def keep_topics(
    corpus: Corpus, groups: Sequence[Group], clusters: Sequence[Cluster], request: Request, hits: Sequence[Record] = ()
) -> TopicSet:
    """`clusters` report `groups`. With `hits`, one for each row, each topic remembers which of them are its own."""
    found = list(_walk(groups, clusters, None))
    stored: Json = {
        "format": FORMAT,
        "version": VERSION,
        "language": corpus.language,
        "fields": corpus.fields[: limits.MAX_FIELDS],
    }
    if not found:
        return TopicSet.from_dict(stored | {"topics": []})
    all_groups = [group for group, _, _ in found]
    all_words = telling_words(corpus, all_groups, request)
    drafts = [Topic(key="-", label="-", words=words) for words in all_words]
    word_sums = _word_sums(corpus, [draft.weighted_forms() for draft in drafts], request)
    # A search that only counts needs no centres.
    space, points = _space(corpus, request) if request.options.keep_topics else (None, None)

    topics: list[Json] = []
    for at, ((group, cluster, parent), words) in enumerate(zip(found, all_words, strict=True)):
        sums = word_sums(at)
        topic: Json = _described(cluster, request) | {"parent": parent, "words": words}
        topic |= _reach(sums[group.rows], None if points is None else points[group.rows])
        if hits:
            near = np.setdiff1d((sums >= NEAR_MISS).nonzero()[0], group.rows)
            topic |= {"hits": _listed(hits, group.rows.tolist()), "not_hits": _listed(hits, near.tolist())}
        topics.append(topic)
    if len(corpus) >= LONG_LIST:
        _calibrate(topics, drafts, corpus, request)
    is_left = corpus.has_text.copy()
    is_left[np.concatenate([group.rows for group in groups])] = False
    if sum(len(place["ids"]) for one in topics for place in one.get("not_hits", ())) > limits.MAX_TOPIC_SET_HITS / 4:
        topics = [topic | {"not_hits": ()} for topic in topics]
    elif hits:
        stored["other_hits"] = _listed(hits, is_left.nonzero()[0].tolist())
    left = round(int(is_left.sum()) / max(int(corpus.has_text.sum()), 1), 2)
    return TopicSet.from_dict(stored | {"unassigned_share": left, "topics": topics, "vectors": space})


def _calibrate(topics: Sequence[Json], drafts: Sequence[Topic], corpus: Corpus, request: Request) -> None:
    """Give each topic the `min_weight` at which its query counts about as many documents as it has."""
    word_sums = _word_sums(corpus, [query_words(draft, len(drafts)) for draft in drafts], request)
    nothing = np.zeros(len(corpus), dtype=bool)
    taken: dict[str | None, Mask] = {}
    for at, topic in reversed(list(enumerate(topics))):
        sums, below = word_sums(at).round(2), taken.pop(topic["key"], nothing)
        topic["min_weight"] = break_even(sums, below, topic["count"])
        taken[topic["parent"]] = taken.get(topic["parent"], nothing) | below | (sums >= topic["min_weight"])


def _word_sums(corpus: Corpus, topics: Sequence[Iterable[Word]], request: Request) -> Callable[[int], Floats]:
    """Gives for a topic's place the sum of its words' weights in each row."""
    index = WordIndex(topics, corpus.language, request.options.synonyms)
    sums = (index.matches(corpus) @ index.weights).T.tocsr()
    return lambda at: sums[[at]].toarray()[0]


def _walk(
    groups: Sequence[Group], clusters: Sequence[Cluster], parent: str | None
) -> Iterator[tuple[Group, Cluster, str | None]]:
    for group, cluster in zip(groups, clusters, strict=True):
        yield group, cluster, parent
        yield from _walk(group.children, cluster.clusters, cluster.key)


def _described(cluster: Cluster, request: Request) -> Json:
    origin = dict(cluster.labels[0].origin or {})
    if cluster.group is not None:
        category = _category({"field": request.options.group_by, "any": [cluster.group]})
    elif category := _category(origin.get("category")):
        del origin["category"]
    return {
        "key": cluster.key,
        "label": cluster.label[:1_000],
        "other_labels": [label.text[:1_000] for label in cluster.labels[1:]],
        "summary": cluster.summary and cluster.summary[: limits.MAX_DOCUMENT_CHARACTERS],
        "origin": origin if origin and len(json.dumps(origin)) <= LONGEST_ORIGIN else None,
        "confidence": cluster.confidence,
        "count": cluster.size,
        "category": category,
    }


def _category(given: object) -> Category | None:
    """A labeler may mean something else by this key of its origin."""
    try:
        return Category.model_validate(given)
    except ValidationError:
        return None


def _space(corpus: Corpus, request: Request) -> tuple[Vectors | None, Floats | None]:
    """Where the centres lie, and the rows as points there."""
    vectors = own_vectors(corpus, request)
    if vectors is None or not vectors.any() or vectors.shape[1] > limits.MAX_DIMENSIONS:
        return None, None
    mean, probe = vectors[vectors.any(axis=1)].mean(axis=0, dtype=np.float64), request.embed([PROBE])
    space = Vectors(
        embedder=None if probe is None else request.options.embedder,
        field=request.options.vector_field,
        origin=packed(mean),
        origin_length=round(ORIGIN_SHARE * float(np.linalg.norm(mean)), 3),
        probe=None if probe is None else packed(probe[0]),
    )
    return space, seen_from(unpacked(space.origin) * space.origin_length, vectors)


def _reach(word_sums: Floats, points: Floats | None) -> dict[str, Any]:
    """The centre of these members, and how far from it the topic reaches."""
    centre = cosines = None
    if points is not None:
        total = points.sum(axis=0)
        # Each member is measured against the others, as a new document will be.
        products, own = points @ total, np.vecdot(points, points)
        cosines = (products - own) / np.sqrt(np.maximum(total @ total - 2 * products + own, 1e-9))
        centre = packed(total)
    typical = float(np.median(similarity(word_sums, cosines)))
    return {"centre": centre, "min_similarity": round(min(max(FITTING_SHARE * typical, LOWEST_BAR), HIGHEST_BAR), 2)}


def _listed(hits: Sequence[Record], rows: list[int]) -> list[Json]:
    places = ids_by_place(hits[row] for row in rows) or {}
    return [{"index": index, "routing": routing, "ids": sorted(ids)} for (index, routing), ids in places.items()]
