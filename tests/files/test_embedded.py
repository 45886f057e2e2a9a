import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from es_topiclabel.sources.embedded import EmbeddedIndex

RECORDS = [
    {"id": "cat", "title": "Jaguar", "text": "The jaguar is a big cat."},
    {"id": "car", "title": "Cars", "about": {"text": ["A big Jaguar, and a cat on the bonnet of a long old car."]}},
    {"ID": "pudding", "text": "Crème brûlée AND custard"},
    {"_index": "old", "_id": "hit", "_source": {"text": "电动汽车的电池"}},
    {"text": "Batteries"},
]
INDEX = EmbeddedIndex(RECORDS)


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("JAGUAR", ["cat", "car"]),
        ("jaguar bonnet", ["car"]),
        ('"big cat"', ["cat"]),
        ("jaguar -car", ["cat"]),
        ("-jaguar", ["pudding", "hit", "4"]),
        ("cust*", ["pudding"]),
        ("creme AND", ["pudding"]),
        ("battery", ["4"]),
        ("汽车", ["hit"]),
        ('("jaguar', ["cat", "car"]),
        ("zebra", []),
        ("", ["cat", "car", "pudding", "hit", "4"]),
    ],
)
def test_queries(query, ids):
    assert [hit["_id"] for hit in INDEX.search(query, 10)["hits"]["hits"]] == ids


def test_the_reply_has_an_engines_shape():
    hits = INDEX.search("jaguar", 1)["hits"]
    assert hits["total"] == {"value": 2, "relation": "eq"}
    assert [(hit["_index"], hit["_source"]) for hit in hits["hits"]] == [("file", RECORDS[0])]


@settings(derandomize=True, deadline=None)
@given(st.text() | st.text("\"'*-:^(){}+,\0 aNEAROT\ud800"))
def test_any_query_is_just_text(query):
    assert INDEX.search(query, 10)["hits"]["total"]["value"] <= len(RECORDS)
