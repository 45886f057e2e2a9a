from itertools import count

import pytest

from es_topiclabel import TopicLabeler
from es_topiclabel_external import build_taxonomy
from tests.files.conftest import cli  # noqa: F401
from tests.taxonomy.topics import EXAMPLES, grouped


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """Builds and saves a taxonomy, and gives its path."""
    folder, numbers = tmp_path_factory.mktemp("taxonomies"), count()

    def build(source=EXAMPLES, **settings):
        path = folder / f"{next(numbers)}.taxonomy"
        build_taxonomy(source, **settings).save(path)
        return path

    return build


@pytest.fixture(scope="session")
def taxonomy(built):
    return built()


@pytest.fixture(scope="session")
def topics():
    return TopicLabeler(fields="text", language="en")


@pytest.fixture(scope="session")
def name(topics, taxonomy):
    """The best label of each of the given groups of texts."""

    def best_labels(*groups, **options):
        options = {"labeler": "external", "taxonomy": taxonomy, **options}
        result = topics.cluster(grouped(*groups), group_by="group", **options)
        assert not result.partial, result.warnings
        return [cluster.labels[0] for cluster in sorted(result.clusters, key=lambda cluster: cluster.group)]

    return best_labels
