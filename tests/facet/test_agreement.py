"""A topic's query selects what `assign` gives it, on real engines."""

import json
import random

import pytest

from es_topiclabel import TopicSet
from es_topiclabel.sources import sample
from tests.support import shop
from tests.support.engine import call, temporary_index

PAGES = [json.loads(line) for line in sample.PATH.read_bytes().splitlines()]
NAMES = {"format": "es-topiclabel topics", "version": 2, "fields": ["title", "body"], "topics": []}


@pytest.fixture(scope="module")
def pages(client):
    with temporary_index(client.url, PAGES, settings={"number_of_shards": 2}) as name:
        yield name


@pytest.fixture
def found(topics, client):
    def search(index, **options):
        return topics.search(client, index=index, count_all=True, **options)["ext"]["topiclabel"]

    return search


def counts(result):
    return {one["key"]: one["count"] for one in result["clusters"]}


def selected(client, index, result):
    def hits(query):
        return call("POST", f"{client.url}/{index}/_search", {"query": query, "size": 1000})["hits"]["hits"]

    return {(one["key"], int(hit["_id"])) for one in result["clusters"] for hit in hits(one["query"])}


def assigned(topics, documents, topic_set):
    clusters = topics.cluster(documents, topics=topic_set).clusters
    return {(one.key, member.position) for one in clusters for member in one.documents}


def test_few_matches_are_counted_as_they_are_assigned(topics, found, client, pages):
    result = found(pages, window=50, keep_topics=True)
    assert selected(client, pages, result) == assigned(topics, PAGES, result["topic_set"])
    assert sum(counts(result).values()) > 50
    assert counts(found(pages, window=50, topics=result["topic_set"])) == counts(result)


def test_stored_vectors_decide_for_few_matches(found, client):
    rng = random.Random(0)
    documents = [
        {"text": f"item {rng.choice(['red', 'blue'])}", "v": [(at % 3 == n) + rng.random() / 20 for n in range(3)]}
        for at in range(90)
    ]
    with temporary_index(client.url, documents) as name:
        assert list(counts(found(name, fields=["text"], vector_field="v", window=30)).values()) == [30, 30, 30]


@pytest.mark.parametrize("embedder", ["static", "none"])
def test_words_alone_follow_the_assignment(topics, found, client, pages, embedder):
    kept = topics.cluster(PAGES, keep_topics=True, embedder=embedder).topic_set
    ours, theirs = assigned(topics, PAGES, kept), selected(client, pages, found(pages, topics=kept))
    assert 2 * len(ours & theirs) / (len(ours) + len(theirs)) > 0.85


def test_the_order_of_words_and_hidden_topics_change_no_count(topics, found, pages):
    learnt = topics.cluster(PAGES[::2], keep_topics=True).topic_set
    for kept in (learnt, learnt.annotated({one.key: {"rule": None} for one in learnt.topics})):
        stored, expected = kept.to_dict(), counts(found(pages, topics=kept))
        for topic in stored["topics"]:
            topic["words"] = dict(reversed(topic["words"].items()))
        assert counts(found(pages, topics=stored)) == expected
        weakest = min(kept.topics, key=lambda topic: topic.confidence)
        for hiding in ({"topics": kept.delete(weakest.key)}, {"min_confidence": weakest.confidence + 0.001}):
            shown = counts(found(pages, **{"topics": kept} | hiding))
            assert weakest.key not in shown
            assert {}.items() < shown.items() < expected.items()


def test_an_edit_of_the_words_reaches_the_query(topics, found, client, products, kept):
    edited = kept.annotated({"kayak": {"words": {**kept["kayak"].words, "crema": 1}}})
    result = found(products, topics=edited)
    assert counts(result)["kayak"] > 80
    assert selected(client, products, result) == assigned(topics, shop.products(), edited)


def test_mere_names_select_by_their_words(found, products):
    names = TopicSet.from_dict(NAMES).add("Kayak tours").add("Violin lessons").add("Tax forms")
    assert list(counts(found(products, topics=names)).values()) == [80, 80, 0]


def test_a_category_assigns_as_it_selects(topics, found, client):
    documents = [*shop.products(60), {"body": "Sea kayak", "topic": "violin"}, {"body": "Sea kayak", "topic": "gifts"}]
    kept = topics.cluster(documents[:60], fields=["body"], group_by="topic", keep_topics=True).topic_set
    with temporary_index(client.url, documents, mappings=shop.MAPPINGS) as name:
        result = found(name, topics=kept)
        assert selected(client, name, result) == assigned(topics, documents, kept)
    assert sorted(counts(result).values()) == [20, 20, 21]


@pytest.mark.opensearch_only
@pytest.mark.parametrize("part", ["tokenizer", "filter"])
@pytest.mark.parametrize(("kind", "shortest", "longest"), [("ngram", 3, 3), ("ngram", 2, 3), ("edge_ngram", 1, 6)])
def test_fields_of_ngrams_are_searched_by_whole_words(found, client, monkeypatch, part, kind, shortest, longest):
    monkeypatch.setattr("es_topiclabel.search.flow.MOST_READ", 0)
    grams = {"type": kind, "min_gram": shortest, "max_gram": longest}
    analyzer = {"tokenizer": "standard", "filter": ["lowercase", "grams"]}
    if part == "tokenizer":
        grams, analyzer = grams | {"token_chars": ["letter"]}, {"tokenizer": "grams", "filter": ["lowercase"]}
    settings = {"analysis": {part: {"grams": grams}, "analyzer": {"default": analyzer}}}
    with temporary_index(client.url, shop.products(90), settings=settings) as name:
        result = found(name, fields=["title", "body"], window=30, keep_topics=True)
        assert (list(counts(result).values()), result["warnings"]) == ([30, 30, 30], [])
        assert counts(found(name, topics=result["topic_set"])) == counts(result)
        unaware = found(name, topics=result["topic_set"] | {"grams": {}})
        assert {*unaware["warning_codes"]} & {"uncountable_field", "counting_failed"}
