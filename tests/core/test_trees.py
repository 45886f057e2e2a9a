import pytest

from es_topiclabel import TopicLabeler
from tests.core.snippets import TOPICS, about, by_label, positions

SPORT = [f"Sport: {text}" for name in ("football", "tennis") for text in about(name, 20)]
DOCUMENTS = [{"text": text, "shelf": at < 40} for at, text in enumerate(SPORT + about("baking", 20))]
ALGORITHMS = [
    method["name"]
    for plugin in TopicLabeler().plugins()
    for method in plugin["methods"]
    if method["kind"] == "algorithm" and plugin["name"] not in ("external", "generative")
]


@pytest.mark.parametrize("options", [{}, {"max_clusters": 2}, {"group_by": "shelf"}])
def test_a_broad_cluster_splits_into_children_that_specialise_it(topics, options):
    result = topics.cluster(DOCUMENTS, depth=2, **options)
    sport = result.clusters[0]
    assert sport.label == "Sport"
    assert {child.label: positions(child) for child in sport.clusters} == {
        "football": set(range(20)),
        "tennis": set(range(20, 40)),
    }
    assert [child.id for child in sport.clusters] == ["1.1", "1.2"]
    assert result.measures["terms"]["hierarchical_consistency"] == 1


def test_a_flat_result_has_no_children_and_no_consistency(topics):
    result = topics.cluster(DOCUMENTS)
    assert not any(cluster.clusters for cluster in result.clusters)
    assert result.measures["terms"]["hierarchical_consistency"] is None


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_any_algorithm_gives_sub_clusters_that_repeat_no_label(topics, algorithm):
    texts = [f"{'Hobby' if at % 2 else 'Trade'}: {text}" for at, name in enumerate(TOPICS) for text in about(name, 15)]
    result = topics.cluster(texts, algorithm=algorithm, depth=2, max_clusters=3)
    assert any(parent.clusters for parent in result.clusters)
    for parent in result.clusters:
        names = [cluster.label.lower() for cluster in (parent, *parent.clusters)]
        assert len(set(names)) == len(names)
        assert all(positions(child) <= positions(parent) and not child.clusters for child in parent.clusters)


def test_topics_stay_apart_if_their_broader_name_is_banned(topics):
    football = ["wins the league", "manager sacked", "goalkeeper saves", "transfer window", "referee", "striker"]
    tennis = ["at Wimbledon", "serve drills", "racket strings", "clay court", "doubles pair", "backhand"]
    texts = [f"Football {rest}" for rest in football] + [f"Tennis {rest}" for rest in tennis] + about("violin", 6)
    found = by_label(topics.cluster(texts, depth=2, banned_labels=["sport"]))
    assert (found["Football"], found["Tennis"]) == (set(range(6)), set(range(6, 12)))
