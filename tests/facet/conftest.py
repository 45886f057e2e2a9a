import pytest

from es_topiclabel import TopicLabeler
from es_topiclabel.search.connection import Connection
from tests.support import shop
from tests.support.engine import temporary_index


@pytest.fixture(scope="session")
def topics():
    return TopicLabeler()


@pytest.fixture(scope="module")
def client(each_engine_url):
    with Connection(each_engine_url, request_timeout=120) as connection:
        yield connection


@pytest.fixture(scope="module")
def products(client):
    with temporary_index(client.url, shop.products(), mappings=shop.MAPPINGS) as name:
        yield name


@pytest.fixture(scope="session")
def kept(topics):
    """The shop's three topics, under the keys of `shop.TOPICS`."""
    options = {"fields": ["title", "body"], "group_by": "topic", "keep_topics": True}
    found = topics.cluster(shop.products(90), **options).topic_set
    return found.annotated({one.key: {"key": one.category.any[0], "category": None} for one in found.topics})
