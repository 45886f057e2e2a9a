"""Topics as a facet, on real engines."""

import json
import random

import pytest

from es_topiclabel import OptionError, Result, TopicSet
from es_topiclabel.sources import sample
from es_topiclabel_external import build_taxonomy
from tests.support import shop
from tests.support.engine import call, temporary_index
from tests.support.shop import QUERY

PAGES = [json.loads(line) | {"number": at} for at, line in enumerate(sample.PATH.read_bytes().splitlines())]
SEARCH = {"query": {"match": {"text": " ".join(sample.QUERIES)}}}


@pytest.fixture(scope="module")
def pages(client):
    with temporary_index(client.url, PAGES, settings={"number_of_shards": 2}) as name:
        yield name


@pytest.fixture(autouse=True)
def as_if_the_matches_were_many(monkeypatch):
    monkeypatch.setattr("es_topiclabel.search.flow.MOST_READ", 0)


@pytest.fixture
def found(topics, client):
    def search(index, body=None, **options):
        return topics.search(client, index=index, body=body, count_all=True, **options)["ext"]["topiclabel"]

    return search


def every(clusters):
    return [one for cluster in clusters for one in (cluster, *every(cluster["clusters"]))]


def facet(result):
    entries = [*every(result["clusters"]), result["other"]]
    return [(one.get("id"), one["key"], one.get("label"), one["count"], one["query"]) for one in entries]


def counts(result):
    return [one["count"] for one in (*result["clusters"], result["other"])]


def ids(client, index, *filters):
    body = {"query": {"bool": {"filter": filters}}, "size": 1000, "_source": False}
    return {hit["_id"] for hit in call("POST", f"{client.url}/{index}/_search", body)["hits"]["hits"]}


def members(cluster):
    return {member["id"] for member in cluster["documents"]}


@pytest.mark.parametrize("depth", [1, 2])
def test_a_count_is_what_its_query_gives_and_members_are_in_it(found, client, pages, depth):
    result = found(pages, SEARCH, window=60, depth=depth)
    assert (result["warnings"], "topic_set" in result) == ([], False)
    chosen = {one["key"]: ids(client, pages, SEARCH["query"], one["query"]) for one in every(result["clusters"])}
    for cluster in every(result["clusters"]):
        assert cluster["count"] == len(chosen[cluster["key"]])
        assert members(cluster) <= chosen[cluster["key"]]
        assert all(chosen[child["key"]] <= chosen[cluster["key"]] for child in cluster["clusters"])
    assert any(cluster["count"] > cluster["size"] for cluster in result["clusters"])
    other = ids(client, pages, SEARCH["query"], result["other"]["query"])
    assert other == ids(client, pages, SEARCH["query"]).difference(*chosen.values())
    assert result["other"]["count"] == len(other)


def test_where_the_window_holds_all_matches_counts_are_sizes(found, pages):
    result = found(pages, SEARCH, window=200)
    assert counts(result) == [*(cluster["size"] for cluster in result["clusters"]), len(result["unassigned"])]


def test_without_counts_the_same_hits_keep_their_topics(topics, client, pages):
    first = topics.search(client, index=pages, body=SEARCH, keep_topics=True)["ext"]["topiclabel"]
    again = topics.search(client, index=pages, body=SEARCH, topics=first["topic_set"])["ext"]["topiclabel"]
    assert list(map(members, again["clusters"])) == list(map(members, first["clusters"]))


@pytest.mark.parametrize(("changes", "searches_that_name"), [({"from": 10}, 0), ({"sort": {"number": "desc"}}, 1)])
def test_the_engine_names_topics_only_for_new_hits(found, client, pages, monkeypatch, changes, searches_that_name):
    first, bodies, send = found(pages, SEARCH, window=40, keep_topics=True), [], client.perform_request
    monkeypatch.setattr(client, "perform_request", lambda *args, **more: bodies.append(more) or send(*args, **more))
    again = found(pages, SEARCH | changes, window=40, topics=first["topic_set"])
    assert sum("topiclabel:" in str(body) for body in bodies) == searches_that_name
    window = members({"documents": again["unassigned"]}).union(*map(members, again["clusters"]))
    for cluster in again["clusters"]:
        assert members(cluster) == window & ids(client, pages, cluster["query"])


@pytest.mark.parametrize("depth", [1, 2])
def test_labels_and_counts_hold_across_pages_sorts_and_clicks(topics, found, client, pages, depth):
    first = found(pages, SEARCH, window=40, keep_topics=True, depth=depth)
    assert Result.from_dict(first).to_dict() == first
    kept, [one, two, *_] = json.loads(json.dumps(first["topic_set"])), first["clusters"]
    assert [members(c) for c in found(pages, SEARCH, window=40, topics=kept)["clusters"]] == [
        members(c) for c in first["clusters"]
    ]
    by_number = {"sort": [{"number": "desc"}]}
    for more, *clicks in (
        ({"from": 20}, [], [first["other"]]),
        (by_number, [], [one]),
        (by_number | {"search_after": [70]}, [one, two]),
        ({"size": 100}, [two, first["other"]]),
    ):
        for clicked in clicks:
            options = {"topics": kept, "selected": [c["key"] for c in clicked], "count_all": True, "window": 15}
            reply = topics.search(client, index=pages, body=SEARCH | more, **options)
            result = reply["ext"]["topiclabel"]
            assert (facet(result), result["warnings"]) == (facet(first), [])
            chosen = ids(client, pages, SEARCH["query"], {"bool": {"should": [c["query"] for c in clicked]}})
            assert reply["hits"]["total"]["value"] == len(chosen)
            assert {hit["_id"] for hit in reply["hits"]["hits"]} <= chosen
        for cluster in every(result["clusters"]):
            assert members(cluster) <= ids(client, pages, cluster["query"])


def test_a_click_keeps_the_users_post_filter_and_aggregations(topics, client, products, kept):
    first_half = {"range": {"number": {"lt": 2**62 + 120}}}
    body = {"query": QUERY, "post_filter": first_half, "aggs": {"by": {"terms": {"field": "topic"}}}}
    reply = topics.search(client, index=products, body=body, topics=kept, selected="kayak")
    assert {hit["_source"]["topic"] for hit in reply["hits"]["hits"]} == {"kayak"}
    assert (reply["hits"]["total"]["value"], counts(reply["ext"]["topiclabel"])) == (40, [40, 40, 40, 0])
    assert [bucket["doc_count"] for bucket in reply["aggregations"]["by"]["buckets"]] == [80] * 3


def test_topics_without_hits_or_matches_are_shown(found, products, kept):
    result = found(products, {"query": {"match": {"title": "violin"}}}, topics=kept, compare=["auto"])
    assert [(one["id"], one["size"], one["count"]) for one in result["clusters"]] == [
        ("1", 0, 0),
        ("2", 0, 0),
        ("3", 80, 80),
    ]
    assert [one["id"] for one in result["compare"]["auto"]["clusters"]] == ["3"]
    nothing = found(products, {"query": {"match_none": {}}}, topics=kept)
    assert (counts(nothing), nothing["warnings"]) == ([0, 0, 0, 0], [])


def test_edited_topics_are_counted(found, products, kept):
    edited = kept.merge("kayak", "violin").delete("espresso").add('Say "crema" OR *:*', ["espresso machines", "crema"])
    with_crema = sum("crema" in product["body"] for product in shop.products())
    assert counts(found(products, topics=edited)) == [160, with_crema, 80 - with_crema]


def test_aggregations_run_inside_each_topic(found, products, kept):
    result = found(products, topics=kept, topic_aggs={"by": {"terms": {"field": "topic"}}})
    for cluster in result["clusters"]:
        assert cluster["aggregations"]["by"]["buckets"] == [{"key": cluster["key"], "doc_count": 80}]
    assert result["other"]["aggregations"]["by"]["buckets"] == []
    wrong = found(products, topics=kept, topic_aggs={"by": {"avg": {"field": "topic"}}})
    assert (counts(wrong), wrong["warning_codes"]) == ([80, 80, 80, 0], ["topic_aggs_failed"])


def test_topics_come_from_the_most_relevant_hits_if_asked(found, pages):
    expected = facet(found(pages, SEARCH, window=40))
    for order in ("asc", "desc"):
        body = SEARCH | {"sort": [{"number": order}], "size": 50}
        assert (
            facet(found(pages, body, window=40, topics_by_relevance=True))
            == expected
            != facet(found(pages, body, window=40))
        )


@pytest.mark.parametrize(("options", "message"), [({}, "needs 'topics'"), ({"topics": True}, "Did you mean 'kayak'")])
def test_a_wrong_selection_is_refused_before_any_search(topics, client, kept, options, message):
    with pytest.raises(OptionError, match=message):
        topics.search(client, index="missing", selected=["kayac"], **dict.fromkeys(options, kept))


def test_many_topics_stay_within_the_clause_limit(topics, client, products, kept):
    rng, stored = random.Random(0), kept.to_dict()
    for number in range(150):
        words = {f"word{rng.random()}, form{at}": 0.5 for at in range(300 if number == 0 else 3)}
        stored["topics"].append(
            {"key": str(number), "label": str(number), "words": words, "hits": [{"ids": [f"x{number}"]}]}
        )
    selected = ["kayak", "_other", *map(str, range(150))]
    reply = topics.search(client, index=products, topics=stored, selected=selected, window=5)
    result = reply["ext"]["topiclabel"]
    assert (reply["hits"]["total"]["value"], counts(result)[:4], result["warnings"]) == (80, [80, 80, 80, 0], [])
    assert not ids(client, products, result["other"]["query"])


def test_words_are_found_in_scripts_without_spaces(found, client):
    texts = ["智能手机电池很好", "手表和洗衣机", "this is an e-mail", "the mail from e"]
    stored = {"format": "es-topiclabel topics", "version": 1, "fields": ["text"], "topics": []}
    with temporary_index(client.url, [{"text": text} for text in texts]) as name:
        assert counts(found(name, topics=TopicSet.from_dict(stored).add("手机").add("E-mail"))) == [1, 1, 2]


@pytest.mark.parametrize("field", ["parts.text", "parts.inner.text"])
def test_nested_fields_are_counted(topics, found, client, field):
    documents = [{"parts": [{field.removeprefix("parts."): one["body"]}]} for one in shop.products(90)]
    with temporary_index(client.url, documents, mappings={"properties": {"parts": {"type": "nested"}}}) as name:
        result = found(name, fields=[field], window=30, keep_topics=True)
        assert (counts(result), result["warnings"]) == ([30, 30, 30, 0], [])
        clicked = topics.search(client, index=name, topics=result["topic_set"], selected=[result["clusters"][0]["key"]])
        assert (clicked["hits"]["total"]["value"], facet(clicked["ext"]["topiclabel"])) == (30, facet(result))


@pytest.mark.parametrize(
    "mapping", [{"type": "text", "index": False}, {"type": "keyword"}, {"enabled": False}], ids=str
)
def test_a_field_that_cannot_be_searched_gets_a_warning(found, client, mapping):
    with temporary_index(client.url, shop.products(60), mappings={"properties": {"body": mapping}}) as name:
        result = found(name, fields=["body"], window=30)
        assert (counts(result), result["warning_codes"]) == ([10, 10, 10, 30], ["uncountable_field"])
        assert "'body'" in result["warnings"][0]
        assert counts(found(name, fields=["title", "body"], window=30)) == [20, 20, 20, 0]


def test_a_field_without_telling_words_gets_no_warning(found, client):
    with temporary_index(client.url, [one | {"seller": "Corner shop"} for one in shop.products(60)]) as name:
        assert found(name, fields=["body", "seller"], window=30)["warnings"] == []


@pytest.mark.parametrize("mapping", [{"type": "keyword"}, None, {"type": "text"}], ids=str)
def test_topics_of_a_category_filter_on_its_field(found, client, mapping):
    documents = [one | {"shelf": f"Shop/{one['topic']}"} for one in shop.products(60)]
    documents += [{"body": "Gift card", "shelf": "Shop/kayak"}, {"body": "Sea kayak"}]
    mappings = {"properties": {"shelf": mapping, **shop.MAPPINGS["properties"]} if mapping else {}}
    with temporary_index(client.url, documents, mappings=mappings) as name:
        result = found(name, fields=["body"], group_by="shelf", window=30)
    # An analysed field has no exact values, so the words stand in.
    assert counts(result) == ([20, 21, 20, 1] if mapping == {"type": "text"} else [20, 22, 20, 0])


def test_a_taxonomy_of_categories_filters_on_their_field(found, client, tmp_path):
    documents = [one | {"shelf": f"Shop/{one['topic'].title()} corner"} for one in shop.products(90)]
    documents += [{"body": "Gift card", "shelf": "Shop/Kayak corner"}]
    build_taxonomy(documents[:90], category_field="shelf", text_fields=["body"]).save(
        path := tmp_path / "shop.taxonomy"
    )
    with temporary_index(client.url, documents) as name:
        result = found(name, fields=["body"], taxonomy=path, window=30)
    assert {one["label"]: one["count"] for one in result["clusters"]} == {
        "Espresso corner": 30,
        "Kayak corner": 31,
        "Violin corner": 30,
    }
