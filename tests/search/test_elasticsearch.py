"""What only a real Elasticsearch can show, on an index of three shards."""

import json
import random
import subprocess
import sys

import pytest

from es_topiclabel.search.connection import Connection
from tests.support import shop
from tests.support.clients import first_calls, with_elastic_client
from tests.support.engine import call, temporary_index
from tests.support.server import Server

KNN = {"field": "vector", "query_vector": [1, 0, 0, 0.5]}
VECTOR_SEARCHES = {
    "top level": {"knn": KNN},
    "beside a query": {"knn": [KNN | {"num_candidates": 45}], "query": {"term": {"topic": "kayak"}}},
    "query": {"query": {"knn": KNN}},
    "query with candidates": {"query": {"knn": KNN | {"num_candidates": 30}}},
    "query with k": {"query": {"knn": KNN | {"k": 20}}},
    "inner query": {"query": {"bool": {"must": [{"knn": KNN}]}}},
    "standard retriever": {"retriever": {"standard": {"query": {"knn": KNN}}}},
    "knn retriever": {"retriever": {"knn": KNN | {"k": 30, "num_candidates": 50}}},
}
WHOLE_INDEX = """
import json, sys
from elasticsearch import Elasticsearch
from es_topiclabel import TopicLabeler
from es_topiclabel_external import build_taxonomy
client, index, topics = Elasticsearch(sys.argv[1]), sys.argv[2], TopicLabeler(fields="body")
found = topics.discover(client, index=index, sample_size=90)
clicked = topics.search(client, index=index, topics=found, selected=[found.topics[0].key])
taxonomy = build_taxonomy(client, index=index, category_field="topic", text_fields="body", embedder="none")
counts = [[topic.count for topic in found.children()], [concept.documents for concept in taxonomy.concepts]]
print(json.dumps([*counts, clicked["hits"]["total"]["value"]]))
"""


@pytest.fixture(scope="module")
def index(elastic_url):
    chance = random.Random(0)
    documents = [one | {"vector": [chance.random() for _ in range(4)]} for one in shop.products()]
    mappings = {"properties": {**shop.MAPPINGS["properties"], "vector": {"type": "dense_vector", "dims": 4}}}
    with temporary_index(elastic_url, documents, mappings=mappings, settings={"number_of_shards": 3}) as name:
        yield name


@pytest.fixture(scope="module")
def client_version(elastic_url):
    """A server refuses a client of a later major version."""
    [node] = call("GET", f"{elastic_url}/_nodes/_local/_none")["nodes"].values()
    return node["version"].partition(".")[0]


def test_elastics_client_through_the_library(elastic_url, index, client_version):
    assert first_calls("library", elastic_url, index, client_version) == [(3, set(shop.TOPICS))] * 2


def test_elastics_client_through_the_proxy(elastic_url, index, client_version):
    with Server("--upstream", elastic_url) as server:
        assert first_calls("proxy", server.url, index, client_version) == [(3, set(shop.TOPICS))] * 3
        assert server.request("GET", "/_topiclabel/ready").status == 200


def test_elastics_client_discovers_clicks_and_builds_a_taxonomy(elastic_url, index, client_version):
    command = [sys.executable, "-c", WHOLE_INDEX, elastic_url, index]
    counts, learnt, clicked = json.loads(subprocess.check_output(command, env=with_elastic_client(client_version)))
    assert len(counts) >= 3
    assert clicked == counts[0] > 0
    assert learnt == [len({one["body"] for one in shop.products()[start::3]}) for start in range(3)]


@pytest.mark.parametrize("kind", VECTOR_SEARCHES)
def test_a_vector_search_keeps_its_page_and_its_facet_counts_its_matches(topics, elastic_url, index, kind):
    body = VECTOR_SEARCHES[kind] | {"size": 18}
    plain = call("POST", f"{elastic_url}/{index}/_search", body)
    with Connection(elastic_url) as client:
        options = {"index": index, "body": body, "fields": "body"}
        assert topics.search(client, **options)["hits"] == plain["hits"]
        reply = topics.search(client, **options, group_by="topic", count_all=True, keep_topics=True)
        result, total = reply["ext"]["topiclabel"], plain["hits"]["total"]["value"]
        first = result["clusters"][0]
        clicked = topics.search(client, **options, topics=result["topic_set"], selected=[first["key"]])
    assert (reply["hits"], result["warnings"]) == (plain["hits"], [])
    assert sum(cluster["count"] for cluster in result["clusters"]) == len(shop.members(result)) == total
    assert clicked["hits"]["total"]["value"] == first["count"]
