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
    assert call("GET", f"{engine_url}/{index}/_stats/search")["_all"]["total"]["search"]["scroll_current"] == 0


def test_mistakes_are_named(engine_url, index):
    with pytest.raises(OptionError, match="Name the engine's index"):
        build_taxonomy(engine_url)
    with pytest.raises(EngineError, match="no such index"):
        build_taxonomy(engine_url, index="absent-index")
    with pytest.raises(InputError, match="no field 'section'"):
        build_taxonomy(engine_url, index=index, category_field="section")
    with pytest.raises(InputError, match="has text in 'body'"):
        build_taxonomy(engine_url, index=index, text_fields="body")
