import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from es_topiclabel import InputError
from es_topiclabel.measures.phrases import ndcg
from tests.core import slow_measures
from tests.core.snippets import three_topics

FRUIT = ["apple apple pie", "apple cider", "plum pie", "plum plum jam apple"]


def close(expected):
    return pytest.approx(expected, abs=1e-5)


def labeling(*clusters):
    return [{"labels": labels, "documents": list(documents)} for labels, documents in clusters]


def test_the_worked_example_of_the_term_measures(topics):
    result = topics.measure(FRUIT, labeling((["apple", "pie"], [0, 1]), (["plum", "pie"], [2, 3])))
    assert result.measures["terms"] == close(
        {
            "uniqueness": 2 / 3,
            "coverage": 3 / 4,
            "expressiveness": 19 / 24,
            "discrimination": 5 / 6,
            "contiguity": 1 / 2,
            "irredundancy": 1,
            "hierarchical_consistency": None,
        }
    )


def test_hoppes_example_of_discrimination_and_overlap(topics):
    clusters = labeling((["Antibiotics"], range(20)), (["Health"], range(20, 30)))
    measures = topics.measure(["Antibiotics and health"] * 30, clusters).clusters[0].labels[0].measures
    assert (measures["discrimination"], measures["minimal_overlap"]) == (0, 1)


def test_hoppes_examples_of_ndcg():
    assert ndcg(np.array([4.0, 1, 0, 6, 6, 4, 0, 1]), np.array([4, 4])) == pytest.approx([0.265, 0.452], abs=5e-4)


@pytest.mark.parametrize(
    ("label", "options", "expected"),
    [
        ("pie", {}, 0.5),
        ("apple pie", {}, math.exp(-1 / 8)),
        ("warm apple pie", {}, 1),
        ("apple pie", {"ideal_label_words": 4, "label_words_spread": 1}, math.exp(-2)),
        ("pie with", {}, 0),
    ],
)
def test_comprehensibility_prefers_noun_phrases_of_the_ideal_length(topics, label, options, expected):
    result = topics.measure(FRUIT, labeling(([label], [0])), **options)
    assert result.measures["phrases"]["comprehensibility"] == close(expected)


def test_what_is_undefined_for_a_label_that_nothing_supports_counts_zero(topics):
    result = topics.measure(FRUIT, labeling((["Submarines"], [0, 1]), (["plum"], [2, 3])))
    measures = result.clusters[0].labels[0].measures
    assert [measures[name] for name in ("coverage", "discrimination", "minimal_overlap")] == [None] * 3
    assert measures["relevance"] < 0.5


def test_weights_scale_relevance_to_the_same_range(topics):
    weights = dict.fromkeys(["coverage", "discrimination", "minimal_overlap", "non_redundancy"], 0) | {"uniqueness": 3}
    result = topics.measure(FRUIT, labeling((["apple"], [0, 1]), (["plum"], [2, 3])), weights=weights)
    assert result.measures["phrases"]["relevance"] == close(6 * (0.5 + 3) / 4)


def test_synonyms_are_redundant(topics):
    clusters = labeling((["pie", "pies", "tart", "cider"], [0, 1]))
    plain, listed = (topics.measure(FRUIT, clusters, synonyms=synonyms) for synonyms in ([], ["pie, tart"]))
    assert [one.clusters[0].labels[0].measures["non_redundancy"] for one in (plain, listed)] == close([2 / 3, 1 / 3])
    assert [one.measures["terms"]["irredundancy"] for one in (plain, listed)] == close([5 / 6, 3 / 6])


def test_hierarchical_consistency_counts_children_that_imply_their_parent(topics):
    children = labeling((["cider"], [1]), (["pie"], [0, 2]), (["apple"], [0, 1]))
    result = topics.measure(FRUIT, [{"labels": ["apple"], "documents": [0, 1, 2, 3], "clusters": children}])
    assert result.measures["terms"]["hierarchical_consistency"] == close((1 + 1 / 2 + 0) / 3)


def test_measures_between_clusters_are_null_for_one_cluster_and_all_for_none(topics):
    one, none = (topics.measure(FRUIT, clusters).measures for clusters in (labeling((["apple"], [0, 1])), []))
    assert (one["terms"]["uniqueness"], one["phrases"]["discrimination"], one["terms"]["coverage"]) == (None, None, 1)
    assert {*none["terms"].values(), *none["phrases"].values()} == {None}


def test_a_result_measured_again_has_the_same_measures(topics):
    result = topics.cluster(three_topics())
    assert topics.measure(three_topics(), result.to_dict()["clusters"]).measures == result.measures


@pytest.mark.parametrize(
    ("clusters", "cause"),
    [
        ([{"labels": ["a"], "documents": [4]}], "positions run from 0 to 3"),
        ([{"labels": [], "documents": [0]}], "needs 'labels'"),
        ([{"labels": ["a"]}], "needs 'documents'"),
        (["apple"], "must be a dict"),
    ],
)
def test_a_faulty_labeling_is_refused(topics, clusters, cause):
    with pytest.raises(InputError, match=cause):
        topics.measure(FRUIT, clusters)


def runs(words, longest):
    return st.lists(st.sampled_from(words), min_size=1, max_size=longest).map(tuple)


TREES = ["oak", "elm", "fir", "yew"]


@given(
    st.lists(runs(TREES, 7), min_size=6, max_size=6),
    st.lists(
        st.tuples(
            st.lists(runs([*TREES, "ash"], 2), min_size=1, max_size=3, unique=True),
            st.sets(st.integers(0, 5), min_size=1),
        ),
        min_size=1,
        max_size=4,
    ),
)
def test_the_measures_equal_their_slow_definitions(topics, documents, clusters):
    given_clusters = labeling(*(([" ".join(label) for label in labels], members) for labels, members in clusters))
    result = topics.measure(map(" ".join, documents), given_clusters, language="en")
    expected = slow_measures.term_measures(documents, clusters)
    assert {name: result.measures["terms"][name] for name in expected} == close(expected)
    for at, cluster in enumerate(result.clusters):
        for words, label in zip(clusters[at][0], cluster.labels, strict=True):
            expected = slow_measures.phrase_measures(documents, clusters, at, words)
            if expected["coverage"] is None:
                # Its meaning then decides which documents count as having the label.
                expected = {"uniqueness": expected["uniqueness"]}
            assert {name: label.measures[name] for name in expected} == close(expected)
