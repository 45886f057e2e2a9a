"""A plugin at fault is named, and the others keep working."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest

import es_topiclabel_data_centric
from es_topiclabel import OptionError, PluginError, TopicLabeler
from es_topiclabel.plugin import Clusterer, Group, Label, Labeler, Measure, hookimpl
from tests.methods.lists import SUBJECTS, THREE_TOPICS

OPTIONS = {"fields": "text", "algorithm": "stc", "max_clusters": 3}
CLASHING = """
from es_topiclabel.plugin import Label, Labeler, hookimpl

class Impostor(Labeler):
    name, paradigm = "wcc", "keyword"
    def label(self, corpus, groups, request):
        return [[Label("Impostor")] for _ in groups]

class Honest(Impostor):
    name = "honest"

@hookimpl
def register_methods(register):
    register(Impostor)
    register(Honest)
"""
COMMAND = """
from es_topiclabel.plugin import hookimpl

@hookimpl
def register_commands(cli):
    @cli.command()
    def {}:
        print("from the plugin")
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Installs a module as the plugin 'acme', which sorts before the bundled ones."""

    def write(source):
        metadata = tmp_path / "acme-1.2.dist-info"
        metadata.mkdir()
        (metadata / "METADATA").write_text("Name: acme\nVersion: 1.2\n")
        (metadata / "entry_points.txt").write_text("[es_topiclabel]\nacme = acme_plugin\n")
        (tmp_path / "acme_plugin.py").write_text(source)
        monkeypatch.syspath_prepend(tmp_path)

    yield write
    sys.modules.pop("acme_plugin", None)


def errors(topics):
    return {plugin["name"]: plugin["error"] for plugin in topics.plugins() if plugin["error"]}


def labels(result):
    return {cluster.label for cluster in result.clusters}


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import absent_library", "No module named 'absent_library'"),
        ("def broken(:", "SyntaxError"),
        ("raise SystemExit('no licence')", "no licence"),
        ("def register_methods(register): ...", "@hookimpl"),
        ("from es_topiclabel.plugin import hookimpl\n@hookimpl\ndef register_method(register): ...", "unknown hook"),
        ("from es_topiclabel.plugin import hookimpl\n@hookimpl\ndef register_methods(add): ...", "add"),
        ("from es_topiclabel.plugin import hookimpl\n@hookimpl\ndef register_methods(register): register(3)", "3"),
    ],
)
def test_a_plugin_that_fails_to_load(install, caplog, source, cause):
    install(source)
    topics = TopicLabeler()
    assert list(errors(topics)) == ["acme"]
    assert cause in errors(topics)["acme"]
    assert "Plugin 'acme' failed" in caplog.text
    assert labels(topics.cluster(THREE_TOPICS, **OPTIONS)) == set(SUBJECTS)
    with pytest.raises(OptionError, match="Plugin 'acme' failed"):
        topics.cluster(THREE_TOPICS, labeler="from_acme")


def test_a_clash_names_both_owners_and_costs_only_that_method(install, caplog):
    install(CLASHING)
    topics = TopicLabeler(**OPTIONS)
    assert "'wcc' of 'acme' is ignored: 'data-centric' has that name" in caplog.text
    assert "Impostor" not in labels(topics.cluster(THREE_TOPICS, labeler="wcc"))
    assert labels(topics.cluster(THREE_TOPICS, labeler="honest")) == {"Impostor"}


def test_naming_an_installed_plugin_again_is_no_clash():
    assert errors(TopicLabeler(plugins=[es_topiclabel_data_centric, es_topiclabel_data_centric.KMeans])) == {}


def test_a_plugin_adds_a_command(install, cli):
    install(COMMAND.format("greet()"))
    assert cli("greet") == (0, "from the plugin\n", "")


@pytest.mark.parametrize("signature", ["plugins()", "greet(name: 'Undefined')"])
def test_a_plugin_cannot_replace_or_break_the_commands(install, cli, caplog, signature):
    install(COMMAND.format(signature))
    assert "acme" in [plugin["name"] for plugin in cli("plugins", "--json").json() if plugin["error"]]
    assert "Plugin 'acme' failed" in caplog.text


def method(kind, action, **attributes):
    work = {Labeler: "label", Clusterer: "cluster", Measure: "measure"}[kind]
    paradigm = {} if kind is Measure else {"paradigm": "keyword"}
    members = {"name": "faulty", **paradigm, work: lambda self, *given: action(*given), "__module__": __name__}
    return type("Faulty", (kind,), members | attributes)


@pytest.mark.parametrize(
    ("faulty", "cause"),
    [
        (method(Labeler, print, name=None), "has no name"),
        (method(Labeler, print, paradigm="magic"), "needs a paradigm"),
        (method(Labeler, print, label=Labeler.label), "lacks the method 'label'"),
        (method(Measure, print, name="terms"), "reserved name"),
        (SimpleNamespace(register_methods=hookimpl(lambda register: 1 / 0)), "ZeroDivisionError"),
    ],
)
def test_an_unusable_class_is_listed_with_its_fault(faulty, cause):
    [error] = errors(TopicLabeler(plugins=[faulty])).values()
    assert cause in error


def overwrite(corpus, *_):
    corpus.tfidf.data[:] = 0


@pytest.mark.parametrize(
    "action",
    [
        overwrite,
        lambda *_: 1 / 0,
        lambda *_: None,
        lambda *_: [[Label("Too few")]],
        lambda *_: ["one", "two", "three"],
        lambda *_: [["bare text"]] * 3,
        lambda *_: [[Label(7)]] * 3,
        lambda *_: [[Label("Unscored", float("nan"))]] * 3,
        lambda *_: [[Label("Odd measure", 1, {"tone": "warm"})]] * 3,
    ],
)
def test_a_faulty_labeler_costs_only_its_own_labels(action):
    topics = TopicLabeler(plugins=[method(Labeler, action)], **OPTIONS)
    for options in ({"labeler": "faulty", "compare": ["wcc"]}, {"compare": ["faulty", "wcc"]}):
        result = topics.cluster(THREE_TOPICS, **options)
        assert (labels(result), list(result.compare), result.partial) == (set(SUBJECTS), ["wcc"], True)
        assert "The labeler 'faulty' failed" in result.warnings[0]


@pytest.mark.parametrize(
    "action",
    [
        lambda *_: 1 / 0,
        lambda *_: [[0, 1]],
        lambda *_: [Group(np.array([0, 1000]))],
        lambda *_: [Group(np.array([-1, 1]))],
        lambda *_: [Group(np.array([0.5, 1]))],
        lambda *_: [Group(np.array([0, 1]), strengths=np.ones(3))],
    ],
)
def test_a_faulty_algorithm_is_named_in_the_error(action):
    topics = TopicLabeler(plugins=[method(Clusterer, action)], **OPTIONS)
    with pytest.raises(PluginError, match="The algorithm 'faulty' failed"):
        topics.cluster(THREE_TOPICS, algorithm="faulty")
    assert labels(topics.cluster(THREE_TOPICS)) == set(SUBJECTS)


@pytest.mark.parametrize("action", [lambda *_: 1 / 0, lambda *_: 0.5, lambda *_: {"tone": "warm"}])
def test_a_faulty_measure_leaves_the_standard_ones(action):
    result = TopicLabeler(plugins=[method(Measure, action)]).cluster(THREE_TOPICS, measures=["faulty"], **OPTIONS)
    assert list(result.measures) == ["facet", "terms", "phrases"]
    assert "The measure 'faulty' failed" in result.warnings[0]
