import pytest

from es_topiclabel import TopicLabeler
from tests.collection.tickets import tickets
from tests.files.conftest import cli  # noqa: F401


@pytest.fixture(scope="session")
def topics():
    return TopicLabeler()


@pytest.fixture(scope="session")
def saved(topics, tmp_path_factory):
    """The path of the tickets' topic set."""
    path = tmp_path_factory.mktemp("topics") / "tickets.topics"
    topics.discover(tickets(300), fields="text").save(path)
    return path
