import pytest

from es_topiclabel import TopicLabeler
from tests.files.conftest import cli  # noqa: F401
from tests.trends.dated import SET


@pytest.fixture(scope="session")
def topics():
    return TopicLabeler()


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    SET.save(path := tmp_path_factory.mktemp("topics") / "tickets.topics")
    return path
