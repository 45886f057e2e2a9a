"""What is read from a search request: its words, and its `filter_path`."""

from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from es_topiclabel.search.filter_path import filtered
from es_topiclabel.search.query_words import query_words
from tests.support.engine import call

MATCH = {"match": {"title": "big cat"}}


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
        ({"range": {"year": {"gte": "2020"}}}, None),
        ({"match": None, "bool": [7]}, None),
    ],
)
def test_query_words(query, words):
    assert query_words({"query": query}, {}) == words


def test_q_replaces_the_bodys_query():
    assert query_words({"query": MATCH}, {"q": "title:jaguar"}) == "jaguar"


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
