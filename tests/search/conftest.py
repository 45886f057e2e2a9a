import pytest

from es_topiclabel import TopicLabeler
from es_topiclabel.search.connection import Connection
from tests.files.conftest import cli  # noqa: F401
from tests.support import shop
from tests.support.engine import temporary_index


@pytest.fixture(scope="session")
def topics():
    return TopicLabeler()


@pytest.fixture(scope="module")
def client(each_engine_url):
    with Connection(each_engine_url) as connection:
        yield connection


@pytest.fixture(scope="module")
def index(each_engine_url):
    with temporary_index(each_engine_url, shop.products(), mappings=shop.MAPPINGS) as name:
        yield name
