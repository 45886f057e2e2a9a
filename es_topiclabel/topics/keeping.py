"""Makes a topic set of the clusters that were found in a corpus."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from pydantic import ValidationError

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.analysis.space import Profile, Space, as_bytes
from es_topiclabel.analysis.splitting import join
from es_topiclabel.base import limits
from es_topiclabel.base.arrays import Ints, count_pairs, presence, tally
from es_topiclabel.base.json_types import Json
from es_topiclabel.contract.methods import Embedder, Group, Request
from es_topiclabel.result import Cluster
from es_topiclabel.sources.filters import ids_by_place
from es_topiclabel.sources.records import Record
from es_topiclabel.topics import Category, TopicSet, Vectors
from es_topiclabel.topics.assigning import PROBE, assign_to_set, bars_of, remembered_topics, set_as_model
from es_topiclabel.topics.learning import assigned, with_profiles
from es_topiclabel.topics.parts import LONGEST_ORIGIN, Hits, Rule, packed
from es_topiclabel.topics.topic_set import FORMAT, VERSION
from es_topiclabel.topics.word_rule import learnt_rules, rivals_in

MOST_FORMS = 4
REPEATED_SHARE = 0.9
"""A word with this share of its occurrences in repeated text becomes a stop word of the set."""
NEAR_MISS = 0.5
"""The sum of the weights for a topic from which its query might select a hit. An engine splits words its own way."""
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
    groups = with_profiles(corpus, groups, support)
    found, vectors = list(_walk(groups, clusters, None)), _vectors(support.space, request)
    most_words, forms_of = limits.MAX_TOPIC_SET_WORDS // MOST_FORMS // len(found), cache(forms.of)
    topics: list[Json] = []
    for group, cluster, parent in found:
        assert group.profile
        centre, terms, weights, min_similarity = group.profile
        words = dict(zip(map(forms_of, terms[:most_words].tolist()), weights.tolist(), strict=False))
        topic = _described(cluster, request) | {"parent": parent, "words": words, "min_similarity": min_similarity}
        topics.append(topic | {"centre": vectors and packed(centre)})
    is_left = corpus.has_text.copy()
    is_left[np.concatenate([group.rows for group in groups])] = False
    left = round(int(is_left.sum()) / max(int(corpus.has_text.sum()), 1), 2)
    topic_set = TopicSet.from_dict(stored | {"unassigned_share": left, "topics": topics, "vectors": vectors})

    drawn = [group for group, _, _ in _walk(assigned(groups, support.space), clusters, None)]
    topic_set = _with_rules(topic_set, corpus, drawn, support.space, request.embedder, forms_of)
    return _with_hits(topic_set, corpus, hits, [group.rows for group, _, _ in found]) if hits else topic_set


def with_new_rules(topic_set: TopicSet, corpus: Corpus, records: Sequence[Record], request: Request) -> TopicSet:
    """After topics were added to a set, its rules are learnt again side by side. `request` has it as `topics`."""
    (space, model), term_of, groups = set_as_model(corpus, topic_set, request), _terms_by_form(corpus), []
    members = _members(topic_set, corpus, records, request)
    for entry, rows, centre, bar in zip(topic_set.entries, members, model.centres, bars_of(topic_set), strict=True):
        own = {term_of[form]: weight for forms, weight in entry.weighted_forms() for form in forms if form in term_of}
        groups.append(Group(rows, profile=Profile(centre, np.array([*own], int), np.array([*own.values()]), bar)))
    space = replace(space, words=corpus.term_weights)
    return _with_rules(topic_set, corpus, groups, space, request.embedder, cache(_Forms(corpus).of))


def with_more_hits(topic_set: TopicSet, corpus: Corpus, hits: Sequence[Record], request: Request) -> TopicSet:
    """A set that was just found, remembering these hits too, so that its queries are exact for them."""
    return _with_hits(topic_set, corpus, hits, _members(topic_set, corpus, hits, request))


def _members(topic_set: TopicSet, corpus: Corpus, records: Sequence[Record], request: Request) -> list[Ints]:
    """The rows of each entry, whether it is shown or not."""
    hidden = [entry.key for entry in topic_set.entries if entry.deleted or entry.merged_into]
    whole = topic_set.annotated({key: {"deleted": False, "merged_into": None} for key in hidden})
    members = assign_to_set(corpus, records, whole, request)
    return [members[entry.key][0] for entry in topic_set.entries]


def _with_rules(
    topic_set: TopicSet,
    corpus: Corpus,
    groups: Sequence[Group],
    space: Space,
    embedder: Embedder | None,
    forms_of: Callable[[int], str],
) -> TopicSet:
    """An entry that the corpus teaches nothing of keeps what it has."""
    rules, entries = learnt_rules(corpus, groups, rivals_in(topic_set), space, embedder), []
    for entry, bands in zip(topic_set.entries, rules, strict=True):
        spelt = tuple((weight, ", ".join(map(forms_of, terms.tolist()))) for terms, weight in bands)
        rule = Rule(bands=spelt, learnt_for=entry.checksum) if bands else entry.rule
        entries.append(entry.model_copy(update={"rule": rule}))
    return topic_set.model_copy(update={"entries": tuple(entries)})


def _terms_by_form(corpus: Corpus) -> dict[str, int]:
    terms, words, _ = count_pairs(corpus.tokens.term, corpus.tokens.word)
    return {_as_stored(corpus.words[word]): term for word, term in zip(words.tolist(), terms.tolist(), strict=True)}


def _with_hits(topic_set: TopicSet, corpus: Corpus, hits: Sequence[Record], members: Sequence[Ints]) -> TopicSet:
    """Each entry lists its members, and the other hits that its rule might select."""
    known, tokens, term_of = remembered_topics(topic_set), corpus.tokens, _terms_by_form(corpus)

    def listed(rows: Ints) -> tuple[Hits, ...]:
        new = (hit for hit in map(hits.__getitem__, rows.tolist()) if (hit.index, hit.routing, hit.id) not in known)
        places = (ids_by_place(new) or {}).items()
        return tuple(Hits(index=index, routing=routing, ids=tuple(sorted(ids))) for (index, routing), ids in places)

    has, near = presence(tally(tokens.row, tokens.term, (len(corpus), len(corpus.stems)))), []
    for entry, rows in zip(topic_set.entries, members, strict=True):
        weights = np.zeros(len(corpus.stems))
        for forms, weight in entry.learnt_bands() or ():
            weights[[term_of[form] for form in forms if form in term_of]] = max(weight, 0)
        near.append(np.setdiff1d((has @ weights >= NEAR_MISS).nonzero()[0], rows))
    most = limits.MAX_TOPIC_SET_HITS // 4 // len(near) if sum(map(len, near)) > limits.MAX_TOPIC_SET_HITS / 4 else None
    changes = {
        entry.key: {"hits": entry.hits + listed(rows), "not_hits": entry.not_hits + listed(others[:most])}
        for entry, rows, others in zip(topic_set.entries, members, near, strict=True)
    }
    left = listed(np.setdiff1d(corpus.has_text.nonzero()[0], np.concatenate(members)))
    return topic_set.annotated(changes).model_copy(update={"other_hits": topic_set.other_hits + left})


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


class _Forms:
    """An engine may not stem, so a word is kept in the forms that the documents have."""

    def __init__(self, corpus: Corpus) -> None:
        self._spellings = corpus.words
        terms, words, counts = count_pairs(corpus.tokens.term, corpus.tokens.word)
        self._words = words[np.lexsort((-counts, terms))].tolist()
        self._bounds = terms.searchsorted(np.arange(len(corpus.stems) + 1)).tolist()

    def of(self, term: int) -> str:
        words = self._words[self._bounds[term] : self._bounds[term + 1]]
        forms = list(dict.fromkeys(_as_stored(self._spellings[word]) for word in words))[:MOST_FORMS]
        return ", ".join(forms if sum(map(len, forms)) < 190 else forms[:1])[:200]


def _as_stored(spelling: str) -> str:
    """In lower case, unless that makes another word of it, as of "IT" or of Turkish "Irmak"."""
    text = join([spelling]).replace(",", " ")
    return text if (text.isupper() and len(text) < 5) or "İ" in text else text.lower()
