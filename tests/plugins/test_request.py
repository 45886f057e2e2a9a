"""What a method may ask of its request, and what the host says of its answers."""

import json
from importlib.metadata import version

import pytest
from opensearchpy import OpenSearch

import es_topiclabel
from es_topiclabel import InputError, OptionError, Result, TopicLabeler
from es_topiclabel.plugin import Clusterer, Embedder, Group, Label, Labeler, analyse_texts
from tests.core.snippets import about, labels, three_topics
from tests.support.engine import temporary_index


def with_labeler(label_groups, **members):
    namespace = {"name": "trial", "paradigm": "keyword", "label": lambda self, *given: label_groups(*given), **members}
    return TopicLabeler(plugins=[type("Trial", (Labeler,), namespace | {"__module__": __name__})], labeler="trial")


def test_a_labeler_learns_its_parents_label_and_the_time_that_is_left():
    seen = []

    def label(corpus, groups, request):
        seen.append((request.parent_label, request.seconds_left))
        return request.labeler("auto").label(corpus, groups, request)

    documents = [{"text": text, "shelf": at < 40} for at, text in enumerate(three_topics())]
    result = with_labeler(label).cluster(documents, group_by="shelf", depth=2, timeout_ms=100_000)
    assert [parent for parent, _ in seen] == [None, *(one.label for one in result.clusters if one.clusters)]
    assert len(seen) > 1
    assert all(0 < seconds <= 70 for _, seconds in seen)


@pytest.mark.parametrize("size", [10, 100])
def test_a_search_fetches_the_fields_that_a_method_declares(engine_url, size):
    def label(corpus, groups, request):
        return [[Label(corpus.values("brand")[group.rows[0]][0])] for group in groups]

    topics = with_labeler(label, needed_fields=lambda self, request: ["brand"])
    shelves = {"kayak": "Tidewell", "violin": "Amberwood"}
    documents = [{"text": text, "brand": brand} for name, brand in shelves.items() for text in about(name, 15)]
    with temporary_index(engine_url, documents) as index:
        reply = topics.search(OpenSearch(engine_url), index=index, fields=["text"], size=size)
    assert labels(Result.from_dict(reply["ext"]["topiclabel"])) == ["Amberwood", "Tidewell"]


def test_a_group_whose_only_label_is_not_allowed_gets_the_default_one_and_a_warning():
    def label(corpus, groups, request):
        return [[Label("forbidden" if at else "Allowed")] for at in range(len(groups))]

    result = with_labeler(label).cluster(three_topics(), banned_labels=["forbidden"])
    assert len(result.clusters) == 3
    assert set(labels(result)) < {"Allowed", "espresso", "kayak", "violin"}
    assert result.warning_codes == ("default_labels",)


def test_an_algorithms_own_label_that_is_not_allowed_gives_way_with_a_warning_too():
    class Halves(Clusterer):
        name, paradigm = "halves", "description-centric"

        def cluster(self, corpus, request):
            rows = [[row for row, text in enumerate(corpus.texts) if word in text] for word in ("kayak", "violin")]
            return [Group(rows[0], [Label("Boats")]), Group(rows[1], [Label("forbidden")])]

    result = TopicLabeler(plugins=[Halves]).cluster(three_topics(), algorithm="halves", banned_labels=["forbidden"])
    assert (labels(result), result.warning_codes) == (["Boats", "violin"], ("default_labels",))


def test_a_plugins_own_refusal_and_warning_are_marked_as_its():
    def refuse(self, request):
        raise OptionError("Set a colour.")

    def label(corpus, groups, request):
        request.warn("Mind the gap.")
        return [[Label(f"Topic {word}")] for word, _ in zip(["north", "south", "west"], groups, strict=True)]

    with pytest.raises(OptionError, match=r"Set a colour.*labeler 'trial'"):
        with_labeler(label, check=refuse).cluster([])
    result = with_labeler(label).cluster(three_topics())
    assert (result.warnings, result.warning_codes) == (("Mind the gap.",), ("plugin",))


def test_an_unknown_default_method_is_refused_at_once():
    with pytest.raises(OptionError, match="Unknown algorithm 'nope'"):
        TopicLabeler(algorithm="nope")


def test_analyse_texts_takes_plugins():
    class Lengths(Embedder):
        name = "lengths"

        def embed(self, texts):
            return [[len(text), 0] for text in texts]

    [(corpus, _)] = analyse_texts(["sea kayak"], plugins=[Lengths], embedder="lengths")
    assert corpus.vectors.tolist() == [[1, 0]]


def test_a_result_comes_back_from_its_json():
    result = TopicLabeler().cluster([*three_topics(), ""], depth=2, compare=["wcc"], fields=["text", "titel"])
    assert result.warning_codes == ("unknown_field",)
    assert Result.from_dict(json.loads(json.dumps(result.to_dict()))) == result
    with pytest.raises(InputError, match="no result"):
        Result.from_dict({"hits": []})


def test_the_package_knows_its_version():
    assert es_topiclabel.__version__ == version("es-topiclabel")
