"""The options `keep_topics` and `topics`. The texts are model-written."""

import json
import random

import pytest

from es_topiclabel import Result, TopicLabeler, TopicSet
from es_topiclabel.plugin import Embedder
from es_topiclabel.sources import sample
from tests.support import shop

NEW = ["A tamper and fresh beans for the barista", "New paddles for a kayak", "Rosin for the bow", "Tax return forms"]


def places(result):
    """For each position, its keys with their strengths."""
    found = {member.position: {} for member in result.unassigned}
    clusters = list(result.clusters)
    for cluster in clusters:
        clusters += cluster.clusters
        for member in cluster.documents:
            found.setdefault(member.position, {})[cluster.key] = member.strength
    return [found[position] for position in sorted(found)]


def keys(result):
    return [list(one) for one in places(result)]


def test_new_documents_go_to_their_topic_or_to_none(topics, kept):
    result = topics.cluster(NEW, topics=kept)
    assert keys(result) == [["espresso"], ["kayak"], ["violin"], []]
    assert all(0 < strength <= 1 for one in places(result) for strength in one.values())
    assert [(one.label, one.confidence) for one in result.clusters] == [
        (one.label, one.confidence) for one in kept.topics
    ]
    assert not topics.cluster(NEW, topics=kept, assign_all=True).unassigned


def test_a_set_is_taken_as_an_object_a_dict_or_a_path(topics, kept, tmp_path):
    kept.save(path := tmp_path / "shop.topics")
    expected = places(topics.cluster(NEW, topics=kept))
    for given in (json.loads(json.dumps(kept.to_dict())), path, str(path)):
        assert places(topics.cluster(NEW, topics=given)) == expected
    assert places(TopicLabeler(topics=path).cluster(NEW)) == expected


@pytest.mark.parametrize("options", [{}, {"depth": 2}, {"embedder": "none"}, {"synonyms": ["bass, perch"]}], ids=str)
def test_a_document_gets_the_same_answer_alone_and_in_any_batch(topics, options):
    pages = [json.loads(line) for line in sample.PATH.read_text(encoding="utf-8").splitlines()]
    found = topics.cluster(pages[::2], keep_topics=True, **options).topic_set
    pages += [{"title": "Java ist eine große Insel, auf der viele Vulkane stehen"}, {"title": "BASS GUITARS"}, {}]
    options = {**options, "topics": found, "measures": False}
    together = places(topics.cluster(pages, **options))
    assert sum(map(bool, together)) > len(pages) / 2
    assert [places(topics.cluster([page], **options))[0] for page in pages] == together
    some = random.Random(0).choices(range(len(pages)), k=40)
    assert places(topics.cluster([pages[at] for at in some], **options)) == [together[at] for at in some]


def test_a_result_has_the_keys_of_its_set_and_survives_json(topics):
    result = topics.cluster(shop.products(60), keep_topics=True)
    assert [(one.key, one.label) for one in result.clusters] == [
        (one.key, one.label) for one in result.topic_set.topics
    ]
    assert Result.from_dict(json.loads(json.dumps(result.to_dict()))) == result
    assert "topic_set" not in topics.cluster(shop.products(60)).to_dict()


def test_groups_of_one_name_get_different_keys(topics):
    labeling = [{"labels": ["C++"], "documents": [0]}, {"labels": ["C#"], "documents": [1]}]
    assert [one.key for one in topics.measure(["C++ code", "C# code"], labeling).clusters] == ["c", "c-2"]


def test_many_documents_that_fit_nothing_give_a_warning(topics, kept):
    strangers = [f"Tax return form {number} and the income of a company" for number in range(20)]
    assert topics.cluster(NEW[:3] * 7 + strangers, topics=kept).warning_codes == ("stale_topics",)
    assert not topics.cluster(NEW[:3] * 7 + strangers[:2], topics=kept).warnings


def test_an_empty_list_keeps_an_empty_set_which_assigns_nothing(topics, kept):
    empty = topics.cluster([], keep_topics=True).topic_set
    assert keys(topics.cluster(NEW, topics=TopicSet.from_dict(empty.to_dict()))) == [[]] * 4
    assert not topics.cluster([], topics=kept).clusters


def test_edits_change_where_documents_go(topics, kept):
    def assigned(edited):
        return keys(topics.cluster(NEW, topics=TopicSet.from_dict(edited.to_dict())))

    assert assigned(kept.merge("kayak", "violin")) == [["espresso"], ["kayak"], ["kayak"], []]
    assert assigned(kept.merge("kayak", "violin").merge("espresso", "kayak")) == [["espresso"]] * 3 + [[]]
    assert assigned(kept.merge("kayak", "violin").delete("kayak")) == [["espresso"], [], [], []]
    assert assigned(kept.add("Taxes", ["income"])) == [["espresso"], ["kayak"], ["violin"], ["taxes"]]
    assert assigned(kept.add("Coffee", ["fresh bean"]))[0] == ["coffee"]
    assert assigned(kept.add("Paddles", parent="kayak"))[1] == ["kayak", "paddles"]
    [cluster] = topics.cluster(NEW[:1], topics=kept.rename("espresso", "Coffee")).clusters
    assert (cluster.key, cluster.label) == ("espresso", "Coffee")


def test_depth_and_min_confidence_hide_topics(topics, kept):
    edited = kept.add("Paddles", parent="kayak").annotated({"violin": {"confidence": 0.01}, "kayak": {"confidence": 1}})
    assert keys(topics.cluster(NEW[1:3], topics=edited, depth=1, min_confidence=0.5)) == [["kayak"], []]


def test_stored_vectors_assign_documents_without_telling_words(topics):
    products = [one | {"v": [float(one["topic"] == name) for name in shop.TOPICS]} for one in shop.products(60)]
    found = topics.cluster(products, fields="body", group_by="topic", vector_field="v", keep_topics=True).topic_set
    [cluster] = topics.cluster([{"body": "Nothing", "v": [0.1, 0.9, 0.0]}], topics=found).clusters
    assert found[cluster.key].category.any == ("kayak",)


def test_another_model_is_noticed(kept):
    class Other(Embedder):
        """Letters."""

        name = "letters"

        def embed(self, texts):
            return [[text.count(chr(at)) for at in range(256)] for text in texts]

    stored = kept.to_dict()
    stored["vectors"]["embedder"] = "letters"
    result = TopicLabeler(plugins=[Other]).cluster(NEW, topics=stored)
    assert result.warning_codes == ("other_model",)
    assert keys(result) == [["espresso"], ["kayak"], ["violin"], []]


def names_only(*names):
    topics = [{"key": f"t{at}", "label": name} for at, name in enumerate(names)]
    return TopicSet.from_dict({"format": "es-topiclabel topics", "version": 1, "topics": topics})


def test_a_bare_list_of_names_assigns_by_meaning(topics):
    names = names_only("Coffee making", "Paddling boats", "String instruments")
    texts = ["Fresh espresso beans", "New paddles for a kayak", "Rosin for the violin", "Tax return forms"]
    assert keys(topics.cluster(texts, topics=names)) == [["t0"], ["t1"], ["t2"], []]
    assert keys(topics.cluster(texts, topics=names.rename("t0", "Favourites"))) == [["t0"], ["t1"], ["t2"], []]


def test_a_deleted_topic_does_not_pour_its_documents_into_a_neighbour(topics):
    texts = ["Lost my credit card", "My card was stolen", "Card fees are high"]
    names = names_only("Lost card", "Stolen card", "Card fees")
    assert keys(topics.cluster(texts, topics=names)) == [["t0"], ["t1"], ["t2"]]
    fewer = TopicSet.from_dict(names.delete("t1").to_dict())
    assert keys(topics.cluster(texts, topics=fewer)) == [["t0"], [], ["t2"]]
    assert [topic.key for topic in fewer.topics] == ["t0", "t2"]
    assert not topics.cluster(texts, topics=fewer, assign_all=True).unassigned
    assert keys(topics.cluster(texts, topics=fewer.add("Stolen card")))[1] == ["stolen-card"]


def test_a_set_brings_its_synonyms_stop_words_and_parameters_but_no_secret():
    class Letters(Embedder):
        """Counts some letters."""

        name = "letters"
        alphabet: str = "abc"
        api_key: str = ""
        url: str = ""

        def embed(self, texts):
            return [[text.count(letter) + 0.1 for letter in self.alphabet] for text in texts]

    topics = TopicLabeler(plugins=[Letters])
    params = {"alphabet": "aeiouy", "api_key": "hunter2", "url": "https://me:hunter2@example.org"}
    options = {"synonyms": ["kayak, zorb"], "stop_words": ["rosin"], "embedder": "letters", "params": params}
    stored = topics.cluster(shop.products(60), keep_topics=True, **options).topic_set.to_dict()
    assert "hunter2" not in json.dumps(stored)
    texts = ["A zorb", "rosin", *NEW]
    result = topics.cluster(texts, topics=stored)
    assert not result.warnings
    assert places(result) == places(topics.cluster(texts, topics=stored, **options))
    by_words = topics.cluster(shop.products(60), keep_topics=True, synonyms=["kayak, zorb"], embedder="none")
    zorb, kayak = keys(topics.cluster(["A zorb", "A kayak"], topics=by_words.topic_set.to_dict()))
    assert zorb == kayak != []
