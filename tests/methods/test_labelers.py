"""Each labeler against a slow reading of its definition."""

import math
from collections import Counter

import pytest
from hypothesis import given, strategies
from scipy.stats import chisquare

from tests.methods.lists import THREE_TOPICS, as_texts, clusterings, label_groups, runs, topics, word_counts


def labels_of(clustering, labeler, count=100, **params):
    return label_groups(map(as_texts, clustering), labeler, labels_per_cluster=count, params=params)


@given(clusterings, strategies.integers(1, 4))
def test_wcc_gives_a_word_only_to_the_k_clusters_where_it_is_most_frequent(clustering, k):
    counts = list(map(word_counts, clustering))
    labelings = labels_of(clustering, "wcc", k=k)
    for word in sum(counts, Counter()):
        frequencies = sorted((count[word] for count in counts if word in count), reverse=True)
        assert sorted((labels[word] for labels in labelings if word in labels), reverse=True) == frequencies[:k]


@pytest.mark.parametrize(("terms", "shown", "warnings"), [(2, 2, 0), (4, 3, 1)])
def test_wcc_gives_l_terms_or_says_why_not(terms, shown, warnings):
    result = topics.cluster(["plum kiwi fig lemon"] * 2, algorithm="kmeans", labeler="wcc", params={"l": terms})
    assert (len(result.clusters[0].labels), len(result.warnings)) == (shown, warnings)


def test_wcc_does_not_depend_on_how_many_words_are_sorted_at_a_time(monkeypatch):
    options = {"fields": "text", "algorithm": "kmeans", "labeler": "wcc"}
    at_once = topics.cluster(THREE_TOPICS, **options).clusters
    monkeypatch.setattr("es_topiclabel_data_centric.wcc.BLOCK_CELLS", 7)
    assert topics.cluster(THREE_TOPICS, **options).clusters == at_once


@given(clusterings)
def test_fpw_multiplies_frequency_by_predictiveness(clustering):
    counts = list(map(word_counts, clustering))
    overall = sum(counts, Counter())
    for count, labels in zip(counts, labels_of(clustering, "fpw"), strict=True):
        expected = {word: (count[word] / count.total()) ** 2 / (overall[word] / overall.total()) for word in count}
        assert labels == pytest.approx(expected, abs=1e-5)


@given(clusterings)
def test_chi2_withholds_the_words_that_the_test_finds_evenly_spread(clustering):
    counts = list(map(word_counts, clustering))
    overall = sum(counts, Counter())

    def is_own(word, own):
        observed = [count[word] for count in counts]
        expected = [overall[word] * count.total() / overall.total() for count in counts]
        is_uneven = own[word] == overall[word] or chisquare(observed, expected).pvalue < 0.3
        return is_uneven and own[word] * overall.total() >= overall[word] * own.total()

    for count, labels in zip(counts, labels_of(clustering, "chi2", significance=0.3), strict=True):
        regular = {word: score for word, score in labels.items() if score >= 1}
        assert regular == {word: count[word] for word in count if is_own(word, count)}


def test_chi2_names_a_parent_by_what_its_children_share():
    texts = ["sport football football football"] * 10 + ["sport tennis tennis tennis"] * 10 + ["bread oven"] * 10
    result = topics.cluster(texts, algorithm="kmeans", labeler="chi2", max_clusters=2, depth=2)
    assert result.clusters[0].label == "sport"
    assert {child.label for child in result.clusters[0].clusters} == {"football", "tennis"}


@given(clusterings)
def test_rsp_counts_the_repeated_strings_that_no_longer_one_covers(clustering):
    for cluster, labels in zip(clustering, labels_of(clustering, "rsp"), strict=True):
        counts = Counter(run for words in cluster for run in runs(words))
        expected = Counter()
        for words in cluster:
            spans = [(a, b) for a in range(len(words)) for b in range(a + 1, len(words) + 1)]
            repeated = [(a, b) for a, b in spans if counts[tuple(words[a:b])] > 1]
            for a, b in repeated:
                if sum(c <= a and b <= d for c, d in repeated) == 1:
                    expected[" ".join(words[a:b])] += b - a
        assert {text: score for text, score in labels.items() if score >= 1} == expected


@given(clusterings)
def test_informativeness_is_the_pointwise_divergence_from_the_rest(clustering):
    # Words parted by commas form no phrases, so each word is one candidate.
    groups = [[", ".join(words[:3]) for words in cluster] for cluster in clustering]
    counts = [word_counts(words[:3] for words in cluster) for cluster in clustering]
    overall = sum(counts, Counter())
    labelings = label_groups(groups, "informativeness", labels_per_cluster=100, params={"smoothing": 1e-9})
    for count, labels in zip(counts, labelings, strict=True):
        rest = overall - count
        for word in count & rest:
            inside, outside = count[word] / count.total(), rest[word] / rest.total()
            if inside > 1.01 * outside:
                assert labels[word] == pytest.approx(inside * math.log(inside / outside), abs=1e-5)


def test_keyword_and_contrastive_labelers_differ_on_a_word_that_all_clusters_share():
    groups = [[f"The pump of a {thing}", f"A {thing} has a pump", "pump"] * 3 for thing in ("bicycle", "pond", "heart")]
    assert [next(iter(labels)) for labels in label_groups(groups, "noun_phrases")] == ["pump"] * 3
    assert [next(iter(labels)) for labels in label_groups(groups, "informativeness")] == ["bicycle", "pond", "heart"]


def test_noun_phrases_are_whole_and_hold_no_verb():
    texts = ["Los Angeles offers sun", "Los Angeles offers films", "Hotels offering Los Angeles"]
    [labels] = label_groups([texts], "noun_phrases")
    assert next(iter(labels)) == "Los Angeles"
    assert not any("offer" in text for text in labels)


def title_labels(documents, **params):
    documents = [{**document, "group": 1} for document in documents]
    result = topics.cluster(documents, group_by="group", labeler="title", params=params)
    return [label.text for label in result.clusters[0].labels]


def test_title_takes_the_central_title_without_markup_or_site_name():
    documents = [
        {"Title": "<em>Salt</em> &amp; pepper | Cook Weekly", "text": "How salt and pepper season a soup"},
        {"Title": "Soup", "text": "A soup needs salt"},
        {"Title": "Mills", "text": "Grind the pepper"},
    ]
    assert title_labels(documents, central_documents=1)[0] == "Salt & pepper"


def test_title_prefers_a_keyword_that_central_documents_agree_on():
    titles = ("Cats that hunt at night", "Cats of the savanna", "Why cats roar")
    documents = [{"title": title, "labels": "big cats; zoo"} for title in titles]
    assert title_labels(documents, keyword_fields=["labels"])[0] == "big cats"


def test_title_cuts_the_opening_of_a_document_without_one():
    assert title_labels([{"text": "Tidal power turns the sea into current. More follows."}], max_words=2)[0] == (
        "Tidal power"
    )
