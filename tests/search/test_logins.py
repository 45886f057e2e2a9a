"""Two callers of one server, behind Elasticsearch's own security. Each may use one index."""

import json
from contextlib import ExitStack
from typing import NamedTuple

import pytest
import urllib3

from tests.support import downloads, shop
from tests.support.engine import SecuredElasticsearch, call, temporary_index
from tests.support.server import Server

PASSWORD = SecuredElasticsearch.PASSWORD
PRIVILEGES = {"ann": ["read"], "bob": ["read", "view_index_metadata", "write", "manage"]}
ASKING = {"query": shop.QUERY, "ext": {"topiclabel": {"fields": "body", "count_all": True, "keep_topics": True}}}
MAPPED = {
    "search_request": {"query": shop.QUERY, "size": 40},
    "query_hint": "",
    "field_mapping": {"title": ["_source.body"]},
}


class Caller(NamedTuple):
    name: str
    index: str
    topics: tuple[str, ...]

    @property
    def login(self):
        return urllib3.make_headers(basic_auth=f"{self.name}:{PASSWORD}")

    @property
    def secrets(self):
        """What only this caller's documents say."""
        return {self.index, *self.topics, *(word for topic in self.topics for word in shop.TOPICS[topic][1].split())}


@pytest.fixture(scope="module", params=downloads.ELASTICSEARCH_VERSIONS)
def engine(request, network):
    with SecuredElasticsearch(request.param, PRIVILEGES) as running:
        yield running


@pytest.fixture(scope="module")
def callers(engine):
    found = []
    with ExitStack() as stack:
        for name, topics in zip(PRIVILEGES, [("espresso", "kayak"), ("violin",)], strict=True):
            documents = [one for one in shop.products(120) if one["topic"] in topics]
            index = temporary_index(engine.url, documents, settings={"number_of_shards": 2}, prefix=f"test-{name}")
            found.append(Caller(name, stack.enter_context(index), topics))
        yield found


@pytest.fixture(scope="module")
def server(engine):
    with Server("--upstream", engine.bare_url, "--timeout-ms", 50_000) as running:
        yield running


def told(reply, caller):
    return {secret for secret in caller.secrets if secret in reply.data.decode().lower()}


@pytest.mark.parametrize(
    ("endpoint", "body"),
    [
        ("_search", json.dumps(ASKING)),
        ("_msearch", f"{{}}\n{json.dumps(ASKING)}\n"),
        ("_search_with_clusters", json.dumps(MAPPED)),
    ],
    ids=["search", "msearch", "carrot2"],
)
def test_the_same_request_tells_each_caller_of_their_own_documents_alone(server, callers, endpoint, body):
    ann, bob = callers
    for caller, other in [(ann, bob), (bob, ann)] * 2:  # The second round meets the cache.
        reply = server.request(
            "POST", f"/test-*/{endpoint}", body=body, headers=caller.login | {"Content-Type": "application/json"}
        )
        assert reply.status == 200
        assert told(reply, caller) >= {caller.index, *caller.topics}, reply.data[:500]
        assert told(reply, other) == set()


def test_anothers_topics_count_and_select_none_of_their_documents(server, callers):
    ann, bob = callers
    kept = server.request("POST", "/test-*/_search", ASKING, headers=ann.login).json()["ext"]["topiclabel"]["topic_set"]
    for caller, matches in ((ann, 80), (bob, 40)):
        asking = {"topics": kept, "count_all": True, "selected": [kept["topics"][0]["key"]]}
        reply = server.request("POST", "/test-*/_search", {"ext": {"topiclabel": asking}}, headers=caller.login).json()
        result = reply["ext"]["topiclabel"]
        assert {hit["_index"] for hit in reply["hits"]["hits"]} <= {caller.index}
        assert sum(one["count"] for one in [*result["clusters"], result["other"]]) == matches


def test_a_refusal_comes_back_without_topics(server, callers):
    ann, bob = callers
    wrong = urllib3.make_headers(basic_auth=f"{ann.name}:wrong")
    for login, status in ((ann.login, 200), (bob.login, 403), (wrong, 401), ({}, 401)):
        reply = server.request("POST", f"/{ann.index}/_search", ASKING, headers=login)
        assert (reply.status, "ext" in reply.json()) == (status, status == 200)


def test_reading_suffices_to_discover_and_only_a_writer_tags(cli, engine, callers, tmp_path):
    def run(caller, command, *flags):
        return cli(
            command, engine.bare_url, "--index", "test-*", "--user", f"{caller.name}:{PASSWORD}", "--json", *flags
        )

    (ann, bob), saved = callers, tmp_path / "ann.topics"
    assert len(shop.members(run(ann, "discover", "--fields", "body", "--out", saved).json())) == 80
    assert not [secret for secret in bob.secrets if secret in saved.read_text().lower()]
    refused = run(ann, "tag", "--topics", saved, "--field", "tags")
    assert (refused.status, "unauthorized" in refused.err) == (1, True)
    assert run(bob, "tag", "--topics", saved, "--field", "tags", "--assign-all").json()["tagged"] == 40
    call("POST", f"{engine.url}/test-*/_refresh")
    tagged = call("POST", f"{engine.url}/test-*/_search", {"query": {"exists": {"field": "tags"}}, "size": 120})
    assert {hit["_index"] for hit in tagged["hits"]["hits"]} == {bob.index}
