import json

import pandas
import pytest
from opensearchpy import AsyncOpenSearch, OpenSearch

from es_topiclabel import InputError, OptionError, TopicLabeler, TopicSet
from es_topiclabel.plugin import Embedder
from es_topiclabel.sources.files import write_records
from tests.collection.tickets import TOPICS, tickets
from tests.support.engine import temporary_index

TICKETS = tickets(1_000)
EACH = len(TICKETS) // len(TOPICS)
KIND_OF = {ticket["text"]: ticket["kind"] for ticket in TICKETS}


def counts_by_kind(topic_set):
    counts = dict.fromkeys(TOPICS, 0)
    for topic in topic_set.children():
        [kind] = {KIND_OF[example] for example in topic.examples}
        counts[kind] += topic.count
    return counts


@pytest.fixture(scope="module")
def index(engine_url):
    with temporary_index(engine_url, TICKETS, settings={"number_of_shards": 2}) as name:
        yield name


@pytest.mark.parametrize("sample_size", [200, 50_000])
def test_topics_are_counted_over_all_documents(topics, sample_size):
    found = topics.discover(TICKETS, fields="text", sample_size=sample_size)
    assert counts_by_kind(found) == dict.fromkeys(TOPICS, EACH)
    assigned = topics.cluster(TICKETS, topics=found)
    assert {topic.key: topic.count for topic in found.topics} == {one.key: one.size for one in assigned.clusters}


def test_a_path_a_data_frame_and_a_list_give_the_same_set(topics, tmp_path):
    write_records(tmp_path / "tickets.csv", TICKETS)
    sources = TICKETS, pandas.DataFrame(TICKETS), tmp_path / "tickets.csv"
    first, *others = (topics.discover(source, fields="text", sample_size=200) for source in sources)
    assert others == [first, first]


def test_the_sample_is_drawn_from_the_whole_of_a_sorted_stream(cli):
    lines = "".join(json.dumps(one) + "\n" for one in sorted(TICKETS, key=lambda ticket: ticket["kind"]))
    result = cli("discover", "-", "--fields", "text", "--sample-size", 300, "--json", stdin=lines.encode()).json()
    assert result["warning_codes"] == ["estimated_counts"]
    assert counts_by_kind(TopicSet.from_dict(result["topic_set"])) == pytest.approx(
        dict.fromkeys(TOPICS, EACH), rel=0.3
    )


def test_the_engine_draws_the_same_sample_each_time_and_counts_all(topics, engine_url, index):
    found, again = (
        topics.discover(OpenSearch(engine_url), index=index, fields="text", sample_size=600) for _ in range(2)
    )
    assert found == again
    assert counts_by_kind(found) == pytest.approx(dict.fromkeys(TOPICS, EACH), rel=0.05)


def test_counts_by_queries_say_how_far_they_are_from_tags(cli, engine_url, index):
    result = cli("discover", engine_url, "--index", index, "--fields", "text", "--sample-size", 199, "--json").json()
    assert result["warning_codes"] == ["estimated_counts"]
    assert "tags would differ by up to about" in result["warnings"][0]


def test_a_query_narrows_the_collection(topics, engine_url, index):
    body = {"query": {"match": {"kind": "jam router"}}}
    found = topics.discover(OpenSearch(engine_url), index=index, body=body, fields="text", sample_size=200)
    assert {kind for kind, count in counts_by_kind(found).items() if count} == {"printer jam", "wifi router"}


def test_the_command_saves_the_set_and_shows_the_tree_and_a_page(cli, engine_url, index, tmp_path):
    flags = ["--index", index, "--fields", "text", "--sample-size", 200, "--examples", 1]
    outcome = cli("discover", engine_url, *flags, "--out", tmp_path / "a.topics", "--html", tmp_path / "a.html")
    assert outcome.status == 0, outcome.err
    for topic in TopicSet.load(tmp_path / "a.topics").topics:
        assert topic.label in outcome.out
        assert topic.label in (tmp_path / "a.html").read_text(encoding="utf-8")


def test_a_model_is_given_each_document_once():
    seen = []

    class Letters(Embedder):
        name = "letters"

        def embed(self, texts):
            seen.extend(texts)
            return [[text.count(letter) + 0.1 for letter in "abcdefghijklmnop"] for text in texts]

    TopicLabeler(plugins=[Letters]).discover(TICKETS[:100], fields="text", embedder="letters")
    assert sorted(text for text in seen if text in KIND_OF) == sorted({one["text"] for one in TICKETS[:100]})


def test_the_chosen_labeler_names_the_set(topics):
    found = topics.discover(TICKETS[:100], fields="text", labeler="wcc", params={"k": 1})
    clusters = topics.cluster(TICKETS[:100], fields="text", labeler="wcc", params={"k": 1}).clusters
    assert [topic.label for topic in found.topics] == [cluster.label for cluster in clusters]


@pytest.mark.parametrize(
    ("source", "options", "error", "message"),
    [
        ([], {}, InputError, "No topics were found in 0 documents"),
        (TICKETS[:50], {"fields": "txt"}, InputError, "Did you mean 'text'"),
        (TICKETS, {"sample_size": 10**6}, OptionError, "sample size"),
        (TICKETS, {"topic_aggs": {"a": {}}}, OptionError, "does not take"),
        (TICKETS, {"index": "tickets"}, OptionError, "client"),
    ],
)
def test_mistakes_are_named(topics, source, options, error, message):
    with pytest.raises(error, match=message):
        topics.discover(source, **options)


def test_mistakes_with_an_engine_are_named(topics, engine_url, index):
    with pytest.raises(OptionError, match="asynchronous"):
        topics.discover(AsyncOpenSearch(engine_url), index=index)
    with pytest.raises(OptionError, match="no 'knn'"):
        topics.discover(OpenSearch(engine_url), index=index, body={"knn": {}})
