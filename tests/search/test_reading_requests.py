"""What is read from a search request: its words, and its `filter_path`."""

from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from es_topiclabel import Options
from es_topiclabel.search.filter_path import filtered
from es_topiclabel.search.plan import Search, SearchPlan
from es_topiclabel.search.query_words import query_words
from tests.support.engine import call

MATCH = {"match": {"title": "big cat"}}
IMAGE = {"type": "image", "format": "base64", "value": "AAAA"}


@pytest.mark.parametrize(
    ("query", "words"),
    [
        (MATCH, "big cat"),
        ({"match_phrase": {"title": {"query": "big cat", "analyzer": "english"}}}, "big cat"),
        ({"match": {"filter": "oil"}}, "oil"),
        ({"multi_match": {"query": "C++", "fields": ["title^2"], "type": "phrase"}}, "C++"),
        ({"term": {"tag": {"value": "cat"}}}, "cat"),
        ({"match": {"title": "cat \ud83d"}}, "cat"),
        ({"wildcard": {"tag": "cat*"}}, "cat"),
        (
            {"bool": {"should": [MATCH, MATCH], "filter": {"term": {"a": "b"}}, "must_not": {"match": {"a": "c"}}}},
            "big cat",
        ),
        ({"function_score": {"query": {"nested": {"path": "parts", "query": MATCH}}}}, "big cat"),
        (
            {"query_string": {"query": 'title:(big AND cat~2) "e-mail c++"^3 -car NOT brand:"a b"'}},
            "big cat e-mail c++",
        ),
        ({"simple_query_string": {"query": "+big | cat*"}}, "big cat"),
        ({"neural": {"vector": {"query_text": "big cat", "model_id": "m"}}}, "big cat"),
        ({"more_like_this": {"like": ["big cat", {"_id": "1"}, "lion"], "unlike": ["car"]}}, "big cat lion"),
        (
            {
                "intervals": {
                    "title": {"all_of": {"intervals": [{"match": {"query": "big cat", "analyzer": "english"}}]}}
                }
            },
            "big cat",
        ),
        ({"knn": {"field": "v", "query_vector_builder": {"embedding": {"inference_id": "e", "input": "cat"}}}}, "cat"),
        (
            {"knn": {"query_vector_builder": {"embedding": {"input": [IMAGE, {"type": "text", "value": "cat"}]}}}},
            "cat",
        ),
        ({"range": {"year": {"gte": "2020"}}}, None),
        ({"match": None, "bool": [7]}, None),
    ],
)
def test_query_words(query, words):
    assert query_words({"query": query}, {}) == words


def test_q_replaces_the_bodys_query():
    assert query_words({"query": MATCH}, {"q": "title:jaguar"}) == "jaguar"


def test_sub_searches_are_read():
    assert query_words({"sub_searches": [{"query": MATCH}]}, {}) == "big cat"


CLAUSES = "query match like intervals embedding input value query_string knn retriever standard rrf rank filter"
CLAUSES += " rescore rescorer window_size learning_to_rank sub_searches ext search_pipeline response_processors size"
BODIES = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=6),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(CLAUSES.split()), inner, max_size=3),
)
CLICK = Options(topics={"format": "es-topiclabel topics", "version": 1, "topics": []}, selected=["_other"])


@settings(max_examples=150)
@given(st.dictionaries(st.sampled_from(CLAUSES.split()), BODIES, max_size=4))
def test_any_body_can_be_planned_and_is_left_to_the_engine_to_judge(body):
    for options in (Options(), CLICK):
        plan = SearchPlan(Search({}, body), options)
        assert isinstance(plan.query, str | None)
        assert all(isinstance(one.body, dict) for one in (plan.filtered_page, plan.first_window, plan.all_matches({})))


STEPS = st.sampled_from(["hits", "hits", "_source", "title", "t*", "_id", "total", "value", "*", "_shards", "sort"])
PATHS = st.builds(
    lambda start, steps: start + ".".join(steps),
    st.sampled_from(["", "**.", "hits.hits.", "hits.**."]),
    st.lists(STEPS, min_size=1, max_size=2),
)


@settings(max_examples=80)
@given(included=st.lists(PATHS, max_size=2), excluded=st.lists(PATHS, max_size=2))
def test_filter_path_agrees_with_the_engine(each_engine_url, index, included, excluded):
    url, body = f"{each_engine_url}/{index}/_search", {"size": 2, "sort": ["number"]}
    filter_path = ",".join([*included, *(f"-{path}" for path in ("took", *excluded))])
    assert filtered(call("POST", url, body), filter_path) == call(
        "POST", f"{url}?filter_path={quote(filter_path)}", body
    )
