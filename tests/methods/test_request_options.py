"""The options that every method honours."""

import re
from pathlib import Path

import pytest

from tests.methods.lists import THREE_TOPICS, groups_by_label, installed, positions, topics


def test_a_compared_labeler_gives_what_it_would_give_alone():
    options = {"fields": "text", "algorithm": "majorclust"}
    compared = topics.cluster(THREE_TOPICS, compare=["wcc", "rsp"], **options).compare
    for labeler in ("wcc", "rsp"):
        alone = topics.cluster(THREE_TOPICS, labeler=labeler, **options)
        assert compared[labeler].labels == {cluster.id: cluster.labels for cluster in alone.clusters}
        assert compared[labeler].measures == alone.measures


def test_weights_decide_what_relevance_means():
    others = ("coverage", "discrimination", "minimal_overlap", "uniqueness", "non_redundancy")
    result = topics.cluster(THREE_TOPICS, fields="text", algorithm="lingo", weights=dict.fromkeys(others, 0))
    for label in (label for cluster in result.clusters for label in cluster.labels):
        assert label.measures["relevance"] == pytest.approx(6 * label.measures["comprehensibility"], abs=1e-5)


@pytest.mark.parametrize("algorithm", installed("algorithm"))
def test_synonyms_join_documents(algorithm):
    texts = ["sofa"] * 4 + ["couch"] * 4 + ["kayak"] * 4
    result = topics.cluster(texts, algorithm=algorithm, synonyms=["sofa, couch"])
    assert frozenset(range(8)) in groups_by_label(result).values()


@pytest.mark.parametrize("algorithm", installed("algorithm"))
def test_sub_clusters_lie_in_their_parent_and_have_other_names(algorithm):
    result = topics.cluster(THREE_TOPICS, fields="text", algorithm=algorithm, depth=2, max_clusters=3)
    pairs = [(parent, child) for parent in result.clusters for child in parent.clusters]
    assert pairs or algorithm in ("auto", "majorclust", "frequent_terms")
    assert all(positions(child) < positions(parent) and child.label != parent.label for parent, child in pairs)


def test_the_manual_lists_each_method_with_its_parameters():
    page = (Path(__file__).parents[2] / "docs/methods.md").read_text(encoding="utf-8")
    sections = dict(re.findall(r"^### `(\w+)`\n(.*?)(?=^#|\Z)", page, re.MULTILINE | re.DOTALL))
    for plugin in topics.plugins():
        for method in plugin["methods"] if plugin["name"].startswith(("data-", "description-")) else ():
            for parameter in method["params"].get("properties", {}):
                assert f"`{parameter}`" in sections[method["name"]], (method["name"], parameter)
            assert method["name"] in sections
