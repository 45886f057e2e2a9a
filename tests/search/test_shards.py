"""An index of several shards with a small `max_result_window`, on every engine."""

import pytest

from es_topiclabel_external import build_taxonomy
from tests.support import shop
from tests.support.engine import call, temporary_index


@pytest.fixture(scope="module")
def index(each_engine_url):
    settings = {"number_of_shards": 3, "max_result_window": 40}
    with temporary_index(each_engine_url, shop.products(), mappings=shop.MAPPINGS, settings=settings) as name:
        yield name


def facet(topics, client, index, **more):
    reply = topics.search(client, index=index, fields="body", group_by="topic", count_all=True, **more)
    result = reply["ext"]["topiclabel"]
    return result, sum(cluster["count"] for cluster in result["clusters"])


def test_the_window_is_cut_and_the_counts_are_whole(topics, client, index):
    result, counted = facet(topics, client, index, body={"query": shop.QUERY})
    assert (len(shop.members(result)), counted, result["warning_codes"]) == (40, 240, ["window_cut"])


@pytest.mark.parametrize("limit", [0, 12, 1000])
@pytest.mark.parametrize("place", ["url", "body"])
def test_counts_under_terminate_after_are_whole_or_said_to_be_incomplete(topics, client, index, place, limit):
    more = {"terminate_after": limit}
    arguments = {"body": {"query": shop.QUERY} | more} if place == "body" else {"q": "offer", **more}
    result, counted = facet(topics, client, index, window=30, **arguments)
    assert ("incomplete_counts" in result["warning_codes"]) == (counted < 240)
    assert counted == 240 or limit == 12


def test_a_taxonomy_is_learnt_in_pages_that_the_index_allows(client, index):
    settings = {"category_field": "topic", "text_fields": "title", "embedder": "none"}
    assert [concept.documents for concept in build_taxonomy(client, index=index, **settings).concepts] == [80] * 3


def test_discover_and_then_tag_in_slices(cli, client, index, tmp_path):
    saved, common = tmp_path / "shop.topics", [client.url, "--index", index, "--json"]
    found = cli("discover", *common, "--fields", "body", "--sample-size", 90, "--out", saved).json()
    assert len(shop.members(found)) == 90
    tagging = ["tag", *common, "--topics", saved, "--field", "tags"]
    shares = [cli(*tagging, "--slice", part).json()["tagged"] for part in ("1/2", "2/2")]
    assert sum(shares) == 240 > max(shares)
    call("POST", f"{client.url}/{index}/_refresh")
    body = {"size": 0, "aggs": {"tags": {"terms": {"field": "tags"}, "aggs": {"true": {"terms": {"field": "topic"}}}}}}
    tags = call("POST", f"{client.url}/{index}/_search", body)["aggregations"]["tags"]["buckets"]
    assert {tag["true"]["buckets"][0]["key"] for tag in tags if len(tag["true"]["buckets"]) == 1} == set(shop.TOPICS)
