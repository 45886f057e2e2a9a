"""Tagging an index loses nothing, and leaves no wrong tag."""

import json
import re
from collections import Counter

import pytest
import urllib3

from es_topiclabel import TopicSet
from es_topiclabel.search.tag_record import TagRecord, fingerprint
from tests.collection.relay import relay
from tests.collection.test_tag import Index, index_of, tag  # noqa: F401
from tests.collection.tickets import RARE, purity, tickets
from tests.support.engine import call, temporary_index

# ruff: noqa: F811

TICKETS = tickets(20, seed=3)
KEYWORD = {"properties": {"topic": {"type": "keyword"}}}


@pytest.fixture
def index(engine_url):
    with index_of(engine_url, TICKETS) as index:
        yield index


def record_of(index):
    meta = index.call("GET", "_field_caps?fields=topic")["fields"]["topic"]["keyword"].get("meta", {})
    return TagRecord.read(meta)


def state_of(index):
    return index.sources(), index.call("GET", "_mapping")


def is_write(path, body):
    return path.startswith("/_bulk") and body.startswith(b'{"index"')


def before_the_first_write(*changes):
    pending = list(changes)

    def intercept(method, path, body, forward):
        while is_write(path, body) and pending:
            pending.pop(0)()
        return forward()

    return intercept


@pytest.mark.parametrize(
    "mappings",
    [
        KEYWORD,
        {"dynamic": False, "properties": {"text": {"type": "text"}}},
        {"properties": {"topic": {"type": "keyword", "index": False, "doc_values": False}}},
    ],
    ids=["keyword", "only in the source", "not indexed"],
)
def test_a_field_with_the_users_own_values_is_refused(engine_url, tag, mappings):
    with index_of(engine_url, [*TICKETS, {"text": "Hello", "topic": "Mine"}], mappings) as index:
        before = state_of(index)
        for flags in ([], ["--dry-run"], ["--retag"], ["printer"]):
            outcome = tag(index, *flags)
            assert (outcome.status, "such as 'Mine'" in outcome.err) == (1, True)
        assert state_of(index) == before
        assert tag(index, "--force").json()["tagged"] == len(TICKETS) + 1


@pytest.mark.parametrize(
    ("mappings", "field", "message"),
    [
        (None, "kind.keyword", "from other fields"),
        ({"properties": {"kind": {"type": "keyword", "copy_to": "topic"}, **KEYWORD["properties"]}}, "topic", "other"),
        ({"properties": {"parts": {"type": "nested"}}}, "parts.topic", "no plain object"),
        ({"properties": {"topic": {"type": "keyword", "ignore_above": 3}}}, "topic", "ignore_above"),
        ({"properties": {"topic": {"type": "keyword", "meta": dict.fromkeys("abcde", "x")}}}, "topic", "no room"),
    ],
)
def test_a_field_that_cannot_hold_tags_is_refused(engine_url, tag, mappings, field, message):
    with index_of(engine_url, TICKETS[:2], mappings) as index:
        assert message in tag(index, "--dry-run", field=field).err


def test_tags_without_a_record_resume_and_the_mapping_keeps_its_settings(engine_url, index, tag):
    tag(index)
    tagged = [index.sources()[str(at)] for at in range(10)]
    own = {"type": "keyword", "ignore_above": 300, "meta": {"owner": "support"}}
    with index_of(engine_url, [*tagged, *TICKETS[10:]], {"properties": {"topic": own}}) as old:
        report = tag(old).json()
        assert (report["skipped"], report["tagged"], old.sources()) == (10, 10, index.sources())
        mapped = old.call("GET", "_mapping")[old.name]["mappings"]["properties"]["topic"]
        assert mapped == own | {"meta": own["meta"] | record_of(index).as_meta()}


def test_values_keep_their_spelling_and_documents_their_version(engine_url, tag):
    values = ["1.123456789012345678", "1.10", "1e400", "123456789012345678901234567890", '"ñ\\n\\ud83d"']
    source = '{\r\n "text": "Printer jam",\n "kept": {"values": [' + ",".join(values) + "]}\n}"
    with index_of(engine_url, [], {"properties": {"kept": {"type": "object", "enabled": False}}}) as index:
        url, headers = f"{engine_url}/{index.name}/_doc/1", {"content-type": "application/json"}
        urllib3.request("PUT", f"{url}?version=7&version_type=external", body=source.encode(), headers=headers)
        assert tag(index).json()["tagged"] == 1
        after = urllib3.request("GET", url)
        assert ", ".join(values) in after.data.decode()
        assert after.json()["_version"] == 7
        index.call("PUT", "_doc/1?version=8&version_type=external", {"text": "The next version"})


@pytest.mark.parametrize("gc_deletes", ["60s", "0s"])
def test_writes_and_deletions_at_the_last_moment_win(index, tag, gc_deletes):
    index.call("PUT", "_settings", {"index.gc_deletes": gc_deletes})
    changes = before_the_first_write(
        lambda: index.call("DELETE", "_doc/0"),
        lambda: index.call("DELETE", "_doc/1?version=1&version_type=external_gte"),
        lambda: index.call("PUT", "_doc/2?version=2&version_type=external", TICKETS[2] | {"edited": True}),
        index.sources,
    )
    with relay(index.url, changes) as url:
        report = tag(index, url=url).json()
    sources = index.sources()
    assert (report["deleted"], report["tagged"], len(sources)) == (2, 18, 18)
    assert sources["2"] == TICKETS[2] | {"edited": True, "topic": sources["7"]["topic"]}


def test_what_changes_while_the_engine_is_busy_is_read_again(index, tag):
    refused = []

    def intercept(method, path, body, forward):
        if not is_write(path, body) or refused:
            return forward()
        refused.append(index.call("PUT", "_doc/0?version=1&version_type=external_gte", TICKETS[0] | {"edited": True}))
        return 429, {"error": "busy"}

    with relay(index.url, intercept) as url:
        assert tag(index, url=url).json()["tagged"] == len(TICKETS)
    assert index.sources()["0"]["edited"]


@pytest.mark.parametrize(("setting", "status"), [("default_pipeline", 0), ("final_pipeline", 1)])
def test_no_pipeline_runs_again(engine_url, index, tag, setting, status):
    pipeline = f"{engine_url}/_ingest/pipeline/{index.name}"
    call("PUT", pipeline, {"processors": [{"set": {"field": "kind", "value": "changed"}}]})
    index.call("PUT", "_settings", {setting: index.name})
    outcome = tag(index)
    index.call("PUT", "_settings", {setting: None})
    call("DELETE", pipeline)
    assert outcome.status == status
    assert "changed" not in {source["kind"] for source in index.sources().values()}


def test_a_data_stream_is_tagged(engine_url, index, tag):
    stream = Index(engine_url, f"{index.name}-stream")
    template = f"{engine_url}/_index_template/{stream.name}"
    call("PUT", template, {"index_patterns": [stream.name], "data_stream": {}})
    try:
        stream.call("POST", "_doc", TICKETS[0] | {"@timestamp": "2024-01-01"})
        assert tag(stream).json()["tagged"] == 1
        assert all("topic" in source for source in stream.sources().values())
    finally:
        call("DELETE", f"{engine_url}/_data_stream/{stream.name}")
        call("DELETE", template)


@pytest.mark.parametrize("roles", [1, 2])
def test_a_user_who_sees_only_some_fields_is_refused(index, tag, roles):
    """The stand-in answers as Elasticsearch does where one role, or another than the writing one, hides fields."""

    def intercept(method, path, body, forward):
        error = {"type": "security_exception", "reason": "field or document level security is enabled"}
        if roles == 2 and path.startswith("/_security"):
            return 200, {"indices": [{"names": ["test-*"], "field_security": [{"grant": ["text"]}]}]}
        is_update = roles == 1 and body.startswith(b'{"update"')
        return (200, {"items": [{"update": {"status": 400, "error": error}}]}) if is_update else forward()

    before = state_of(index)
    with relay(index.url, intercept) as url:
        assert "level security" in tag(index, url=url).err
    assert state_of(index) == before


def test_a_multi_field_an_alias_and_a_copy_give_the_tags_of_their_text(engine_url, tag):
    text = {"type": "text", "copy_to": "all", "fields": {"plain": {"type": "text", "analyzer": "simple"}}}
    properties = {"text": text, "all": {"type": "text"}, "body": {"type": "alias", "path": "text.plain"}}
    with index_of(engine_url, TICKETS, {"properties": properties}) as index:
        for at, name in enumerate(["text", "text.plain", "all", "body"]):
            assert tag(index, "--fields", name, field=f"by{at}").status == 0
        sources = index.sources().values()
    assert purity(sources, "by0") > 0.9
    assert all(one["by0"] == one["by1"] == one["by2"] == one["by3"] for one in sources)


def test_a_set_of_another_model_is_refused(index, tag, saved, tmp_path):
    stored = TopicSet.load(saved).to_dict()
    stored["vectors"]["probe"] = stored["vectors"]["origin"]
    (tmp_path / "other.topics").write_text(json.dumps(stored))
    before = state_of(index)
    assert "another model" in tag(index, "--topics", tmp_path / "other.topics").err
    assert state_of(index) == before


def test_an_edited_set_replaces_old_tags_and_is_trusted_only_once_it_has(engine_url, tag, saved, tmp_path):
    [(name, words)] = RARE.items()
    edited = TopicSet.load(saved).add("Fish", [*name.split(), *words.split()])
    edited.save(path := tmp_path / "edited.topics")
    with index_of(engine_url, [*TICKETS, *tickets(10, RARE)]) as index:
        tag(index)
        assert record_of(index)[2:] == (False, 1, True)
        with relay(
            engine_url, lambda _, path, body, on: (400, {"error": "no"}) if is_write(path, body) else on()
        ) as url:
            assert tag(index, "--topics", path, url=url).status == 1
        index.call("PUT", f"_alias/{index.name}-some", {"filter": {"match": {"text": "printer"}}})
        for flags in (["printer"], ["--slice", "1/2"], ["--index", f"{index.name}-some"]):
            assert tag(index, "--topics", path, *flags).status == 0
            assert not record_of(index).is_trusted
        tag(index, "--topics", path)
        assert {one["topic"] for one in index.sources().values() if one["kind"] == name} == {"Fish"}
        assert (record_of(index).topics, record_of(index).is_trusted) == (fingerprint(edited), True)


def test_two_runs_with_other_topics_do_not_look_finished(index, tag):
    other = TagRecord("0" * 16, "0" * 8, keys=True, depth=1, is_trusted=True)
    mapping = {"properties": {"topic": {"type": "keyword", "meta": other.as_meta()}}}
    with relay(index.url, before_the_first_write(lambda: index.call("PUT", "_mapping", mapping))) as url:
        assert "Another run" in tag(index, url=url).err
    assert record_of(index) == other._replace(is_trusted=False)


def test_the_fingerprint_follows_what_decides(saved):
    topic_set = TopicSet.load(saved)
    one, two, *_ = (topic.key for topic in topic_set.topics)
    described = {"count": 1, "examples": ["x"], "words": dict(reversed(topic_set[one].words.items()))}
    assert fingerprint(topic_set.annotated({one: described})) == fingerprint(topic_set)
    edits = [topic_set.rename(one, "New"), topic_set.merge(one, two), topic_set.delete(one), topic_set.add("New")]
    assert len(set(map(fingerprint, [topic_set, *edits]))) == 5


@pytest.mark.parametrize("command", ["tag", "discover"])
def test_a_reply_that_lacks_a_shard_is_refused(index, cli, tag, command):
    def intercept(method, path, body, forward):
        status, reply = forward()
        if "hits" in reply:
            reply["_shards"]["successful"] -= 1
        return status, reply

    with relay(index.url, intercept) as url:
        outcome = tag(index, url=url) if command == "tag" else cli("discover", url, "--index", index.name)
    assert (outcome.status, "1 of 3 shards did not answer" in outcome.err) == (1, True)


@pytest.mark.parametrize("status", [503, None], ids=["unavailable", "dropped"])
def test_each_kind_of_request_is_sent_again(index, tag, status):
    seen = Counter()

    def intercept(method, path, body, forward):
        seen[kind := (method, path.partition("?")[0], is_write(path, body))] += 1
        answer = forward() if "point_in_time" not in path or seen[kind] > 1 or method == "DELETE" else None
        return (status, {"error": "away"}) if seen[kind] == 1 else answer

    with relay(index.url, intercept) as url:
        assert tag(index, url=url).json()["tagged"] == len(TICKETS)
    assert all("topic" in source for source in index.sources().values())


def test_a_low_result_window_makes_the_pages_smaller(engine_url, cli, tag, tmp_path):
    settings = {"number_of_shards": 3, "max_result_window": 9}
    with temporary_index(engine_url, tickets(60), settings=settings) as low, index_of(engine_url, TICKETS) as usual:
        assert tag(Index(engine_url, f"{low},{usual.name}")).json()["tagged"] == 80
        result = cli("discover", engine_url, "--index", low, "--fields", "text", "--json").json()
    assert sum(cluster["size"] for cluster in result["clusters"]) + len(result["unassigned"]) == 60


def test_it_needs_neither_sequence_numbers_nor_the_engines_slices(index, cli, tag):
    """The stand-in refuses what Elasticsearch does with `index.disable_sequence_numbers`, and under a point in time."""

    def intercept(method, path, body, forward):
        found = re.search(rb'seq_no|"slice"', body)
        return (400, {"error": f"Cannot use [_{found[0].decode()}]"}) if found else forward()

    with relay(index.url, intercept) as url:
        assert sum(tag(index, "--slice", f"{at}/2", url=url).json()["tagged"] for at in (1, 2)) == len(TICKETS)
        result = cli("discover", url, "--index", index.name, "--fields", "text", "--json").json()
    assert sum(cluster["size"] for cluster in result["clusters"]) + len(result["unassigned"]) == len(TICKETS)
