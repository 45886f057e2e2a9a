import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.special import softmax
from sklearn.ensemble import AdaBoostClassifier
from sklearn.feature_selection import mutual_info_classif
from sklearn.naive_bayes import ComplementNB, MultinomialNB
from sklearn.svm import LinearSVC

from es_topiclabel import InputError, OptionError
from es_topiclabel_external import build_taxonomy, material
from es_topiclabel_external.knowledge import Forks
from es_topiclabel_external.learning.classifiers import CLASSIFIERS
from es_topiclabel_external.learning.selection import select_terms
from tests.taxonomy.topics import EXAMPLES, UNSEEN


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_every_classifier_learns_from_words_alone(name, built, classifier, monkeypatch):
    monkeypatch.setattr("es_topiclabel_external.learning.classifiers.BOOSTING_ROUNDS", 20)
    labels = name(*UNSEEN.values(), taxonomy=built(classifier=classifier, embedder="none"))
    assert [label.text for label in labels] == list(UNSEEN)


@pytest.mark.parametrize("selection", ["odds_ratio", "chi2", "information_gain"])
def test_every_selection_keeps_the_telling_words(selection):
    # The first three words each mark one category; the others are noise.
    choices = np.arange(90) % 3
    words = np.random.default_rng(0).random((90, 40)) < 0.3
    words[:, :3] = np.eye(3)[choices] * (np.arange(90) < 60)[:, None]
    assert select_terms(csr_array(words.astype(np.float32)), choices, selection, 3).tolist() == [0, 1, 2]
    assert build_taxonomy(EXAMPLES, selection=selection, features=60, embedder="none").accuracy > 0.4


def random_words(choice_count):
    generator, choices = np.random.default_rng(1), np.arange(120) % choice_count
    is_present = generator.random((120, 30)) < 0.5 * generator.random((choice_count, 30))[choices]
    return csr_array((is_present * generator.random((120, 30))).astype(np.float32)), choices


def test_information_gain_is_scikit_learns():
    words, choices = random_words(3)
    expected = np.sort((-mutual_info_classif(words.sign(), choices, discrete_features=True)).argsort()[:8])
    assert select_terms(words, choices, "information_gain", 8).tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("classifier", "estimator", "choice_count"),
    [
        ("complement_nb", ComplementNB(alpha=0.3), 4),
        ("multinomial_nb", MultinomialNB(alpha=0.05), 4),
        ("svm", LinearSVC(C=0.3), 2),
        ("svm", LinearSVC(C=0.3), 4),
        ("adaboost", AdaBoostClassifier(n_estimators=100, random_state=0), 2),
    ],
)
def test_the_linear_form_decides_as_scikit_learn_does(classifier, estimator, choice_count):
    words, choices = random_words(choice_count)
    weights, bias = CLASSIFIERS[classifier](words, choices)
    words = words.sign() if classifier == "adaboost" else words
    assert (words @ weights.T + bias).argmax(axis=1).tolist() == estimator.fit(words, choices).predict(words).tolist()


@given(st.lists(st.floats(-20, 20), min_size=5, max_size=5))
def test_a_categorys_probability_is_the_product_along_its_path(scores):
    # The root chooses between a leaf and a fork with three leaves.
    routes = csr_array(np.array([[1, 0, 0, 0, 0], [0, 1, 1, 0, 0], [0, 1, 0, 1, 0], [0, 1, 0, 0, 1]]))
    top, below = softmax(scores[:2]), softmax(scores[2:])
    followed = Forks(np.array([0, 2]), routes).follow(np.array([scores]))
    assert np.exp(followed[0]) == pytest.approx([top[0], *(top[1] * below)])


def test_accuracy_is_measured_on_documents_that_were_held_out():
    real = build_taxonomy(EXAMPLES)
    categories = random.Random(0).sample([one["category"] for one in EXAMPLES], len(EXAMPLES))
    noise = build_taxonomy([{**one, "category": path} for one, path in zip(EXAMPLES, categories, strict=True)])
    assert real.held_out == len(EXAMPLES)
    assert real.accuracy > 0.85
    assert noise.accuracy < 0.4
    by_name = {concept.name: concept for concept in real.concepts}
    assert by_name["Sports"].documents == 20
    assert by_name["Sports"].accuracy >= (by_name["Tennis"].accuracy + by_name["Football"].accuracy) / 2


def test_an_inner_category_can_have_documents_of_its_own(name, built):
    moved = [{**one, "category": one["category"].replace("Food/Baking", "Food")} for one in EXAMPLES]
    # A category and its child never name siblings, so each is asked for beside another topic.
    taxonomy = built(moved)
    food, wine = (name(UNSEEN[topic], UNSEEN["Tennis"], taxonomy=taxonomy)[0] for topic in ("Baking", "Wine"))
    assert (food.text, food.origin["backed_off"], wine.text) == ("Food", False, "Wine")


def test_order_and_repeats_do_not_change_the_file(built):
    assert built(max_per_category=6).read_bytes() == built(EXAMPLES[::-1] * 2, max_per_category=6).read_bytes()


def test_the_cap_falls_to_keep_the_total_within_its_limit(monkeypatch):
    monkeypatch.setattr(material, "MAX_DOCUMENTS", 24)
    sizes = [one.documents for one in build_taxonomy(EXAMPLES).concepts if len(one.path) == 2]
    assert sizes == [4] * 5


def test_too_many_categories_are_refused():
    with pytest.raises(InputError, match="More than 2,000 categories"):
        build_taxonomy({"category": f"c{number}", "text": "word"} for number in range(10**9))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"clasifier": "svm"}, "Did you mean 'classifier'"),
        ({"features": 0}, "features"),
        ({"embedder": "x"}, "embedder"),
    ],
)
def test_wrong_settings_are_named(settings, message):
    with pytest.raises(OptionError, match=message):
        build_taxonomy(EXAMPLES, **settings)
