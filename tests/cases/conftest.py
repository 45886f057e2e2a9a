import pytest

from es_topiclabel import TopicLabeler


@pytest.fixture(scope="session")
def topics():
    return TopicLabeler()
