"""Each signal of the default and of the confidence has a case that comes out worse without it."""

import random

import pytest

from es_topiclabel.measures import fitted
from es_topiclabel_semantic.weights import WEIGHTS
from tests.core.judged import LISTS, TOPICS, documents_of, options_of, quality, true_topics
from tests.core.snippets import about

BANK, NEWS, JAGUAR, CODE, SHOP, GERMAN, MIXED, ARTICLES = LISTS


def on(judged, **options):
    return lambda: quality(judged, **options)


def joined(*lists):
    return {"query": "", "topics": {names: texts for one in lists for names, texts in one["topics"].items()}}


def names(right, texts, others=()):
    """Whether these texts get the right name beside some others."""
    documents = [{"text": text, "group": "ours"} for text in texts]
    documents += [{"text": text, "group": "others"} for text in (*others, *about("violin", 8))]

    def is_right():
        clusters = TOPICS.cluster(documents, fields="text", group_by="group", language="en").clusters
        return next(cluster.label for cluster in clusters if cluster.group == "ours") == right

    return is_right


def lengthened(judged):
    """Each text goes on with sixty made-up words that are on no topic."""
    words = ["".join(random.Random(seed).choices("bdfgklmnprstvz", k=3)) + "ora" for seed in range(400)]
    topics = {
        names: "\n".join(" ".join([text, *random.Random(text).choices(words, k=60)]) for text in texts.splitlines())
        for names, texts in judged["topics"].items()
    }
    return {**judged, "topics": topics}


def confidence(judged, label, topic, count=None):
    members = sorted(list(true_topics(judged).values())[topic])[:count]
    clusters = [{"labels": [label], "documents": members}]
    return TOPICS.measure(documents_of(judged), clusters, **options_of(judged)).clusters[0].confidence


def trusts(*case):
    return lambda: confidence(*case)


def doubts(*case):
    return lambda: -confidence(*case)


WORDS_ONLY = {"embedder": "none"}
PLACES = ["garden", "cellar", "loft", "garage", "shed", "porch", "attic", "yard"]
CASES = {
    "cores.vector_share": on(SHOP),
    "cores.subject_share": on(lengthened(NEWS), **WORDS_ONLY),
    "cores.resolution": on(joined(BANK, CODE)),
    "cores.name_worth": on(joined(JAGUAR, MIXED)),
    "subjects.common_share": on(SHOP),
    "name.precision": names(
        "hose",
        [f"Pump for the {place}, and a hose" for place in PLACES[:5]] + ["Pump for the porch"],
        [f"{text} Pump." for text in about("tennis", 6)],
    ),
    "name.compound": names(
        "water pump", [f"A {'water ' * (at < 5)}pump in the {one}" for at, one in enumerate(PLACES)]
    ),
    "name.subject_in_long_text": on(lengthened(ARTICLES), group_by="topic"),
    "name.subject_beside_phrase": on(JAGUAR),
    "name.fragment": names("New York", [f"A {one} in {'New ' * (at < 7)}York" for at, one in enumerate(PLACES)]),
    "name.report": on(BANK),
    "name.truth": on(ARTICLES, **WORDS_ONLY),
    "name.fit": on(NEWS, group_by="topic", **WORDS_ONLY),
    "name.mention": on(CODE, **WORDS_ONLY),
    "name.cosine": on(BANK),
    "name.is_subject": on(ARTICLES, **WORDS_ONLY),
    "members.closeness": on(GERMAN, params={"broader_names": False}),
    "members.core": on(MIXED),
    "support.carrier": trusts(CODE, "Docker", 2),
    "support.subject": trusts(SHOP, "Kitchenware", 0),
    "support.affinity_to_carriers": trusts(CODE, "svn", 0),
    "support.as_close_as_carriers": trusts(CODE, "svn", 0),
    "support.cosine": trusts(SHOP, "footwear", 1),
    "support.has_cosine": doubts(SHOP, "submarines", 1),
    "support.mention_in_long_text": doubts(ARTICLES, "council", 0),
    "support.several_words": doubts(SHOP, "leather ankle boots", 1),
    "form.is_phrase": trusts(CODE, "Docker", 2),
    "form.is_filler": doubts(CODE, "information", 2),
    "form.several_words": trusts(MIXED, "Los Angeles", 1),
    "form.subject": trusts(GERMAN, "Sport", 0),
    "form.cosine": trusts(CODE, "Docker", 2),
    "form.has_cosine": doubts(SHOP, "stuff", 1),
    "truth.support": trusts(CODE, "Docker", 2),
    "truth.weakest_third": trusts(CODE, "Docker", 2),
    "truth.smallness": doubts(SHOP, "Shoes", 1, 2),
    "truth.support_if_small": doubts(CODE, "Docker", 2, 2),
}


@pytest.mark.parametrize("signal", CASES)
def test_a_case_comes_out_worse_without_the_signal(signal, monkeypatch):
    table, name = signal.split(".")
    with_it = CASES[signal]()
    monkeypatch.setitem((WEIGHTS | fitted.weights())[table], name, 0.0)
    assert CASES[signal]() < with_it


def test_every_signal_has_a_case():
    tables = {"name": WEIGHTS["name"], **fitted.weights()}
    assert {f"{table}.{name}" for table in tables for name in tables[table] if name != "bias"} <= set(CASES)
