import random

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from es_topiclabel.sources import sample
from es_topiclabel.sources.files import read_records
from tests.collection.tickets import RARE, TOPICS, tickets

TICKETS = tickets(3_000) + tickets(15, RARE)


def kinds_of(cluster):
    return {TICKETS[member.position]["kind"] for member in cluster.documents}


def shape(result):
    return [(cluster.label, [member.position for member in cluster.documents]) for cluster in result.clusters]


@pytest.fixture(scope="module")
def varied_texts():
    """Runs of words from the sample's pages: many topics, with no clean borders between them."""
    rng, pages = random.Random(0), [" ".join(map(str, page.values())).split() for page in read_records(sample.PATH)]
    return [" ".join(rng.sample(page, min(8, len(page)))) for page in rng.choices(pages, k=3_000)]


@pytest.mark.parametrize("embedder", ["static", "none"])
def test_few_large_topics_stay_whole_and_a_small_one_is_found(topics, embedder):
    clusters = topics.cluster(TICKETS, fields="text", embedder=embedder).clusters
    assert sorted(kind for cluster in clusters for kind in kinds_of(cluster)) == sorted([*TOPICS, *RARE])
    assert sum(cluster.size for cluster in clusters) > 0.95 * len(TICKETS)


@pytest.mark.parametrize("wanted", [10, 77])
def test_a_number_of_topics_can_be_asked_for(topics, varied_texts, wanted):
    assert 0.8 * wanted <= len(topics.cluster(varied_texts, max_clusters=wanted).clusters) <= wanted


def test_broad_themes_stand_over_fine_topics(topics, varied_texts):
    flat, tree = (topics.cluster(varied_texts, depth=depth).clusters for depth in (1, 2))
    assert len(tree) < len(flat)
    assert any(len(theme.clusters) > 1 for theme in tree)
    for theme in tree:
        members = {member.position for member in theme.documents}
        assert all(member.position in members for child in theme.clusters for member in child.documents)


def test_the_number_of_threads_changes_nothing(topics, varied_texts):
    results = []
    for threads in (1, 3):
        with threadpool_limits(threads):
            results.append(shape(topics.cluster(varied_texts)))
    assert results[0] == results[1]


def test_stored_vectors_decide_the_groups(topics):
    rng = np.random.default_rng(0)
    centres, homes = rng.standard_normal((4, 32)), rng.integers(4, size=2_000)
    vectors = centres[homes] + 0.3 * rng.standard_normal((len(homes), 32))
    documents = [{"text": f"Item {at}", "vector": vector} for at, vector in enumerate(vectors)]
    clusters = topics.cluster(documents, fields="text", vector_field="vector").clusters
    assert sorted(home for one in clusters for home in {homes[member.position] for member in one.documents}) == [
        0,
        1,
        2,
        3,
    ]
