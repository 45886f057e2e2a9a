"""The loops against slow, obvious versions. CI runs this compiled, as plain Python, and under AddressSanitizer."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import linkage
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist, squareform

from es_topiclabel import TopicLabeler
from es_topiclabel.base.loops.matrices import paired_products
from es_topiclabel.base.loops.words import number_words
from es_topiclabel.plugin import Matrix, analyse_texts, count_pairs, membership, sum_rows
from es_topiclabel_semantic.loops.choosing import average_linkage, mentions, shortlist, uses_inside

SEEDS, SIZES = st.integers(0, 2**32 - 1), st.integers(0, 9)
WORDS = ["violin", "Violin", "violins", "kayak", "paddle", "red", "of", "not", ",", "."]
TEXTS = st.lists(st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join), min_size=1, max_size=8)
AWKWARD = st.sampled_from([*"\x00\x1e\x85\u3000\ufeff\ud800\udfff\U0010ffff|¦-'. \n", "a", "ab", "C++", "<b>", "東京"])
ANY_TEXT = st.lists(AWKWARD | st.text(max_size=4), max_size=30).map("".join)


def random_table(seed, *shape):
    random = np.random.default_rng(seed)
    return (random.integers(1, 9, shape) / 4 * (random.random(shape) < 0.5)).astype(np.float32)


def bare(table):
    return Matrix.of(csr_array(table))


def corpus_of(texts):
    [(corpus, _)] = analyse_texts(texts, language="en", embedder="none")
    return corpus


@given(st.lists(st.tuples(SIZES, SIZES)))
def test_pairs_are_counted(pairs):
    rows, columns, counts = count_pairs(*np.array(pairs, dtype=int).reshape(-1, 2).T)
    assert list(zip(zip(rows, columns, strict=True), counts, strict=True)) == sorted(Counter(pairs).items())


@given(SEEDS, SIZES, SIZES, st.integers(0, 40))
def test_products_are_numpys(seed, rows, inner, columns):
    left, right = random_table(seed, rows, inner), random_table(seed + 1, inner, columns)
    for product in (bare(left) @ right, bare(left) @ bare(right), bare(left).through(bare(right)) @ np.eye(columns)):
        assert np.array_equal(product, left @ right)
    assert np.array_equal(bare(left).transposed().toarray(), left.T)
    pairs = random_table(seed + 2, rows, columns)
    assert np.array_equal(paired_products(bare(left), bare(right.T), bare(pairs)), (left @ right)[pairs > 0])


@pytest.mark.parametrize("row", [3, -9, 2**31 - 1])
def test_a_row_that_does_not_exist_is_an_error(row):
    table, rows = np.ones((3, 4), np.float32), [np.array([row])]
    with pytest.raises(IndexError):
        sum_rows(csr_array(table), rows)
    with pytest.raises(IndexError):
        membership(rows, 3) @ table


@settings(max_examples=500)
@given(ANY_TEXT)
def test_any_text_is_split_as_python_splits_it(text):
    numbers, words = number_words(text)
    assert [words[number] for number in numbers] == text.split()
    assert words == list(dict.fromkeys(text.split()))


@given(st.lists(ANY_TEXT, min_size=1, max_size=6), TEXTS)
def test_any_texts_are_clustered_and_none_is_lost(odd, plain):
    result = TopicLabeler().cluster(odd + plain + odd, language="en")
    members = [*result.unassigned, *(member for cluster in result.clusters for member in cluster.documents)]
    assert sorted(member.position for member in members) == list(range(2 * len(odd) + len(plain)))


@given(TEXTS)
def test_phrases_are_the_runs_that_repeat(texts):
    corpus = corpus_of(texts)
    phrases, terms, segments = corpus.phrases, corpus.tokens.term.tolist(), corpus.tokens.segment
    spans = [(at, at + length) for length in range(1, 6) for at in range(len(terms) - length + 1)]
    runs = Counter(tuple(terms[start:end]) for start, end in spans if segments[start] == segments[end - 1])
    occurring = phrases.frequency.nonzero()[0]
    found = {phrases.terms(phrase): phrases.frequency[phrase] for phrase in occurring}
    assert found == {run: count for run, count in runs.items() if phrases.includes(run, count)}
    padded = np.array([[*run, *[-1] * (5 - len(run))] for run in runs], dtype=int).reshape(-1, 5)
    for run, number in zip(runs, phrases.numbers(padded), strict=True):
        assert phrases.terms(number) == run if run in found else number < 0 or not phrases.frequency[number]
    spelt = phrases.texts(occurring)
    assert corpus.containing(spelt).sum(axis=1).tolist() == phrases.frequency[occurring].tolist()


def test_a_phrase_is_spelt_as_most_often_or_as_in_the_given_rows():
    corpus = corpus_of(["a red kayak", "my red kayak", "two red kayaks"])
    [phrase] = (corpus.phrases.length == 2).nonzero()[0]
    assert corpus.phrases.text(phrase) == "red kayak"
    assert corpus.phrases.text(phrase, np.array([corpus.texts.index("two red kayaks")])) == "red kayaks"


@given(SEEDS, st.integers(2, 30))
def test_linkage_is_scipys(seed, count):
    def nodes(merges):
        members = [frozenset([leaf]) for leaf in range(count)]
        members.extend(members[int(left)] | members[int(right)] for left, right, *_ in merges)
        return dict(zip(members[count:], (merge[2] for merge in merges), strict=True))

    distances = pdist(np.random.default_rng(seed).random((count, 3)))
    assert nodes(average_linkage(squareform(distances))) == pytest.approx(nodes(linkage(distances, "average")))


@pytest.mark.parametrize("distance", [0.0, np.nan, np.inf])
def test_linkage_ends_whatever_the_distances(distance):
    assert len(average_linkage(np.full((7, 7), distance))) == 6


@given(SEEDS, st.lists(st.lists(st.integers(0, 5), min_size=1, max_size=3, unique=True), min_size=1, max_size=6))
def test_a_mention_is_the_mean_of_all_a_names_words(seed, names):
    prominence = random_table(seed, 7, 6)
    words = np.array([[*name, *[-1] * (3 - len(name))] for name in names]).T
    by_term = bare(np.eye(6)[:, words[0]])
    found = Matrix(*mentions(bare(prominence), by_term, words, 7 * len(names)), (7, len(names))).toarray()
    expected = [[row[name].clip(max=1).mean() * row[name].all() for name in names] for row in prominence]
    assert found == pytest.approx(np.array(expected))


@given(SEEDS, st.integers(1, 4), st.booleans())
def test_the_shortlist_has_the_best_names_of_each_group(seed, count, takes_rare):
    members, uses = np.sign(random_table(seed, 4, 6)), random_table(seed + 1, 6, 8)
    odds, overall = np.random.default_rng(seed).random(8) * np.arange(8), uses.sum(axis=0, dtype=float)
    inside, expected = members @ uses, []
    for group, own in enumerate(inside):
        least = 0 if takes_rare and own[odds > 0].max() <= 1 else 1
        merit = odds * own**1.5 / (2 * members[group].sum() + overall + 1e-12) * (own > least)
        expected += [(group, name) for name in (-merit).argsort()[:count] if merit[name]]
    groups, names = shortlist(bare(members), bare(uses), odds, overall, count, takes_rare)
    assert list(zip(groups, names, strict=True)) == expected
    assert np.array_equal(uses_inside(bare(members), bare(uses), groups, names), inside[groups, names])
