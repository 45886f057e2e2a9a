"""`TopicLabeler.search` on real engines."""

import copy
import json
import re
from urllib.parse import urlencode

import pytest

from es_topiclabel import EngineError, OptionError, TopicLabeler
from es_topiclabel.plugin import Clusterer
from es_topiclabel.search.connection import Connection
from tests.support import shop
from tests.support.engine import call, temporary_index
from tests.support.shim import elasticsearch_shim
from tests.support.shop import QUERY, TOPICS


@pytest.fixture
def found(topics, client, index):
    def search(body=None, index=index, **options):
        return topics.search(client, index=index, body=body, **options)["ext"]["topiclabel"]

    return search


def labels(result):
    return " ".join(label["text"] for cluster in result["clusters"] for label in cluster["labels"]).lower()


@pytest.mark.parametrize("fields", [[], ["title", "body"]])
@pytest.mark.parametrize("name", shop.VARIED_SEARCHES)
def test_the_page_is_the_engines_own(topics, client, index, name, fields):
    body, params = shop.VARIED_SEARCHES[name]
    keywords = {"from_" if key == "from" else key: value for key, value in params.items()}
    given = copy.deepcopy(body)
    reply = topics.search(client, index=index, body=given, fields=fields, window=60, count_all=True, **keywords)
    assert shop.engine_part(reply) == shop.engine_part(
        call("POST", f"{client.url}/{index}/_search?{urlencode(params)}", body)
    )
    assert given == body
    result = reply["ext"]["topiclabel"]
    assert (result["warnings"], result["partial"]) == ([], False)
    assert shop.members(result) == set(range(60))
    assert shop.topics_found(result) == set(TOPICS)


def test_many_hits_are_clustered_on_a_field_that_the_page_hides(topics, client, index):
    reply = topics.search(client, index=index, body={"query": QUERY, "_source": ["title"]}, fields="body", window=200)
    assert [list(hit["_source"]) for hit in reply["hits"]["hits"]] == [["title"]] * 10
    result = reply["ext"]["topiclabel"]
    assert result["fields"] == ["body"]
    assert sum(cluster["size"] for cluster in result["clusters"]) + len(result["unassigned"]) >= 200


def test_every_page_gets_the_same_topics(found):
    body = {"query": QUERY, "sort": ["number"]}
    pages = [found(body), found(body, from_=30), found(body, size=120), found(body | {"search_after": [2**62 + 9]})]
    assert all(page["clusters"] == pages[0]["clusters"] for page in pages)


def test_options_may_stand_in_the_body(found):
    result = found({"ext": {"topiclabel": {"window": 30, "max_clusters": 1}}}, max_clusters=2)
    assert (len(shop.members(result)), len(result["clusters"])) == (30, 2)


def test_no_hits(found):
    result = found({"query": {"match": {"body": "zebra"}}}, fields=["body"], count_all=True)
    assert (result["clusters"], result["unassigned"], result["warnings"]) == ([], [], [])


def test_a_misspelt_field_is_named_with_the_right_one(found):
    assert "Unknown field 'bdy'. Did you mean 'body'?" in found(fields=["bdy"])["warnings"]


@pytest.mark.parametrize("fields", [[], ["body"]])
@pytest.mark.parametrize("field", ["topic", "title.keyword"])
def test_groups_by_a_hidden_field_or_a_multi_field(found, field, fields):
    result = found({"_source": ["body"]}, group_by=field, fields=fields, window=3)
    assert len({cluster["group"] for cluster in result["clusters"]}) == 3


@pytest.mark.parametrize("fields", [[], ["body"]])
@pytest.mark.parametrize("body", [{}, {"_source": False}, {"_source": ["body"]}])
def test_stored_vectors_reach_the_window(found, client, body, fields):
    documents = [
        product | {"model": {"vector": [float(n % 3 == axis) for axis in range(3)]}}
        for n, product in enumerate(shop.products(30))
    ]
    with temporary_index(client.url, documents) as name:
        result = found(body, index=name, fields=fields, vector_field="model.vector")
    assert (shop.topics_found(result), result["warnings"]) == (set(TOPICS), [])


def test_the_query_is_no_label(found):
    for result in (found({"query": {"match": {"title": "espresso machine"}}}), found(q="title:(espresso AND machine)")):
        assert not {cluster["label"].lower() for cluster in result["clusters"]} & {"espresso", "espresso machine"}


def test_document_shapes(found, client):
    shapes = (lambda x: {"a": {"b": x}}, lambda x: {"a.b": x}, lambda x: {"a": [{"b": "An offer"}, {"b": [x, None]}]})
    documents = [shapes[n // 3 % 3](product["body"]) for n, product in enumerate(shop.products(45))]
    with temporary_index(client.url, documents) as name:
        result = found(index=name, fields=["a.b"])
    assert shop.topics_found(result) == set(TOPICS)
    assert not result["unassigned"]


@pytest.mark.parametrize("options", [{}, {"fields": ["highlight.body"]}])
@pytest.mark.parametrize("tags", [{}, {"pre_tags": ["MARK"], "post_tags": ["KRAM"]}])
def test_snippets(found, client, tags, options):
    texts = ["cold brew & milk", "cold sore & lip balm"] * 10 + ["nothing to mark"]
    body = {
        "query": {"bool": {"should": [{"match": {"body": "cold"}}, {"match_all": {}}]}},
        "_source": False,
        "highlight": {"encoder": "html", "fields": {"body": tags}},
    }
    with temporary_index(client.url, [{"body": text} for text in texts]) as name:
        result = found(body, index=name, **options)
    assert sorted(cluster["size"] for cluster in result["clusters"]) == [10, 10]
    assert not re.search(r"\b(em|amp)\b|mark|kram", labels(result))


@pytest.mark.parametrize("source", [{"enabled": False}, {"excludes": ["body"]}])
def test_stored_fields_stand_in_for_the_source(found, client, source):
    mappings = {"_source": source, "properties": {"body": {"type": "text", "store": True}}}
    with temporary_index(client.url, shop.products(30), mappings=mappings) as name:
        result = found(index=name, fields=["body"])
    assert (shop.topics_found(result), result["warnings"]) == (set(TOPICS), [])


def test_a_window_beyond_the_indexs_limit_is_cut(found, client):
    with temporary_index(client.url, shop.products(60), settings={"max_result_window": 30}) as name:
        result = found(index=name)
    assert len(shop.members(result)) == 30
    assert "max_result_window" in result["warnings"][0]


def test_a_filter_selects_exactly_its_hits_where_ids_repeat(found, client):
    products = shop.products(90)
    first = [product | {"_id": str(n)} for n, product in enumerate(products[:30])]
    second = [product | {"_id": str(n + 1)} for n, product in enumerate(products[30:60])]
    routed = [product | {"_id": str(n + 2), "_routing": "ab"[n % 2]} for n, product in enumerate(products[60:])]
    with (
        temporary_index(client.url, first) as one,
        temporary_index(client.url, second + routed, settings={"number_of_shards": 4}) as two,
    ):
        body, url = {"size": 100, "sort": ["number"]}, f"{client.url}/{one},{two}/_search"
        hits = call("POST", url, body)["hits"]["hits"]
        assert len({(hit["_index"], hit["_id"]) for hit in hits}) < len(hits)
        clusters = found(body | {"size": 1}, index=[one, two], fields=["body"])["clusters"]
        assert len(clusters) >= 3
        for cluster in clusters:
            selected = call("POST", url, body | {"query": cluster["filter"]})["hits"]["hits"]
            assert selected == [hits[member["position"]] for member in cluster["documents"]]


def test_routing_reaches_the_window(found, client):
    documents = [product | {"_routing": "abcdef"[n % 6]} for n, product in enumerate(shop.products(60))]
    with temporary_index(client.url, documents, settings={"number_of_shards": 4}) as name:
        total = call("GET", f"{client.url}/{name}/_count?routing=a")["count"]
        assert len(shop.members(found(index=name, routing="a"))) == total < 60


def test_count_all_counts_beyond_the_window(found, client, index):
    first_half = {"range": {"number": {"lt": 2**62 + 120}}}
    result = found(
        {"query": QUERY, "post_filter": first_half}, window=30, count_all=True, fields=["title^2", "body"], depth=2
    )
    clusters = [one for cluster in result["clusters"] for one in (cluster, *cluster["clusters"])]
    for cluster in clusters:
        drill_down = {"query": {"bool": {"must": QUERY, "filter": [first_half, cluster["query"]]}}}
        assert cluster["count"] == call("POST", f"{client.url}/{index}/_count", drill_down)["count"]
    assert max(cluster["count"] for cluster in clusters) == 40


def test_failed_shards_mark_the_result(found, client, index):
    with temporary_index(client.url, [{"body": "An offer without a number"}]) as other:
        result = found({"sort": ["number"]}, index=[index, other])
    assert result["partial"]
    assert "1 of 2 shards failed" in result["warnings"][0]
    assert shop.topics_found(result) == set(TOPICS)


def test_filter_path_applies_to_the_result(topics, client, index):
    reply = topics.search(client, index=index, filter_path="ext.**.clusters.size")
    assert {key for cluster in reply.pop("ext")["topiclabel"]["clusters"] for key in cluster} == {"size"}
    assert reply == {}
    assert list(topics.search(client, index=index, filter_path="took")) == ["took"]


def test_a_failing_plugin_does_not_cost_the_search(client, index):
    class Broken(Clusterer):
        name = "broken"
        paradigm = "data-centric"

        def cluster(self, corpus, request):
            raise ValueError("no luck")

    reply = TopicLabeler(plugins=[Broken]).search(client, index=index, algorithm="broken")
    assert len(reply["hits"]["hits"]) == 10
    assert len(reply["ext"]["topiclabel"]["unassigned"]) == 100
    assert "no luck" in reply["ext"]["topiclabel"]["warnings"][0]


def test_a_refused_window_or_count_does_not_cost_the_search(topics, client, index):
    def only_the_page(method, path, headers, body):
        return None if json.loads(body)["size"] == 30 else (429, {}, {"error": {"reason": "too busy"}})

    with elasticsearch_shim(client.url, guard=only_the_page) as url, Connection(url) as busy:
        result = topics.search(busy, index=index, body={"size": 30}, count_all=True)["ext"]["topiclabel"]
    assert (len(shop.members(result)), result["partial"]) == (30, True)
    assert ["too busy" in warning for warning in result["warnings"]] == [True, True]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"windw": 5}, "Did you mean 'window'"),
        ({"algorithm": "kmean"}, "Did you mean 'kmeans'"),
        ({"algorithm": "taxonomy"}, "Set the option 'taxonomy'"),
        ({"query": QUERY}, "belongs in the body"),
        ({"aggs": {"most": {"max": {"field": "number"}}}}, "belongs in the body"),
        ({"sort": [{"number": "asc"}]}, "belongs in the body"),
        ({"body": "{}"}, "must be a dict"),
    ],
)
def test_mistakes_are_found_before_any_search(topics, client, arguments, message):
    with pytest.raises(OptionError, match=message):
        topics.search(client, index="missing", **arguments)


def test_the_engines_refusal_is_raised(topics, client):
    with pytest.raises(EngineError, match=r"\(404\): no such index \[missing\]\.$"):
        topics.search(client, index="missing")
