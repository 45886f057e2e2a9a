import random

import numpy as np
import pytest

from es_topiclabel import OptionError, TopicLabeler
from es_topiclabel.plugin import Embedder
from tests.core.snippets import labels, positions, three_topics

ANIMALS = ["A puppy barks", "The dog wags its tail", "Terriers and poodles", "A dog on a leash", "Kennel for hounds"]
MONEY = [
    "The bank raised interest",
    "Mortgage and loans",
    "A bank lends credit",
    "Savings and deposits",
    "Debt and cash",
]


@pytest.mark.parametrize("embedder", ["static", "minilm"])
@pytest.mark.usefixtures("network")
def test_meaning_joins_hits_that_share_no_word(topics, embedder):
    found = sorted(map(sorted, map(positions, topics.cluster(ANIMALS + MONEY, embedder=embedder).clusters)))
    assert [{position // 5 for position in own} for own in found] == [{0}, {1}]
    assert min(map(len, found)) >= 4


def test_without_an_embedder_the_words_alone_count(topics):
    assert labels(topics.cluster(three_topics(), embedder="none")) == ["espresso", "kayak", "violin"]
    assert topics.cluster(ANIMALS + MONEY, embedder="none").unassigned


@pytest.mark.usefixtures("network")
def test_a_sentence_model_tells_synonyms_for_the_measures(topics):
    clusters = [{"labels": ["movie", "movies", "film", "kayak"], "documents": [0]}]
    plain, judged = (topics.measure(["text"], clusters, embedder=name).clusters[0] for name in ("static", "minilm"))
    assert plain.labels[2].measures["non_redundancy"] == 1
    assert judged.labels[2].measures["non_redundancy"] < 1


def test_a_model_folder_without_its_files_is_named(topics, tmp_path):
    with pytest.raises(OptionError, match=r"has no tokenizer\.json"):
        topics.cluster(ANIMALS, embedder="minilm", params={"model": str(tmp_path)})


def test_stored_vectors_decide_and_no_model_runs():
    class Unwanted(Embedder):
        name = "unwanted"

        def embed(self, texts):
            raise AssertionError

    chance = random.Random(0)
    documents = [
        {"text": text, "vector": [(axis == at % 3) + chance.random() / 10 for axis in range(4)]}
        for at, text in enumerate(three_topics(10))
    ]
    del documents[0]["vector"]
    result = TopicLabeler(plugins=[Unwanted]).cluster(documents, vector_field="vector", embedder="unwanted")
    assert sorted(sorted(positions(cluster) - {0}) for cluster in result.clusters) == [
        list(range(start, 30, 3)) for start in (1, 2, 3)
    ]
    assert result.warnings == ("1 of 30 documents lack a usable vector in 'vector'.",)


def test_a_field_without_vectors_falls_back_to_the_words(topics):
    result = topics.cluster(three_topics(), vector_field="text")
    assert labels(result) == ["espresso", "kayak", "violin"]
    assert "No document has a vector in 'text'" in result.warnings[0]


@pytest.mark.parametrize(
    "flaw", [None, "text", float("nan"), float("inf"), 1e30, 1e300, pytest.param(10**400, id="huge")]
)
def test_a_long_vector_with_one_bad_number_is_left_out(topics, flaw):
    documents = [
        {"text": text, "page": {"vector": [float(axis % 3 == at % 3) for axis in range(48)]}}
        for at, text in enumerate(three_topics(10))
    ]
    documents[1]["page"]["vector"] = np.array(documents[1]["page"]["vector"])
    documents[0]["page"]["vector"][20] = flaw
    result = topics.cluster(documents, vector_field="page.vector")
    assert result.fields == ("text",)
    assert result.warnings == ("1 of 30 documents lack a usable vector in 'page.vector'.",)
