import pytest

from es_topiclabel import TopicLabeler
from tests.support import shop


@pytest.fixture(scope="session")
def topics():
    return TopicLabeler()


@pytest.fixture(scope="session")
def kept(topics):
    """The shop's three topics, under the keys of `shop.TOPICS`."""
    options = {"fields": ["title", "body"], "group_by": "topic", "keep_topics": True}
    found = topics.cluster(shop.products(90), **options).topic_set
    return found.annotated({one.key: {"key": one.category.any[0], "category": None} for one in found.topics})
