"""Every installed method passes the exported check, and the check catches what it is meant to."""

import random
import threading

import numpy as np
import pytest

from es_topiclabel import OptionError, PluginError, TopicLabeler
from es_topiclabel.plugin import Clusterer, Group, Label, Labeler, Measure
from es_topiclabel.testing import check_method
from es_topiclabel_external import build_taxonomy
from tests.methods.lists import THREE_TOPICS

METHODS = {method["name"]: method for plugin in TopicLabeler().plugins() for method in plugin["methods"]}


@pytest.fixture(scope="module")
def taxonomy(tmp_path_factory):
    path = tmp_path_factory.mktemp("conformance") / "hobbies.taxonomy"
    build_taxonomy([{"text": one["text"], "category": one["topic"]} for one in THREE_TOPICS]).save(path)
    return path


# A generative labeler needs a server: tests/generative has its check.
NAMES = [name for name in METHODS if METHODS[name]["paradigm"] != "generative"]


@pytest.mark.parametrize("name", [pytest.param(name, marks=[pytest.mark.slow] * (name == "minilm")) for name in NAMES])
def test_each_installed_method_conforms(name, request):
    needs_taxonomy = METHODS[name]["paradigm"] == "external"
    options = {"taxonomy": request.getfixturevalue("taxonomy")} if needs_taxonomy else {}
    check_method(name, **options)
    kind = METHODS[name]["kind"]
    result = TopicLabeler().cluster(THREE_TOPICS, fields="text", **{kind: name}, **options)
    assert len(result.clusters) > 1
    assert not result.partial


def labeler(name_of):
    class Trial(Labeler):
        name, paradigm = "trial", "keyword"

        def label(self, corpus, groups, request):
            return [[Label(name_of(corpus, group))] for group in groups]

    return Trial


def clusterer(rows_of):
    class Trial(Clusterer):
        name, paradigm = "trial", "data-centric"

        def cluster(self, corpus, request):
            return [Group(rows) for rows in rows_of(corpus)]

    return Trial


class MeanSize(Measure):
    name = "size"

    def measure(self, corpus, groups, request):
        return {"mean": np.mean([len(group.rows) for group in groups])}


class SecondSize(MeanSize):
    def measure(self, corpus, groups, request):
        return {"second": len(groups[1].rows)}


def test_sound_classes_pass_after_being_tried_on_short_blank_and_repeated_lists():
    sizes = set()

    def name_of(corpus, group):
        sizes.add(len(corpus))
        return f"Group of {len(group.rows)} hits"

    check_method(MeanSize)
    check_method(labeler(name_of))
    assert {5, 12, 36, 41} <= sizes


FAULTS = {
    "plain topics": clusterer(lambda corpus: []),
    "one hit": clusterer(lambda corpus: halves(corpus) if len(corpus) > 1 else [np.arange(2)]),
    "blank text": clusterer(lambda corpus: [np.arange(12) / 1] if not corpus.has_text.all() else halves(corpus)),
    "duplicates": clusterer(lambda corpus: [np.arange(len(corpus))[start::2] for start in (0, 1)]),
    "any groups": labeler(lambda corpus, group: f"Group {1 // int(corpus.has_text[group.rows].any())}"),
    "shuffled order": labeler(lambda corpus, group: f"Group {random.random()}"),
    "threads": labeler(lambda corpus, group: f"Group {threading.get_ident()}"),
}


def halves(corpus):
    return np.array_split(np.arange(len(corpus)), 2)


@pytest.mark.parametrize("case", FAULTS)
def test_a_fault_is_caught_in_its_case(case):
    with pytest.raises(PluginError, match=f"'{FAULTS[case].name}' fails the case '{case}'"):
        check_method(FAULTS[case])


def test_a_measure_that_only_warns_in_a_result_fails_the_check():
    with pytest.raises(PluginError, match=r"'size' fails.*IndexError"):
        check_method(SecondSize)


def test_a_labeler_does_not_pass_on_the_default_labels():
    with pytest.raises(PluginError, match="plain topics"):
        check_method(labeler(lambda corpus, group: ""))


def test_a_class_that_cannot_be_registered_fails_with_the_reason():
    with pytest.raises(PluginError, match="'data-centric' has that name"):
        check_method(type("Copy", (labeler(str),), {"name": "wcc", "__module__": __name__}))
    with pytest.raises(OptionError, match="Did you mean 'lingo'"):
        check_method("lingoo")
