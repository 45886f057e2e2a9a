import re

import pytest
from elasticsearch import Elasticsearch
from opensearchpy import OpenSearch

from es_topiclabel import EngineError, InputError, OptionError
from es_topiclabel_external import build_taxonomy
from es_topiclabel_external.sources import engine
from tests.support.engine import call, temporary_index
from tests.taxonomy.topics import EXAMPLES


@pytest.fixture(autouse=True)
def small_pages(monkeypatch):
    monkeypatch.setattr(engine, "PAGE_SIZE", 3)


@pytest.fixture(scope="module")
def index(engine_url):
    with temporary_index(engine_url, [*EXAMPLES, {"text": "No category"}], settings={"number_of_shards": 2}) as name:
        yield name


@pytest.mark.parametrize("mapping", [None, "keyword", "text"])
def test_an_index_gives_the_same_file_as_its_documents(each_engine_url, built, taxonomy, mapping):
    mappings = mapping and {"properties": {"category": {"type": mapping}}}
    with temporary_index(each_engine_url, EXAMPLES, mappings=mappings) as name:
        assert built(each_engine_url, index=name).read_bytes() == taxonomy.read_bytes()


def test_the_users_own_client_serves(engine_url, shim_url, index, built, taxonomy):
    for client in (OpenSearch(engine_url), Elasticsearch(shim_url)):
        assert built(client, index=index).read_bytes() == taxonomy.read_bytes()


def test_only_the_cap_is_fetched_and_every_cursor_is_freed(engine_url, index):
    fetched = []

    class Counting(OpenSearch):
        def perform_request(self, *arguments, **keywords):
            reply = self.transport.perform_request(*arguments, **keywords)
            fetched.extend(reply.get("hits", {}).get("hits", ()))
            return reply

    taxonomy = build_taxonomy(Counting(engine_url), index=index, max_per_category=6)
    assert [one.documents for one in taxonomy.concepts if len(one.path) == 2] == [6] * 5
    assert len(fetched) == 30
    assert taxonomy.notes == ("Left out 20 documents with a category whose sample is full ('max_per_category').",)
    assert call("GET", f"{engine_url}/{index}/_stats/search")["_all"]["total"]["search"]["scroll_current"] == 0


@pytest.mark.parametrize("sub_field", ["keyword", "raw"])
def test_the_category_field_may_be_a_sub_field(engine_url, sub_field):
    mappings = {"properties": {"category": {"type": "text", "fields": {sub_field: {"type": "keyword"}}}}}
    with temporary_index(engine_url, EXAMPLES, mappings=mappings) as name:
        taxonomy = build_taxonomy(engine_url, index=name, category_field=f"category.{sub_field}")
    assert taxonomy.concepts == build_taxonomy(EXAMPLES, category_field="category.keyword").concepts


@pytest.mark.parametrize("mapping", [None, {"type": "keyword", "ignore_above": 256}])
def test_a_category_too_long_for_a_keyword_is_learnt(each_engine_url, built, mapping):
    long = "/".join(["Food", "a" * 150, "b" * 150, "Wine"])
    documents = [{**one, "category": one["category"].replace("Food/Wine", long)} for one in EXAMPLES]
    with temporary_index(
        each_engine_url, documents, mappings=mapping and {"properties": {"category": mapping}}
    ) as name:
        assert built(each_engine_url, index=name).read_bytes() == built(documents).read_bytes()


def test_sampling_needs_no_sequence_numbers(engine_url, index):
    """Elasticsearch can be told not to keep them, and takes them for any seed that comes without a field."""

    class WithoutThem(OpenSearch):
        def perform_request(self, *arguments, **keywords):
            assert not re.search("_seq_no|seed", repr((arguments, keywords)))
            return self.transport.perform_request(*arguments, **keywords)

    assert build_taxonomy(WithoutThem(engine_url), index=index, max_per_category=4).held_out == 20


def test_mistakes_are_named(engine_url, index):
    with pytest.raises(OptionError, match="Name the engine's index"):
        build_taxonomy(engine_url)
    with pytest.raises(EngineError, match="no such index"):
        build_taxonomy(engine_url, index="absent-index")
    with pytest.raises(InputError, match="no field 'section'"):
        build_taxonomy(engine_url, index=index, category_field="section")
    with pytest.raises(InputError, match="has text in 'body'"):
        build_taxonomy(engine_url, index=index, text_fields="body")
