"""Retrievers, kNN and pipelines. The rankers that our Elasticsearch lacks are tested against a stand-in."""

import uuid

import pytest

from es_topiclabel.search.library import ClientSearch, finish, in_place
from tests.support import shop
from tests.support.elastic_rules import ElasticRules
from tests.support.engine import call, temporary_index
from tests.support.shop import QUERY, TOPICS

STANDARD = {"standard": {"query": QUERY}}
KNN = {"field": "vector", "query_vector": [1, 0]}
LIMITED = {
    "rrf": {"retriever": {"rrf": {"retrievers": [STANDARD] * 2, "rank_window_size": 30}}},
    "linear": {"retriever": {"linear": {"retrievers": [{"retriever": STANDARD}], "rank_window_size": 30}}},
    "reranker": {"retriever": {"text_similarity_reranker": {"retriever": STANDARD, "rank_window_size": 30}}},
    "rule": {"retriever": {"rule": {"retriever": STANDARD, "rank_window_size": 30, "filter": QUERY}}},
    "a later retriever": {"retriever": {"future": {"retriever": STANDARD, "rank_window_size": 30}}},
    "rank": {"sub_searches": [{"query": QUERY}] * 2, "rank": {"rrf": {"rank_window_size": 30}}},
    "rank with kNN": {"query": QUERY, "knn": KNN | {"k": 5}, "rank": {"rrf": {"rank_window_size": 30}}},
    "learning to rank": {"query": QUERY, "rescore": {"window_size": 30, "learning_to_rank": {"model_id": "m"}}},
}


@pytest.fixture
def elastic(client):
    return ElasticRules(client)


def found(reply):
    return reply["ext"]["topiclabel"]


@pytest.mark.parametrize("kind", LIMITED)
def test_the_window_is_cut_to_a_rankers_and_topics_can_be_clicked(topics, elastic, index, kind):
    options = {"index": index, "body": LIMITED[kind], "fields": "body"}
    result = found(topics.search(elastic, **options, count_all=True, keep_topics=True))
    assert (len(shop.members(result)), result["warning_codes"]) == (30, ["window_cut"])
    assert "cut to 30 hits" in result["warnings"][0]
    first = result["clusters"][0]
    clicked = topics.search(elastic, **options, topics=result["topic_set"], selected=[first["key"]])
    assert clicked["hits"]["total"]["value"] == first["count"] == found(clicked)["clusters"][0]["count"] == 80
    assert all(str(body).count("window_size': 30") == str(body).count("window_size") for body in elastic.bodies)


def test_a_rankers_default_window_is_the_page(topics, elastic, index):
    result = found(topics.search(elastic, index=index, body={"retriever": {"rrf": {"retrievers": [STANDARD] * 2}}}))
    assert (len(shop.members(result)), result["warning_codes"], len(elastic.bodies)) == (10, ["window_cut"], 1)


def test_knn_without_k(topics, elastic, index):
    body = {"knn": KNN | {"num_candidates": 45}, "size": 18}
    wide = found(topics.search(elastic, index=index, body=body))
    assert (len(shop.members(wide)), wide["warning_codes"]) == (45, ["window_cut"])
    # A facet counts the matches of the user's own search.
    result = found(topics.search(elastic, index=index, body=body, fields="body", group_by="topic", count_all=True))
    assert ([cluster["count"] for cluster in result["clusters"]], result["warnings"]) == ([6, 6, 6], [])


def test_a_retrievers_cursor_does_not_move_the_window(topics, elastic, index):
    def clusters(**more):
        body = {"retriever": {"standard": {"query": QUERY, "sort": ["number"], **more}}, "size": 30}
        return found(topics.search(elastic, index=index, body=body, window=30, count_all=True))["clusters"]

    assert clusters(search_after=[2**62 + 100]) == clusters() != []


def test_our_searches_have_no_side_effects(topics, elastic, index):
    ext = {
        "generative_qa_parameters": {"llm_question": "Why?"},
        "ubi": {"query_id": "1"},
        "rerank": {"query_context": {}},
    }
    topics.search(elastic, index=index, body={"query": QUERY, "ext": ext, "stats": ["shop"]}, count_all=True)
    assert [(list(body["ext"]), "stats" in body) for body in elastic.bodies] == [
        (list(ext), True),
        *[(["rerank"], False)] * 2,
    ]


@pytest.mark.opensearch_only
@pytest.mark.parametrize("way", ["parameter", "inline", "default"])
@pytest.mark.parametrize(
    "processor",
    [{"collapse": {"field": "number"}}, {"rename_field": {"field": "title", "target_field": "name"}}],
    ids=str,
)
def test_a_pipeline_gets_the_fields_that_it_reads(topics, client, processor, way):
    name, pipeline = f"test-{uuid.uuid4().hex}", {"response_processors": [processor]}
    call("PUT", f"{client.url}/_search/pipeline/{name}", pipeline)
    settings = {"index.search.default_pipeline": name} if way == "default" else {}
    arguments = {
        "parameter": {"search_pipeline": name},
        "inline": {"body": {"search_pipeline": pipeline}},
        "default": {},
    }
    try:
        with temporary_index(client.url, shop.products(45), settings=settings) as index:
            result = found(topics.search(client, index=index, fields="body", count_all=True, **arguments[way]))
    finally:
        call("DELETE", f"{client.url}/_search/pipeline/{name}")
    assert (len(shop.members(result)), shop.topics_found(result), result["warnings"]) == (45, set(TOPICS), [])


@pytest.mark.parametrize(
    ("keywords", "shown"),
    [
        ({"source": ["title"]}, ["title"]),
        ({"source": False}, []),
        ({"source": {"includes": ["topic"]}}, ["topic"]),
        ({"source_includes": "t*", "source_excludes": ["topic"]}, ["title"]),
    ],
)
def test_the_keywords_of_elastics_client(topics, client, index, keywords, shown):
    query = {"function_score": {"functions": [{"filter": {"term": {"topic": "kayak"}}, "weight": 3}]}}
    reply = topics.search(client, index=index, body={"query": query}, min_score=2, window=5, **keywords)
    assert list(reply["hits"]["hits"][0].get("_source", ())) == shown
    assert reply["hits"]["total"]["value"] == 80


def test_the_windows_hits_can_be_had_whole(topics, client, index):
    search = ClientSearch(client, index, in_place, whole_hits=True)
    finish(search.run({"size": 0}, {"fields": "body", "window": 7}, topics.planner.plan))
    assert [hit["_source"] for hit in search.window_hits] == shop.products(7)
