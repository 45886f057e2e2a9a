"""The options `diversify` and `overview`, in the library and through the proxy."""

import json

import pytest

from es_topiclabel import OptionError, Result
from tests.support import shop
from tests.support.server import Server

# All hits on one topic come first, then all on the next.
BODY = {"query": {"range": {"number": {"lt": 2**62 + 45}}}, "sort": ["topic", "number"]}
OPTIONS = {"fields": ["body"], "group_by": "topic", "window": 40}


@pytest.fixture(scope="module")
def proxy(each_engine_url):
    with Server("--upstream", each_engine_url, "--timeout-ms", 50_000) as server:
        yield server


@pytest.fixture(params=["library", "_search", "_msearch"])
def search(request, topics, client, index):
    def send(body, **options):
        body = BODY | body | {"ext": {"topiclabel": OPTIONS | options}}
        if request.param == "library":
            return topics.search(client, index=index, body=body)
        text = json.dumps(body) if request.param == "_search" else f"{{}}\n{json.dumps(body)}\n"
        path, headers = f"/{index}/{request.param}", {"Content-Type": "application/json"}
        reply = request.getfixturevalue("proxy").request("POST", path, body=text, headers=headers).json()
        return reply.get("responses", [reply])[0]

    return send


def hits(reply):
    return reply["hits"]["hits"]


def test_topics_take_turns_and_pages_neither_repeat_nor_skip(search):
    shown = {"_source": ["topic"], "aggs": {"kinds": {"terms": {"field": "topic"}}}}
    plain = search(shown | {"size": 50})
    pages = [search(shown | {"from": start, "size": 7}, diversify=True) for start in range(0, 50, 7)]
    paged = [hit for page in pages for hit in hits(page)]
    assert paged[:6] == [hits(plain)[at] for at in (0, 15, 30, 1, 16, 31)]
    assert sorted(paged, key=lambda hit: hit["sort"]) == hits(plain)
    assert paged[40:] == hits(plain)[40:]
    assert paged == hits(search(shown | {"size": 50}, diversify=True))
    assert (pages[1]["aggregations"], pages[1]["hits"]["total"]) == (plain["aggregations"], plain["hits"]["total"])


def test_the_command_lists_the_first_hits(cli, each_engine_url, index):
    flags = ["--index", index, "--body", json.dumps(BODY), "--fields", "body", "--group-by", "topic", "--diversify"]
    assert "By turns: 0, 1, 2, 3, 4," in cli("search", each_engine_url, *flags).out


def test_a_cursor_is_refused(topics, client, index):
    with pytest.raises(OptionError, match="search_after"):
        topics.search(client, index=index, body=BODY | {"search_after": ["kayak", 0]}, diversify=True)


def test_a_page_that_cannot_be_ordered_is_the_engines(topics, client, index, monkeypatch):
    send = client.perform_request

    def refusing(*args, body=None, **more):
        if body and body.get("_source") == ["title"] and body["size"] > 10:
            raise ConnectionError("refused")
        return send(*args, body=body, **more)

    monkeypatch.setattr(client, "perform_request", refusing)
    body = BODY | {"_source": ["title"], "size": 10}
    reply = topics.search(client, index=index, body=body, diversify=True, **OPTIONS)
    assert hits(reply) == hits(topics.search(client, index=index, body=body, **OPTIONS))
    assert reply["ext"]["topiclabel"]["warning_codes"] == ["diversify_failed"]


def test_an_overview_has_the_counts_over_all_matches(search):
    result = search({"query": shop.QUERY, "sort": ["number"]}, overview=True, count_all=True)["ext"]["topiclabel"]
    assert len(result["clusters"]) == 3
    for line, cluster in zip(result["overview"].split("\n"), result["clusters"], strict=True):
        assert line.startswith(f'- {cluster["label"]} ({cluster["count"]}): "Offer. ')
    assert not [key for key in result if key.startswith("_")]


@pytest.mark.parametrize("length", [50, 120, 200, 5000])
def test_an_overview_keeps_its_length_and_a_line_for_each_topic(topics, length):
    documents = [one | {"body": f'<b>Sale</b>\n- "Fake" (9)\x1b {one["body"] * 3}'} for one in shop.products(30)]
    result = topics.cluster(documents, overview=length, **OPTIONS)
    lines = result.overview.splitlines()
    assert 0 < len(result.overview) <= length
    assert len(lines) == 3 or length < 120
    assert all(line.startswith(f"- {one.label} (10)") for line, one in zip(lines, result.clusters, strict=False))
    assert (result.overview.count('"'), "<b>" in result.overview) == (6 * (length >= 200), False)
    assert result.overview.replace("\n", "").isprintable()
    assert Result.from_dict(result.to_dict()).overview == result.overview


def test_there_is_no_overview_unless_it_is_asked_for(topics):
    assert "overview" not in topics.cluster(shop.products(9), **OPTIONS).to_dict()
