import json
import random
import subprocess
import sys
import threading
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import pytest

from es_topiclabel import TopicSet
from es_topiclabel.sources.files import read_records, write_records
from tests.collection.relay import relay
from tests.collection.tickets import RARE, TOPICS, purity, tickets
from tests.support.engine import call, temporary_index

TICKETS = tickets(200, seed=1)


class Index:
    def __init__(self, url, name):
        self.url, self.name = url, name

    def call(self, method, path, body=None):
        return call(method, f"{self.url}/{self.name}/{path}", body)

    def sources(self):
        self.call("POST", "_refresh")
        return {hit["_id"]: hit["_source"] for hit in self.call("POST", "_search", {"size": 5000})["hits"]["hits"]}


@contextmanager
def index_of(url, documents, mappings=None):
    with temporary_index(url, documents, mappings=mappings, settings={"number_of_shards": 3}) as name:
        yield Index(url, name)


@pytest.fixture
def index(engine_url):
    with index_of(engine_url, TICKETS) as index:
        yield index


@pytest.fixture
def tag(cli, saved):
    def run(index, *flags, url=None, field="topic"):
        common = ["--index", index.name, "--topics", saved, "--field", field, "--batch-size", 50, "--json"]
        return cli("tag", url or index.url, *common, *flags)

    return run


def without_topic(source):
    return {key: value for key, value in source.items() if key != "topic"}


def test_every_document_gets_a_keyword_and_nothing_else_changes(each_engine_url, tag):
    documents = [
        {**one, "big": 2**62 + at, "more": {"list": [1, None], "empty": {}}, "_routing": f"user {at % 7}"}
        for at, one in enumerate(TICKETS)
    ]
    with index_of(each_engine_url, documents) as index:
        before = index.sources()
        report = tag(index).json()
        after = index.sources()
        terms = index.call("POST", "_search", {"aggs": {"by": {"terms": {"field": "topic", "size": 50}}}})
    assert {id: without_topic(source) for id, source in after.items()} == before
    assert purity(after.values(), "topic") > 0.95
    assert report["tagged"] == len(documents)
    assert {bucket["key"]: bucket["doc_count"] for bucket in terms["aggregations"]["by"]["buckets"]} == report["tags"]


def test_a_dry_run_reports_the_same_and_writes_nothing(index, tag):
    before = index.sources(), index.call("GET", "_mapping")
    dry = tag(index, "--dry-run").json()
    assert (index.sources(), index.call("GET", "_mapping")) == before
    assert dry == tag(index).json()


def test_slices_share_out_the_index_even_as_it_changes(index, tag):
    tagged = []
    for number in range(1, 6):
        tagged.append(tag(index, "--slice", f"{number}/5", "--retag").json())
        index.call("POST", "_forcemerge?max_num_segments=1")
        index.sources()
    assert all(report["tagged"] and not report["skipped"] for report in tagged)
    assert sum(report["tagged"] for report in tagged) == len(TICKETS)


def test_a_query_narrows_the_documents(index, tag):
    assert tag(index, "printer").json()["tagged"] == len(TICKETS) / len(TOPICS)
    assert {source["kind"] for source in index.sources().values() if "topic" in source} == {"printer jam"}


def test_a_second_run_writes_only_what_an_edit_of_the_set_changed(index, tag, saved, tmp_path):
    first = tag(index).json()
    index.sources()
    assert tag(index).json()["skipped"] == tag(index, "--retag").json()["skipped"] == len(TICKETS)
    topic_set = TopicSet.load(saved)
    renamed = topic_set.topics[0]
    topic_set.rename(renamed.key, "New name").save(tmp_path / "edited.topics")
    assert tag(index, "--topics", tmp_path / "edited.topics").json()["tags"] == {
        "New name": first["tags"][renamed.label]
    }


def test_a_concurrent_update_wins_and_is_tagged_by_its_new_text(index, tag):
    new = {"text": "Printer jam: the toner and paper tray.", "kind": "printer jam"}
    changes = [("PUT", "_doc/0", new), ("DELETE", "_doc/1")]

    def change_first(method, path, body, forward):
        while body.startswith(b'{"index"') and changes:
            index.call(*changes.pop())
        return forward()

    with relay(index.url, change_first) as url:
        report = tag(index, url=url).json()
    sources = index.sources()
    assert (report["tagged"], report["deleted"], report["failed"]) == (len(TICKETS) - 1, 1, 0)
    assert sources["0"] == new | {"topic": sources["3"]["topic"]}
    assert "1" not in sources


def test_killed_half_way_and_resumed_beside_a_writer_it_loses_and_overwrites_nothing(engine_url, tag, saved):
    documents = [one | {"edits": 0} for one in tickets(600, seed=2)]
    expected, stop, bulks = {str(at): one for at, one in enumerate(documents)}, threading.Event(), []

    def write(index):
        rng = random.Random(0)
        while not stop.wait(0.005):
            id = str(rng.randrange(len(documents)))
            expected[id] = expected[id] | {"edits": expected[id]["edits"] + 1}
            index.call("POST", f"_update/{id}?retry_on_conflict=20", {"doc": {"edits": expected[id]["edits"]}})

    def kill_half_way(method, path, body, forward):
        if path.startswith("/_bulk"):
            bulks.append(body)
            if sum(one.count(b"\n") for one in bulks) >= len(documents):
                first_run.kill()
        return forward()

    with index_of(engine_url, documents) as index, relay(engine_url, kill_half_way) as url:
        writer = threading.Thread(target=write, args=[index])
        writer.start()
        try:
            flags = ["--index", index.name, "--topics", saved, "--field", "topic", "--batch-size", "50"]
            first_run = subprocess.Popen([Path(sys.executable).with_name("es-topiclabel"), "tag", url, *flags])
            assert first_run.wait() != 0
            index.sources()
            resumed = tag(index).json()
        finally:
            stop.set()
            writer.join()
        sources = index.sources()
    assert resumed["skipped"] > 100 < resumed["tagged"]
    assert any(one["edits"] for one in expected.values())
    assert {id: without_topic(source) for id, source in sources.items()} == expected
    assert purity(sources.values(), "topic") > 0.95


def test_it_waits_for_a_busy_engine(index, tag):
    seen, busy = Counter(), {"type": "rejected_execution_exception", "reason": "queue full"}

    def refuse(method, path, body, forward):
        endpoint = path.partition("?")[0]
        seen[endpoint] += 1
        if endpoint in ("/_bulk", "/_search") and seen[endpoint] == 1:
            return 429, {"error": busy}
        if endpoint == "/_bulk" and seen[endpoint] == 3:
            lines = body.splitlines(keepends=True)
            status, reply = forward(b"".join(lines[20:]))
            return status, {"items": [{"index": {"status": 429, "error": busy}}] * 10 + reply["items"]}
        return forward()

    with relay(index.url, refuse) as url:
        assert tag(index, url=url).json()["tagged"] == len(TICKETS)
    assert all("topic" in source for source in index.sources().values())


def test_it_reports_what_failed_and_tags_the_rest(engine_url, tag):
    with index_of(engine_url, TICKETS) as good, index_of(engine_url, TICKETS[:2]) as blocked:
        blocked.call("PUT", "_mapping", {"properties": {"topic": {"type": "keyword"}}})
        blocked.call("PUT", "_settings", {"index.blocks.write": True})
        outcome = tag(Index(engine_url, f"{good.name},{blocked.name}"))
    report = json.loads(outcome.out)
    assert (outcome.status, report["tagged"], report["failed"]) == (1, len(TICKETS), 2)
    assert f"Document 1 of {blocked.name} was not tagged" in outcome.err
    assert "blocked" in report["failures"][0]["reason"]


def test_its_point_in_time_is_closed(each_engine_url, tag):
    with index_of(each_engine_url, TICKETS) as index:
        assert tag(index).json()["tagged"] == len(TICKETS)
        assert index.call("GET", "_stats/search")["_all"]["total"]["search"]["open_contexts"] == 0


def test_a_field_inside_an_object_leaves_its_neighbours(engine_url, tag):
    shapes = [{}, {"meta": {"a": 1}}, {"meta": [{"a": 1}, {"a": 2}]}]
    with index_of(engine_url, [TICKETS[0] | shape for shape in shapes]) as index:
        [name] = tag(index, field="meta.topic").json()["tags"]
        sources = index.sources()
        assert index.call("POST", "_count", {"query": {"term": {"meta.topic": name}}})["count"] == 3
    assert [sources[id]["meta"] for id in "012"] == [{"topic": name}, {"a": 1, "topic": name}, shapes[2]["meta"]]


@pytest.mark.parametrize(
    ("mappings", "flags", "message"),
    [
        ({"_source": {"excludes": ["kind"]}}, [], "would lose"),
        ({"properties": {"topic": {"type": "text"}}}, [], "of type text"),
        ({}, ["--field", "text"], "cannot hold"),
        ({}, ["--fields", "body"], "has no field 'body'"),
        ({}, ["--fields", "text,body"], "has no field 'body'"),
        ({}, ["--slice", "0/2"], "Invalid --slice"),
        ({}, ["--index", "no-such-index"], "no such index"),
    ],
)
def test_it_refuses_before_it_writes(engine_url, tag, mappings, flags, message):
    with index_of(engine_url, TICKETS[:3], mappings) as index:
        before = index.sources()
        outcome = tag(index, *flags)
        assert index.sources() == before
    assert outcome.status == 1
    assert message in outcome.err


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_a_file_is_tagged_in_a_copy(cli, saved, tmp_path, suffix):
    source, copy = tmp_path / f"in.{suffix}", tmp_path / f"out.{suffix}"
    write_records(source, TICKETS)
    outcome = cli("tag", source, "--topics", saved, "--field", "topic", "--out", copy, "--keys")
    assert outcome.out.startswith("Tagged 200 documents.")
    records = read_records(copy)
    assert list(map(without_topic, records)) == TICKETS
    assert {record["topic"] for record in records} <= {topic.key for topic in TopicSet.load(saved).topics}
    assert purity(records, "topic") > 0.95


@pytest.mark.parametrize(
    ("flags", "message"),
    [(["--field", "kind"], "has values in 'kind'"), (["--fields", "kind,txt"], "Did you mean 'text'")],
)
def test_a_mistake_leaves_no_copy(cli, saved, tmp_path, flags, message):
    write_records(tmp_path / "in.csv", TICKETS)
    outcome = cli(
        "tag", tmp_path / "in.csv", "--topics", saved, "--field", "topic", "--out", tmp_path / "out.csv", *flags
    )
    assert message in outcome.err
    assert not (tmp_path / "out.csv").exists()


def test_it_says_when_the_set_is_stale(cli, saved, tmp_path):
    write_records(tmp_path / "new.csv", tickets(40, RARE))
    outcome = cli("tag", tmp_path / "new.csv", "--topics", saved, "--field", "topic", "--dry-run")
    assert "out of date" in outcome.err
    assert "_other" in outcome.out
