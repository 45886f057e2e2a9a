"""Makes a topic set of the clusters that were found in a corpus."""

import json
import re
from collections.abc import Iterator, Sequence

import numpy as np
from pydantic import ValidationError

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.analysis.space import Space, as_bytes
from es_topiclabel.analysis.splitting import join
from es_topiclabel.base import limits
from es_topiclabel.base.arrays import count_pairs, presence
from es_topiclabel.base.json_types import Json
from es_topiclabel.contract.methods import Group, Request
from es_topiclabel.result import Cluster
from es_topiclabel.sources.filters import ids_by_place
from es_topiclabel.sources.records import Record
from es_topiclabel.topics import Category, TopicSet, Vectors
from es_topiclabel.topics.assigning import PROBE
from es_topiclabel.topics.learning import with_profiles
from es_topiclabel.topics.parts import LONGEST_ORIGIN, packed
from es_topiclabel.topics.topic_set import FORMAT, VERSION
from es_topiclabel.topics.word_rule import break_even

MOST_FORMS = 4
REPEATED_SHARE = 0.9
"""A word with this share of its occurrences in repeated text becomes a stop word of the set."""
NEAR_MISS = 0.2
"""The sum of word weights from which a query might select a hit. It is low, as an engine splits words its own way."""
_SECRET = re.compile(r"(^|_)(key|token|secret|password|auth|credentials?|headers)$|://[^/]*@|\?\w+=", re.IGNORECASE)


def keep_topics(
    corpus: Corpus, groups: Sequence[Group], clusters: Sequence[Cluster], request: Request, hits: Sequence[Record] = ()
) -> TopicSet:
    """`clusters` report `groups`. With `hits`, one for each row, each topic remembers which of them are its own."""
    options, forms = request.options, _Forms(corpus)
    stored: Json = {
        "format": FORMAT,
        "version": VERSION,
        "language": corpus.language,
        "fields": corpus.fields[: limits.MAX_FIELDS],
        "boosts": {path: boost for path, boost in zip(corpus.fields, corpus.boosts, strict=True) if boost != 1},
        "synonyms": options.synonyms,
        "stop_words": [*options.stop_words, *_repeated_words(corpus, forms)][: limits.MAX_DICTIONARY_ENTRIES],
    }
    if not groups:
        return TopicSet.from_dict(stored | {"topics": []})
    support = request.support(corpus)
    found = list(_walk(with_profiles(corpus, groups, support), clusters, None))
    vectors, by_term = _vectors(support.space, request), presence(support.space.words).T.tocsr()
    most_words = limits.MAX_TOPIC_SET_WORDS // MOST_FORMS // len(found)
    topics: list[Json] = []
    for group, cluster, parent in found:
        assert group.profile
        centre, terms, weights, min_similarity = group.profile
        words = dict(zip(map(forms.of, terms[:most_words].tolist()), weights.tolist(), strict=False))
        topic = _described(cluster, request) | {"parent": parent, "words": words, "min_similarity": min_similarity}
        topic["centre"] = vectors and packed(centre)
        sums = weights @ by_term[terms]
        if len(corpus) >= 1000:
            topic["min_weight"] = break_even(sums, np.zeros(len(sums), dtype=bool), len(group.rows))
        if hits:
            near = np.setdiff1d((sums >= NEAR_MISS).nonzero()[0], group.rows)
            topic |= {"hits": _listed(hits, group.rows.tolist()), "not_hits": _listed(hits, near.tolist())}
        topics.append(topic)
    is_left = corpus.has_text.copy()
    is_left[np.concatenate([group.rows for group in groups])] = False
    if sum(len(place["ids"]) for one in topics for place in one.get("not_hits", ())) > limits.MAX_TOPIC_SET_HITS / 4:
        topics = [topic | {"not_hits": ()} for topic in topics]
    elif hits:
        stored["other_hits"] = _listed(hits, is_left.nonzero()[0].tolist())
    left = round(int(is_left.sum()) / max(int(corpus.has_text.sum()), 1), 2)
    return TopicSet.from_dict(stored | {"unassigned_share": left, "topics": topics, "vectors": vectors})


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


def _vectors(space: Space, request: Request) -> Vectors | None:
    if not 0 < len(space.origin) <= limits.MAX_DIMENSIONS:
        return None
    embedder, probe = request.embedder, request.embed([PROBE])
    params = embedder.model_dump(mode="json", exclude_defaults=True) if embedder else {}
    return Vectors(
        embedder=embedder.name if embedder else None,
        field=request.options.vector_field,
        origin=packed(as_bytes(space.origin)),
        origin_length=round(float(np.linalg.norm(space.origin)), 3),
        probe=None if probe is None else packed(as_bytes(probe[0])),
        params={name: value for name, value in params.items() if _is_plain(name, value)},
        share=space.vector_share,
    )


def _is_plain(name: str, value: object) -> bool:
    """Pydantic writes a secret as stars. A table of values may hide one under any name."""
    is_secret = _SECRET.search(name) or _SECRET.search(str(value)) or set(str(value)) == {"*"}
    return isinstance(value, str | int | float) and not is_secret


def _repeated_words(corpus: Corpus, forms: "_Forms") -> list[str]:
    terms = corpus.tokens.term
    is_repeated = np.bincount(terms, corpus.is_boilerplate) > REPEATED_SHARE * np.bincount(terms)
    return [forms.of(term).partition(",")[0] for term in is_repeated.nonzero()[0].tolist()]


def _listed(hits: Sequence[Record], rows: list[int]) -> list[Json]:
    places = ids_by_place(hits[row] for row in rows) or {}
    return [{"index": index, "routing": routing, "ids": sorted(ids)} for (index, routing), ids in places.items()]


class _Forms:
    """An engine may not stem, so a word is kept in the forms that the documents have."""

    def __init__(self, corpus: Corpus) -> None:
        self._spellings = corpus.words
        terms, self._words, self._counts = count_pairs(corpus.tokens.term, corpus.tokens.word)
        self._bounds = terms.searchsorted(np.arange(len(corpus.stems) + 1))

    def of(self, term: int) -> str:
        own = slice(self._bounds[term], self._bounds[term + 1])
        words = self._words[own][(-self._counts[own]).argsort(kind="stable")].tolist()
        forms = list(dict.fromkeys(_as_stored(self._spellings[word]) for word in words))[:MOST_FORMS]
        return ", ".join(forms if sum(map(len, forms)) < 190 else forms[:1])[:200]


def _as_stored(spelling: str) -> str:
    """In lower case, unless that makes another word of it, as of "IT" or of Turkish "Irmak"."""
    text = join([spelling]).replace(",", " ")
    return text if (text.isupper() and len(text) < 5) or "İ" in text else text.lower()
