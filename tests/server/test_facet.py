"""Topic sets, clicks and the cache, over HTTP."""

import json

import pytest

from es_topiclabel import TopicLabeler
from es_topiclabel.search.connection import Connection
from tests.support import shop
from tests.support.engine import call, temporary_index
from tests.support.server import Server

BODY = {"query": shop.QUERY, "sort": ["number"]}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    found = TopicLabeler().cluster(shop.products(90), fields=["body"], keep_topics=True).topic_set
    found.save(file := tmp_path_factory.mktemp("topics") / "shop.topics")
    return file


@pytest.fixture(scope="module")
def server(engine_url, saved):
    with Server("--upstream", engine_url, "--topic-set", f"shop={saved}", "--timeout-ms", 50_000) as server:
        yield server


def single(server, index, body, **options):
    return server.request("POST", f"/{index}/_search", body | {"ext": {"topiclabel": options}}).json()


def multi(server, index, body, **options):
    lines = "{}\n{}\n{}\n" + json.dumps(body | {"ext": {"topiclabel": options}}) + "\n"
    reply = server.request("POST", f"/{index}/_msearch", body=lines, headers={"Content-Type": "application/x-ndjson"})
    return reply.json()["responses"][1]


def facet_of(reply):
    return {one["key"]: (one["label"], one["count"]) for one in reply["ext"]["topiclabel"]["clusters"]}


@pytest.mark.parametrize("search", [single, multi])
@pytest.mark.parametrize("narrowing", [{}, {"post_filter": {"range": {"number": {"gte": 2**62 + 30}}}}])
def test_a_click_filters_the_page_and_keeps_the_facet(server, engine_url, shop_index, search, narrowing):
    body = BODY | narrowing
    first = search(server, shop_index, body, fields=["body"], keep_topics=True, count_all=True)
    key, (_, count) = next(iter(facet_of(first).items()))
    aggs = {"kinds": {"terms": {"field": "topic"}}}
    click = {"topics": first["ext"]["topiclabel"]["topic_set"], "selected": [key], "topic_aggs": aggs}
    reply = search(server, shop_index, body, **click)
    assert facet_of(reply) == facet_of(first)
    assert reply["hits"]["total"]["value"] == count < first["hits"]["total"]["value"]
    with Connection(engine_url) as client:
        expected = TopicLabeler().search(client, index=shop_index, body=body, **click)
    assert reply["hits"] == expected["hits"]
    assert reply["ext"]["topiclabel"] | {"took_ms": 0} == expected["ext"]["topiclabel"] | {"took_ms": 0}


def test_a_set_is_named_and_never_given_as_a_path(server, shop_index, saved):
    assert server.request("GET", "/_topiclabel/plugins").json()["topic_sets"] == ["shop"]
    named = single(server, shop_index, BODY, topics="shop", count_all=True)
    given = single(server, shop_index, BODY, topics=json.loads(saved.read_text()), count_all=True)
    assert facet_of(named) == facet_of(given) != {}
    posted = server.request("POST", "/_topiclabel/cluster", {"documents": shop.products(9), "topics": "shop"}).json()
    assert {one["key"] for one in posted["clusters"]} == facet_of(named).keys()
    for search in (single, multi):
        assert "Unknown topic set" in search(server, shop_index, BODY, topics=str(saved))["error"]["reason"]
        assert search(server, shop_index, BODY, topics={"version": 99})["status"] == 400
        assert search(server, shop_index, BODY, topics="shop", selected=["nothing"])["status"] == 400


def test_openapi_describes_a_facet(server, shop_index):
    schemas = server.request("GET", "/_topiclabel/openapi.json").json()["components"]["schemas"]
    options = {"keep_topics": True, "topic_aggs": {"last": {"max": {"field": "number"}}}}
    result = single(server, shop_index, BODY, **options)["ext"]["topiclabel"]
    assert {"topics", "selected", *options} <= schemas["Options"]["properties"].keys()
    assert result.keys() <= schemas["Result"]["properties"].keys()
    assert result["clusters"][0].keys() <= schemas["Cluster"]["properties"].keys()


@pytest.mark.parametrize("search", [single, multi])
def test_the_cache_answers_only_for_the_same_hits_and_options(server, engine_url, search):
    def cached(**options):
        before = server.metric("cache_hits_total")
        result = search(server, name, BODY, **{"window": 30, "count_all": True} | options)["ext"]["topiclabel"]
        return server.metric("cache_hits_total") > before, result | {"took_ms": 0}

    with temporary_index(engine_url, shop.products(60), mappings=shop.MAPPINGS) as name:
        was_known, first = cached()
        assert not was_known
        assert cached() == (True, first)
        assert not cached(max_clusters=2)[0]
        call("PUT", f"{engine_url}/{name}/_doc/beyond?refresh=true", shop.products(91)[90])
        was_known, recounted = cached()
        assert was_known
        assert sum(one["count"] for one in recounted["clusters"]) > sum(one["count"] for one in first["clusters"])
        call("DELETE", f"{engine_url}/{name}/_doc/0?refresh=true")
        assert not cached()[0]
    assert server.metric("cache_bytes") > 0


def test_the_fields_that_a_method_declares_are_fetched(server, engine_url):
    documents = [product | {"title": f"Catalogue of {product['topic']}"} for product in shop.products(60)]
    with temporary_index(engine_url, documents) as name:
        result = single(server, name, {}, fields=["body"], labeler="title")["ext"]["topiclabel"]
    assert {one["label"] for one in result["clusters"]} == {f"Catalogue of {topic}" for topic in shop.TOPICS}


@pytest.mark.parametrize("send", [single, multi])
def test_a_search_too_large_to_parse_gets_its_topics_and_clicks(server, shop_index, send):
    absent = [{"terms": {"number": [-1] * 60_000}}] * 4
    large = BODY | {"query": {"bool": {"must": shop.QUERY, "must_not": absent}}}
    first = send(server, shop_index, large, count_all=True, keep_topics=True)
    assert first["ext"]["topiclabel"]["warnings"] == []
    assert facet_of(first) == facet_of(send(server, shop_index, BODY, count_all=True))
    key, (_, count) = next(iter(facet_of(first).items()))
    click = send(server, shop_index, large, topics=first["ext"]["topiclabel"]["topic_set"], selected=[key])
    assert (click["hits"]["total"]["value"], facet_of(click)) == (count, facet_of(first))
