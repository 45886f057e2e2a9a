"""Which fields are taken for text, and which objects for documents. The texts and names are model-written."""

import json

import pandas as pd
import pytest
from elasticsearch import Elasticsearch
from elasticsearch.dsl import AsyncSearch, Search
from opensearchpy import OpenSearch
from opensearchpy import Search as OpenSearchSearch

from es_topiclabel import InputError, TopicLabeler
from es_topiclabel.sources.fields import prose_fields
from es_topiclabel.sources.records import as_records
from tests.files.test_formats import CASES
from tests.files.texts import DOCUMENTS
from tests.support.shim import elasticsearch_shim

SENTENCES = [document["text"] for document in DOCUMENTS]
GIVEN = ["Mara Lee", "Jon Paul", "Ines Sofia", "Karl Otto"]
PEOPLE = [f"{given} {family}" for given in GIVEN for family in ("van Roe", "Poe", "Moen")]
PLACES = ["Oslo", "Lyon", "Graz", "Cork", "Bari", "Gent", "Brno", "Riga", "Faro", "Bern", "Linz", "Pisa"]


def found(documents):
    return prose_fields(as_records(documents), ())


def beside(values):
    return [values[at % len(values)] for at in range(len(SENTENCES))]


def test_a_scopus_export():
    case = json.loads((CASES / "metadata-fields.json").read_text())
    assert TopicLabeler().cluster(case["documents"]).fields == ("Title",)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("reporter", PEOPLE),
        ("cast", [f"{one}, {other} and Eva Lund" for one, other in zip(PEOPLE, PEOPLE[::-1], strict=True)]),
        ("AU", [[person, "Roe, Jane K."] for person in PEOPLE]),
        ("venue", [f"Proceedings of the {place} Workshop on Coastal Engineering" for place in PLACES]),
        ("Source title", [f"{place} Studies in Applied Marine Ecology" for place in PLACES]),
        ("org", [f"Department of Physics, University of {place}, Europe" for place in PLACES]),
        ("Funding Text", [f"This work was supported by the city of {place}." for place in PLACES]),
        ("user_timezone", ["Eastern Time (US & Canada)", "Pacific Time (US & Canada)", "Central Time (US & Canada)"]),
        ("tz", [f"(GMT+01:00) Amsterdam, Berlin, {place}" for place in PLACES]),
        ("shelf", [f"Home & Garden > Kitchen Tools > {place}" for place in PLACES]),
        ("status", ["waiting for the customer", "closed without a reply", "passed to second level"]),
        ("subject", ["A question about my order"]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_names_and_categories_are_no_prose(name, values):
    assert found([{"body": text, name: value} for text, value in zip(SENTENCES, beside(values), strict=True)]) == [
        "body"
    ]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Article Title", [f"Coastal Erosion: {place}" for place in PLACES]),
        ("Titel", [f"Neue Regeln für den Hafen von {place}" for place in PLACES]),
        ("TI", [f"How the Harbour of {place} Was Rebuilt After the Flood" for place in PLACES]),
        ("product_name", [f"{place} Steel Kettle" for place in PLACES]),
        ("journal", [f"Today I walked all the way to {place} and back." for place in PLACES]),
        ("author_comment", [f"We thank the readers in {place} for this." for place in PLACES]),
        ("subject", ["Printer jams on every page", "Cannot log in since Monday", "Screen stays black"]),
        ("摘要", [f"这个港口在洪水之后重建了{number}次" for number in range(12)]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_titles_and_sentences_are_prose_under_any_name(name, values):
    assert name in found([{"body": text, name: value} for text, value in zip(SENTENCES, beside(values), strict=True)])


def test_the_only_text_is_taken_even_if_it_repeats_or_looks_like_names():
    assert found([{"message": text, "host": "db1"} for text in SENTENCES[:2] * 20]) == ["message"]
    assert found([{"item": f"{place} Steel Kettle", "price": 3} for place in PLACES]) == ["item"]


def test_names_do_not_stand_in_for_a_short_text():
    assert found([{"dish": f"{place} stew", "authors": PEOPLE[at]} for at, place in enumerate(PLACES)]) == ["dish"]


@pytest.mark.parametrize(
    ("shape", "options", "field"),
    [
        (lambda key, text: {"comments": {key: text}}, {}, "comments.*"),
        (lambda key, text: {"comments": {key: text}}, {"fields": "comments.*"}, "comments.*"),
        (lambda key, text: {"thread": [{key: {"body": text, "state": "open"}}]}, {}, "thread.*.body"),
        (lambda key, text: {"_id": key, "_source": {"notes": {f"{key}@example.org": text}}}, {}, "notes.*.org"),
        (lambda key, text: {key: text}, {}, "*"),
    ],
)
def test_keys_that_are_data_make_one_field(shape, options, field):
    result = TopicLabeler().cluster([shape(f"u{at}", text) for at, text in enumerate(SENTENCES * 10)], **options)
    assert result.fields == (field,)
    assert result.clusters
    assert not result.unassigned


@pytest.mark.parametrize("key", ["id", "text"])
def test_a_number_of_thousands_of_digits(key):
    with pytest.raises(InputError, match="thousands of digits"):
        TopicLabeler().cluster([{"text": "Sea kayak", key: 10**5_000}], fields="text")


def test_a_search_of_the_dsl_its_response_and_its_hits(engine_url, sample_index):
    search = OpenSearchSearch(using=OpenSearch(engine_url), index=sample_index).query("match", text="java")[:30]
    expected = TopicLabeler().cluster(search.execute().to_dict()).clusters
    assert expected[0].documents[0].index == sample_index
    for documents in (search, search.execute(), search.execute().hits, list(search)):
        assert TopicLabeler().cluster(documents).clusters == expected


def test_elastics_dsl(engine_url, sample_index):
    with elasticsearch_shim(engine_url) as url:
        search = Search(using=Elasticsearch(url), index=sample_index).query("match", text="java")[:12]
        for documents in (search, search.execute(), search.execute().hits):
            assert [record.index for record in as_records(documents)] == [sample_index] * 12
    with pytest.raises(InputError, match=r"await search\.execute"):
        as_records(AsyncSearch())


def test_any_object_with_to_dict():
    class Wrapped:
        def __init__(self, content):
            self.to_dict = lambda: content

    hits = [{"_id": "1", "_source": DOCUMENTS[0]}]
    for documents in (Wrapped({"hits": {"hits": hits}}), Wrapped(DOCUMENTS[:1]), [Wrapped(DOCUMENTS[0])]):
        assert [record.source for record in as_records(documents)] == DOCUMENTS[:1]
    assert [record.values("text") for record in as_records(pd.Series(["Tea"]))] == [["Tea"]]
