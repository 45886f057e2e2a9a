from threading import Event

import pytest

from es_topiclabel import OptionError, TopicLabeler
from es_topiclabel.plugin import Clusterer, Labeler
from tests.core.snippets import labels, three_topics


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_cluster": 3}, "Unknown option 'max_cluster'. Did you mean 'max_clusters'?"),
        ({"algorithm": "k-means"}, "Did you mean 'kmeans'?"),
        ({"labeler": "WCC"}, "Did you mean 'wcc'?"),
        ({"compare": ["zzz"]}, "Unknown labeler 'zzz'. Choose from: auto,"),
        ({"language": "Germna"}, "Did you mean 'german'?"),
        ({"depth": 0}, "Invalid option 'depth'"),
        ({"fields": ["title^x"]}, "Invalid field 'title^x'"),
        ({"weights": {"coverag": 2}}, "Did you mean 'coverage'?"),
        ({"algorithm": "kmeans", "params": {"cluster": 2}}, "Did you mean 'clusters'?"),
        ({"labeler": "wcc", "params": {"wcc": {"k": 0}}}, "Invalid parameter of wcc 'k'"),
        ({"banned_labels": ["/(/"]}, "invalid RE2 expression"),
        ({"spacy_pipeline": "xx_none"}, "python -m spacy download xx_none"),
    ],
)
def test_a_mistake_is_named_even_without_documents(topics, options, message):
    with pytest.raises(OptionError) as caught:
        topics.cluster([], **options)
    assert message in str(caught.value)


def test_defaults_of_the_labeler_yield_to_the_request():
    topics = TopicLabeler(max_clusters=1)
    assert len(topics.cluster(three_topics()).clusters) == 1
    assert len(topics.cluster(three_topics(), max_clusters=2).clusters) == 2


def test_measures_can_be_left_out(topics):
    result = topics.cluster(three_topics(), measures=False, labels_per_cluster=1)
    assert result.measures == {}
    assert [[label.measures for label in cluster.labels] for cluster in result.clusters] == [[{}]] * 3


@pytest.fixture
def stalling():
    released = Event()

    class StallingLabeler(Labeler):
        name = "stalls"
        paradigm = "external"

        def label(self, corpus, groups, request):
            released.wait()

    class StallingClusterer(Clusterer):
        name = "stalls"
        paradigm = "data-centric"

        def cluster(self, corpus, request):
            released.wait()

    topics = TopicLabeler(plugins=[StallingLabeler, StallingClusterer])
    topics.cluster(three_topics())
    yield topics
    released.set()


def test_a_stalling_labeler_yields_to_the_default_labels(stalling):
    result = stalling.cluster(three_topics(), labeler="stalls", timeout_ms=2000)
    assert (labels(result), result.labeler, result.partial) == (["espresso", "kayak", "violin"], "auto", True)
    assert result.warnings == ("The labeler 'stalls' ran out of time.",)


def test_past_its_budget_a_request_returns_every_hit_unassigned(stalling):
    result = stalling.cluster(three_topics(), algorithm="stalls", timeout_ms=50)
    assert (len(result.unassigned), result.partial) == (60, True)
    assert result.warnings == ("Clustering was given up after 50 ms.",)


def test_null_asks_for_the_default_and_fields_may_be_one_string(topics):
    documents = [{"title": "", "text": text} for text in three_topics()]
    result = topics.cluster(documents, fields="title, text", algorithm=None, stop_words=None, measures=None)
    assert (result.fields, result.algorithm, len(result.clusters)) == (("title", "text"), "auto", 3)
