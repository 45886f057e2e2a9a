"""A name is a promise about its members, and the confidence says how good the promise is. Texts are model-written."""

import pytest

from es_topiclabel import TopicLabeler
from es_topiclabel.plugin import Label, Labeler, general_subjects
from tests.core.judged import LISTS, documents_of, true_topics
from tests.core.snippets import about, by_label, labels, three_topics

BANK, NEWS, JAGUAR, CODE, SHOP, GERMAN, MIXED, ARTICLES = LISTS


def texts_of(judged):
    return [document["text"] for document in documents_of(judged)]


def judge(topics, texts, label, members, **options):
    return topics.measure(texts, [{"labels": [label], "documents": members}], **options).clusters[0]


def test_a_group_that_no_phrase_covers_gets_a_broad_name_that_says_where_it_is_from(topics):
    found = {cluster.label: cluster for cluster in topics.cluster(texts_of(SHOP)).clusters}
    assert found["Jewellery"].labels[0].origin == {
        "source": "taxonomy",
        "taxonomy": "general",
        "concept": "jewellery",
        "path": ["Fashion", "Jewellery"],
    }
    assert found["dog"].labels[0].origin is None


def test_broad_names_come_in_the_lists_language(topics):
    assert "Politik" in labels(topics.cluster(documents_of(GERMAN), group_by="topic", fields="text", language="de"))


def test_names_can_be_from_the_text_only(topics):
    result = topics.cluster(texts_of(SHOP), params={"broader_names": False})
    text = " ".join(texts_of(SHOP)).lower()
    assert result.clusters
    assert all(label.text.lower() in text for cluster in result.clusters for label in cluster.labels)


def test_asking_for_the_general_taxonomy_prefers_its_names(topics):
    texts = about("tennis", 10) + about("football", 10)
    asked, plain = (topics.cluster(texts, taxonomy=taxonomy) for taxonomy in ("general", None))
    assert labels(plain) == ["football", "tennis"]
    assert [cluster.labels[0].origin["taxonomy"] for cluster in asked.clusters] == ["general", "general"]


@pytest.mark.parametrize("language", ["en", "de", "es", "fr", "tr", "zh"])
def test_the_general_taxonomy_is_a_tree_of_distinct_names_with_cues(language):
    subjects = general_subjects(language)
    assert len({subject.name for subject in subjects}) == len(subjects) > 300
    assert all(subject.path[-1] == subject.name and subject.description and subject.cues for subject in subjects)


def test_what_people_report_and_ask_names_a_topic(topics):
    assert "card declined" in labels(topics.cluster(texts_of(BANK)))


def test_siblings_that_mean_the_same_are_one_topic(topics):
    assert true_topics(CODE)["Subversion, svn, version control"] in by_label(topics.cluster(texts_of(CODE))).values()
    charges = ["what is the charge for a transfer abroad", "why is there a monthly charge on it"]
    charges += ["is there a charge for withdrawals", "I paid a hidden charge", "can the late charge be refunded"]
    assert len({"fee", "charge"} & set(labels(topics.cluster(texts_of(BANK) + charges)))) == 1


def test_a_hit_that_the_name_is_not_true_of_is_let_go(topics):
    result = topics.cluster([*about("espresso", 12), *about("kayak", 12), "A mortgage broker must disclose every fee."])
    assert [member.position for member in result.unassigned] == [24]


def test_nonsense_has_a_low_confidence_and_relevance(topics):
    right, nonsense = (
        judge(topics, three_topics(), name, range(20)) for name in ("espresso", "Purple banana insurance")
    )
    assert right.confidence > 0.8 > 0.1 > nonsense.confidence
    assert right.labels[0].measures["relevance"] > nonsense.labels[0].measures["relevance"]


def test_a_name_that_no_hit_contains_is_judged_by_its_meaning(topics):
    cluster = judge(topics, texts_of(SHOP), "Kitchenware", range(6))
    assert cluster.confidence > 0.7
    assert cluster.labels[0].measures["coverage"] is not None


@pytest.mark.parametrize("label", ["of the", "information", "kayak"])
def test_a_fragment_a_filler_or_the_query_is_not_trusted(topics, label):
    texts = [f"Information of the {text}" for text in about("kayak", 10)] + about("violin", 10)
    assert judge(topics, texts, label, range(10), query="kayak").confidence < 0.4


def test_a_passing_mention_says_less_than_one_in_the_lead(topics):
    bodies = [" ".join(about("baking", 30)[at::6]) for at in range(6)]
    early, late = (
        [form.format(body=body, at=at) for at, body in enumerate(bodies)] + about("violin", 6)
        for form in ("Zeppelin {at}. {body}", "{body} Then {at} saw a zeppelin {at}.")
    )
    assert judge(topics, early, "zeppelin", range(6)).confidence > judge(topics, late, "zeppelin", range(6)).confidence


def test_every_labeler_and_level_gets_a_confidence_even_without_the_measures(topics):
    result = topics.cluster(three_topics(), algorithm="stc", depth=2, compare=["wcc"], measures=False)
    everyone = [one for cluster in result.clusters for one in (cluster, *cluster.clusters)]
    assert all(0 <= cluster.confidence <= 1 for cluster in everyone)
    assert result.compare["wcc"].confidences


def test_min_confidence_hides_weak_topics_and_frees_their_hits():
    class Careless(Labeler):
        name, paradigm = "careless", "keyword"

        def label(self, corpus, groups, request):
            return [[Label("kayak" if "kayak" in corpus.texts[group.rows[0]] else "submarine")] for group in groups]

    texts = about("kayak", 10) + about("violin", 10)
    result = TopicLabeler(plugins=[Careless]).cluster(texts, labeler="careless", min_confidence=0.5)
    assert labels(result) == ["kayak"]
    assert [member.position for member in result.unassigned] == list(range(10, 20))


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("original", ["Bank of England", "NASA budget", "iOS apps", "solar panels"]),
        ("sentence", ["Bank of England", "NASA budget", "Solar panels", "iOS apps"]),
        ("title", ["Bank of England", "NASA Budget", "Solar Panels", "iOS Apps"]),
        ("lower", ["Bank of England", "NASA budget", "iOS apps", "solar panels"]),
    ],
)
def test_label_case_spares_names_and_acronyms(topics, case, expected):
    names = {"solar panels": "solar panels", "kayak": "NASA budget", "violin": "iOS apps", "tennis": "Bank of England"}
    texts = [text for topic, name in names.items() for text in about(topic, 8, name)]
    assert labels(topics.cluster(texts, label_case=case)) == expected


def test_lower_case_undoes_the_capitals_of_headlines_and_broad_names(topics):
    texts = [text.title() for text in about("heat pump", 8) + about("kayak", 8)]
    assert labels(topics.cluster(texts, label_case="lower")) == ["heat pump", "kayak"]
    assert "jewellery" in labels(topics.cluster(texts_of(SHOP), label_case="lower"))


@pytest.mark.parametrize("default", [{"labeler": "auto"}, {"labels_per_cluster": 3}, {"algorithm": "auto"}])
@pytest.mark.parametrize("judged", [BANK, JAGUAR, SHOP], ids=["bank", "jaguar", "shop"])
def test_naming_a_default_changes_nothing(topics, judged, default):
    named, plain = (topics.cluster(texts_of(judged), **options).to_dict() for options in (default, {}))
    assert named | {"took_ms": 0} == plain | {"took_ms": 0}


def test_short_answers_that_many_give_alike_are_topics(topics):
    result = topics.cluster(["Slow delivery"] * 10 + about("kayak", 8) + about("violin", 8))
    assert by_label(result)["Slow delivery"] == set(range(10))


def test_blank_documents_do_not_count_against_a_name(topics):
    texts = [*about("espresso", 5), *about("kayak", 5), "", "the of", "!!!"]
    assert judge(topics, texts, "espresso", [0, 1, 2, 3, 4, 10, 11, 12]).confidence > 0.8


def test_a_name_that_denies_is_untrue_of_the_texts_that_affirm(topics):
    complaints = [f"My {one} is not waterproof" for one in ("jacket", "tent", "watch", "bag", "phone", "hat")]
    praise = [f"This {one} is truly waterproof" for one in ("camera", "torch", "speaker")]
    texts = complaints + praise + about("violin", 12)
    assert by_label(topics.cluster(texts))["not waterproof"] == set(range(6))
    assert judge(topics, texts, "not waterproof", [6, 7, 8]).confidence < 0.1


def test_copies_do_not_turn_a_topics_own_sentence_into_a_slogan(topics):
    parts = ["crema", "grinder", "roast", "tamper", "milk"]
    machines = [
        {"title": f"Espresso machine {one}", "text": f"Brewing on an espresso machine: {one}."} for one in parts
    ]
    documents = [*machines, *machines[:4], *({"text": text} for text in about("violin", 8))]
    assert labels(topics.cluster(documents)) == ["espresso machine", "violin"]


def test_a_true_broader_name_beats_nonsense(topics):
    trees = ["Apple trees need pruning in winter", "Young apple trees like full sun", "Grafting old apple trees"]
    true, nonsense = (
        judge(topics, trees + about("violin", 6), name, range(3)) for name in ("Fruit growing", "Purple tax insurance")
    )
    assert true.confidence > 0.5 > 0.1 > nonsense.confidence
    assert true.labels[0].measures["relevance"] > nonsense.labels[0].measures["relevance"]


def test_without_vectors_a_name_that_no_hit_has_a_word_of_has_no_confidence(topics):
    known, unknown = (
        judge(topics, three_topics(), name, range(20), embedder="none") for name in ("espresso", "Coffee")
    )
    assert known.confidence > 0.6
    assert unknown.confidence is None


def facet_quality(topics, *groups):
    clusters = [{"labels": [name], "documents": members} for name, members in groups]
    return topics.measure(three_topics(), clusters).measures["facet"]["quality"]


def test_the_facets_figure_falls_with_catch_alls_twins_and_little_coverage(topics):
    espresso, kayak, violin = ("espresso", range(20)), ("kayak", range(20, 40)), ("violin", range(40, 60))
    good = facet_quality(topics, espresso, kayak, violin)
    assert good > 0.7
    assert facet_quality(topics, ("hobby", range(56)), ("violin", range(56, 60))) < good / 2
    assert facet_quality(topics, ("espresso", range(10)), ("espressos", range(10, 20)), kayak, violin) < 0.9 * good
    assert facet_quality(topics, espresso) < 0.6 * good


def test_hiding_weak_topics_changes_no_figure_and_no_member(topics):
    texts = texts_of(SHOP)
    whole = topics.cluster(texts, compare=["wcc"])
    least = sorted(cluster.confidence for cluster in whole.clusters)[1]
    strong = topics.cluster(texts, compare=["wcc"], min_confidence=least, keep_topics=True)
    assert len(strong.clusters) == len(whole.clusters) - 1
    assert by_label(whole) | by_label(strong) == by_label(whole)
    assert (strong.measures, strong.compare["wcc"].measures) == (whole.measures, whole.compare["wcc"].measures)
    assert by_label(topics.cluster(texts, topics=strong.topic_set)) == by_label(strong)
