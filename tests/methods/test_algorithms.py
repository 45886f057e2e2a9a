"""What each algorithm promises of its groups."""

from itertools import combinations

import pytest
from hypothesis import given, strategies

from es_topiclabel import OptionError, TopicLabeler
from tests.methods.lists import (
    SUBJECTS,
    THREE_TOPICS,
    as_texts,
    documents,
    groups_by_label,
    installed,
    positions,
    runs,
    topics,
)

TRUTH = {name: frozenset(at for at, one in enumerate(THREE_TOPICS) if one["topic"] == name) for name in SUBJECTS}
LABEL_FIRST = ["lingo", "descriptive_kmeans", "topical_kmeans"]


def cluster(texts, algorithm, params=None, **options):
    return topics.cluster(texts, fields="text", algorithm=algorithm, params=params or {}, **options)


def holders(word_lists, run):
    return frozenset(at for at, words in enumerate(word_lists) if tuple(run) in runs(words))


@pytest.mark.parametrize("algorithm", ["kmeans", "bisecting_kmeans", "majorclust", "stc", "subsumption", *LABEL_FIRST])
def test_plain_topics_are_found_and_named(algorithm):
    assert groups_by_label(cluster(THREE_TOPICS, algorithm, max_clusters=3)) == TRUTH


@pytest.mark.parametrize("algorithm", ["majorclust", "stc", "subsumption", *LABEL_FIRST])
def test_plain_topics_come_first_without_a_hint_at_their_number(algorithm):
    assert {positions(one) for one in cluster(THREE_TOPICS, algorithm).clusters[:3]} == set(TRUTH.values())


@pytest.mark.parametrize("algorithm", installed("algorithm"))
def test_no_cluster_mixes_plain_topics_or_echoes_the_query(algorithm):
    texts = [f"Mercury: {document['text']}" for document in THREE_TOPICS]
    result = cluster(texts, algorithm, query="mercury", banned_labels=["kayak"])
    # The default shows no topic for the kayaks, whose only good name is banned.
    assert len(result.clusters) >= (2 if algorithm == "auto" else 3)
    for one in result.clusters:
        assert any(positions(one) <= topic for topic in TRUTH.values())
        assert not {label.text.lower() for label in one.labels} & {"mercury", "kayak"}


@pytest.mark.parametrize("algorithm", installed("algorithm"))
def test_every_labeler_names_the_groups_of_every_algorithm(algorithm):
    result = cluster(THREE_TOPICS, algorithm, max_clusters=3, compare=installed("labeler"))
    assert not result.warnings
    assert list(result.compare) == installed("labeler")
    for labeling in result.compare.values():
        assert [bool(labeling.labels[one.id]) for one in result.clusters] == [True] * 3
        assert 0 < labeling.measures["phrases"]["relevance"] <= 6


@pytest.mark.parametrize("algorithm", ["stc", "subsumption", *LABEL_FIRST])
def test_a_hit_on_two_topics_is_in_both(algorithm):
    result = cluster([*THREE_TOPICS, {"text": "An espresso in the kayak"}], algorithm, max_clusters=3)
    assert {one.label for one in result.clusters if len(THREE_TOPICS) in positions(one)} == {"espresso", "kayak"}


@pytest.mark.parametrize("algorithm", ["kmeans", "bisecting_kmeans", "majorclust", "frequent_terms"])
@given(documents)
def test_partitions_do_not_overlap(algorithm, word_lists):
    clusters = cluster(as_texts(word_lists), algorithm).clusters
    assert all(positions(one).isdisjoint(positions(other)) for one, other in combinations(clusters, 2))


@pytest.mark.parametrize("algorithm", ["kmeans", "bisecting_kmeans"])
@pytest.mark.parametrize("count", [1, 2, 5])
def test_kmeans_forms_as_many_clusters_as_asked(algorithm, count):
    result = cluster(THREE_TOPICS, algorithm, {"clusters": count}, labeler="fpw", min_cluster_size=1)
    assert (len(result.clusters), result.unassigned) == (count, ())


def test_majorclust_parts_two_groups_that_a_weak_link_joins():
    texts = [f"{words} {extra}" for words in ("plum kiwi", "iron zinc") for extra in ("oak", "elm", "ash", "fir")]
    assert set(map(positions, cluster(texts, "majorclust").clusters)) == {frozenset(range(4)), frozenset(range(4, 8))}


@given(documents, strategies.sampled_from([0.3, 0.5, 0.9]))
def test_stc_joins_the_base_clusters_that_overlap_both_ways(word_lists, overlap):
    bases = {base for words in word_lists for run in runs(words) if len(base := holders(word_lists, run)) > 1}
    components = [{base} for base in bases]
    for one, other in combinations(bases, 2):
        if len(one & other) > overlap * max(len(one), len(other)):
            touched = [component for component in components if one in component or other in component]
            components = [component for component in components if component not in touched] + [set().union(*touched)]
    result = cluster(as_texts(word_lists), "stc", {"merge_overlap": overlap, "max_share": 1}, max_clusters=500)
    assert set(map(positions, result.clusters)) == {frozenset().union(*component) for component in components}


def test_stc_prefers_the_longer_of_two_phrases_as_asked():
    texts = ["heat pump", "heat pump", "heat pump", "heat", "kayak", "kayak"]
    assert cluster(texts, "stc").clusters[0].label == "heat pump"
    assert cluster([*texts, "heat"], "stc", {"length_weight": 0}).clusters[0].label == "heat"


@pytest.mark.parametrize("overlap", ["standard", "entropy"])
@given(documents)
def test_each_document_of_a_frequent_term_set_has_all_its_terms(overlap, word_lists):
    for one in cluster(as_texts(word_lists), "frequent_terms", {"overlap": overlap}).clusters:
        assert all(set(one.label.replace(",", "").split()) <= set(word_lists[at]) for at in positions(one))


def test_frequent_terms_picks_the_sets_of_least_overlap():
    texts = ["beach of Los Angeles", "Los Angeles", "Los Angeles", "ski and fun", "fun on a ski", "surf", "surf"]
    found = groups_by_label(cluster(texts, "frequent_terms"))
    assert {label: set(members) for label, members in found.items()} in (
        {"Los Angeles": {0, 1, 2}, pair: {3, 4}, "surf": {5, 6}} for pair in ("ski, fun", "fun, ski")
    )


@given(documents)
def test_a_subsuming_concept_is_in_most_documents_of_its_child_and_not_the_reverse(word_lists):
    for parent in cluster(as_texts(word_lists), "subsumption", depth=2).clusters:
        above = holders(word_lists, parent.label.split())
        assert positions(parent) == above
        for child in parent.clusters:
            assert positions(child) == above & holders(word_lists, child.label.split()) < above


@pytest.mark.parametrize(("threshold", "children"), [(0.8, {"tennis", "golf"}), (0.9, {"golf"})])
def test_subsumption_builds_the_hierarchy_at_its_threshold(threshold, children):
    texts = ["sport, tennis"] * 4 + ["tennis"] + ["sport, golf"] * 3 + ["bread"] * 2
    result = cluster(texts, "subsumption", {"threshold": threshold}, depth=2)
    assert {child.label for child in result.clusters[0].clusters} == children
    assert {one.label for one in result.clusters} == {"sport", "bread", "tennis"} - children


@pytest.mark.parametrize("algorithm", LABEL_FIRST)
@given(documents)
def test_a_label_gets_exactly_the_documents_that_contain_it(algorithm, word_lists):
    for one in cluster(as_texts(word_lists), algorithm).clusters:
        assert positions(one) == holders(word_lists, one.label.split())


def test_lingo_as_the_paper_has_it():
    result = cluster(THREE_TOPICS, "lingo", {"factorisation": "svd", "size_weight": 0, "clusters": 1})
    assert groups_by_label(result).items() <= TRUTH.items()
    assert len(result.clusters) == 1


@pytest.mark.parametrize("factorisation", ["nmf", "svd"])
def test_lingo_finds_no_more_topics_than_the_matrix_has(factorisation):
    texts = ["plum jam"] * 4 + ["sea kayak"] * 3
    result = cluster([{"text": text} for text in texts], "lingo", {"factorisation": factorisation, "clusters": 10})
    assert [positions(one) for one in result.clusters] == [{0, 1, 2, 3}, {4, 5, 6}]


def test_a_wrong_parameter_is_answered_with_the_right_one():
    with pytest.raises(OptionError, match="Did you mean 'merge_overlap'"):
        cluster(THREE_TOPICS, "stc", {"merge_overlaps": 0.4})
    with pytest.raises(OptionError, match=r"lingo.*factorisation.*'nmf' or 'svd'"):
        cluster(THREE_TOPICS, "lingo", {"factorisation": "pca"})


@pytest.mark.parametrize("algorithm", ["lingo", "descriptive_kmeans", "topical_kmeans"])
def test_a_word_of_every_document_is_no_topic(algorithm):
    subjects = ["heat pump", "solar panels", "sourdough bread"]
    texts = [f"Article {at} about {one}: notes on {one}, in part." for one in subjects for at in range(10)]
    assert sorted(cluster.label for cluster in TopicLabeler().cluster(texts, algorithm=algorithm).clusters) == subjects
