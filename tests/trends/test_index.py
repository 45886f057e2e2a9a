"""Trends in an index, and the facet's counting by tags that they rest on."""

from contextlib import contextmanager
from datetime import UTC, datetime

import pytest
from opensearchpy import OpenSearch

from es_topiclabel import InputError
from es_topiclabel.search.connection import Connection
from es_topiclabel.tables import lineages
from es_topiclabel.trends import counting
from tests.collection.relay import relay
from tests.support.engine import call, temporary_index
from tests.support.server import Server
from tests.trends.dated import A_MONTH, MONTHS, SET, TRENDS, by_label, year

TREE = SET.annotated({"wifi": {"parent": "printer"}})
SIZES = {name.split()[0]: sum(counts) for name, counts in A_MONTH.items()}


@pytest.fixture(scope="module")
def client(engine_url):
    return OpenSearch(engine_url)


@pytest.fixture(scope="module")
def index(engine_url):
    def with_epoch(one):
        seconds = int(datetime.fromisoformat(one["created"]).replace(tzinfo=UTC).timestamp())
        return one | {"seconds": seconds, "milliseconds": 1000 * seconds}

    with temporary_index(engine_url, [*map(with_epoch, year()), {"text": "The toner has no date."}]) as name:
        yield name


@pytest.fixture
def tagged(cli, engine_url, tmp_path):
    """An index in which words and tags disagree: one text was edited after it got its tag, and one has none yet."""

    @contextmanager
    def made(topic_set=SET, *flags):
        topic_set.save(saved := tmp_path / "tagged.topics")
        with temporary_index(engine_url, year()) as name:
            cli("tag", engine_url, "--index", name, "--topics", saved, "--field", "a.topic", "--json", *flags).json()
            call("POST", f"{engine_url}/{name}/_update/0", {"doc": {"text": "The parcel is late."}})
            call("PUT", f"{engine_url}/{name}/_doc/x?refresh=true", {"text": "My goldfish", "created": "2025-12-31"})
            yield name

    return made


BY_TAGS = SIZES | {"aquarium": SIZES["aquarium"] + 1}
BY_WORDS = BY_TAGS | {"password": SIZES["password"] - 1, "late": SIZES["late"] + 1}


def counts(reply):
    return {topic["key"]: topic["count"] for *_, topic in lineages(reply["ext"]["topiclabel"]["clusters"])}


@pytest.mark.parametrize("time", ["created", "seconds", "milliseconds"])
def test_the_engine_counts_by_the_topics_words(topics, client, index, time):
    found = topics.trends(client, index=index, topics=SET, time=time).to_dict()
    assert (found["periods"], by_label(found, "counts"), by_label(found, "trend")) == (MONTHS, A_MONTH, TRENDS)
    assert (found["undated"], found["warning_codes"]) == (1, ["undated"])


@pytest.mark.parametrize("interval", ["day", "week", "quarter", "year"])
def test_an_index_gives_what_a_file_gives_also_in_several_searches(topics, client, index, interval, monkeypatch):
    monkeypatch.setattr(counting, "MOST_BUCKETS", 700 if interval == "day" else 140)
    body = {"query": {"range": {"created": {"gte": "2025-02-15"}}}}
    documents = [one for one in year() if one["created"] >= "2025-02-15"]
    in_index = topics.trends(client, index=index, body=body, topics=SET, interval=interval)
    assert in_index == topics.trends(documents, topics=SET, interval=interval)


def test_a_wrong_field_is_named(topics, client, index):
    with pytest.raises(InputError, match="'body'"):
        topics.trends(client, index=index, topics=SET, fields="body")
    with pytest.raises(InputError, match="does not hold 'kind' as a date"):
        topics.trends(client, index=index, topics=SET, time="kind")
    with pytest.raises(InputError, match="No document has a date in 'opened'"):
        topics.trends(client, index=index, topics=SET, time="opened")


@pytest.mark.parametrize("flags", [[], ["--keys"]])
def test_tags_decide_and_words_only_where_there_is_none(topics, client, tagged, flags, cli, engine_url, saved):
    with tagged(SET, *flags) as name:
        found = cli("trends", engine_url, "--index", name, "--topics", saved, "--json").json()
        assert {topic["key"]: sum(topic["counts"]) for topic in found["topics"]} == BY_TAGS
        click = topics.search(client, index=name, body={"size": 500}, topics=SET, selected=["late"], window=500)
        assert counts(click) == BY_TAGS
        assert {hit["_source"]["kind"] for hit in click["hits"]["hits"]} == {"late delivery"}
        for topic in click["ext"]["topiclabel"]["clusters"]:
            assert client.count(index=name, body={"query": topic["query"]})["count"] == topic["count"]
        # These are not the tags of an edited set.
        assert counts(topics.search(client, index=name, topics=SET.rename("late", "Late"), count_all=True)) == BY_WORDS


@pytest.mark.parametrize("flags", [[], ["--depth", 1]])
def test_words_decide_below_the_depth_of_the_tags(topics, client, tagged, flags):
    with tagged(TREE, *flags) as name:
        reply = topics.search(client, index=name, topics=TREE, count_all=True)
    assert counts(reply) == BY_TAGS | {"printer": SIZES["printer"] + SIZES["wifi"]}


def test_tags_that_may_be_of_an_earlier_set_are_not_used(topics, client, tagged, cli, engine_url, saved):
    with tagged(SET.rename("late", "Late")) as name:
        cli("tag", engine_url, "toner", "--index", name, "--topics", saved, "--field", "a.topic", "--json").json()
        assert counts(topics.search(client, index=name, topics=SET, count_all=True)) == BY_WORDS


def test_the_proxy_counts_by_tags_too_and_a_refused_lookup_costs_nothing(topics, tagged, engine_url):
    refusals = []

    def refuse(method, path, body, forward):
        return refusals[0] if refusals and "_field_caps" in path else forward()

    body = {"ext": {"topiclabel": {"topics": SET.to_dict(), "selected": ["late"], "timeout_ms": 30_000}}}
    with tagged() as name, relay(engine_url, refuse) as url, Server("--upstream", url) as server:
        for expected, refusal in (BY_TAGS, []), (BY_WORDS, [(403, {"error": "no"})]), (BY_WORDS, [(None, None)]):
            refusals[:] = refusal
            with Connection(url) as client:
                direct = topics.search(client, index=name, body=body)
            for reply in direct, server.request("POST", f"/{name}/_search", body).json():
                assert (counts(reply), reply["hits"]["total"]["value"]) == (expected, expected["late"])
                assert not reply["ext"]["topiclabel"]["partial"]
