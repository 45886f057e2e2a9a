import pytest
from hypothesis import given
from hypothesis import strategies as st

from es_topiclabel import OptionError
from es_topiclabel.plugin import WordNet
from tests.taxonomy.topics import UNSEEN


@pytest.fixture(scope="module")
def index_lines(wordnet_folder):
    return [line.split() for line in (wordnet_folder / "index.noun").read_text().splitlines() if line[0] != " "]


@given(st.floats(0, 1))
def test_bisection_finds_what_reading_the_index_does(wordnet_folder, index_lines, place):
    word, _, count, *rest = index_lines[round(place * (len(index_lines) - 1))]
    assert {("noun", offset.encode()) for offset in rest[-int(count) :]} <= WordNet(wordnet_folder).senses(word)


@pytest.mark.parametrize(
    ("labels", "are_synonyms"),
    [
        (["Car", "Automobile"], True),
        (["cars", "automobiles"], True),
        (["mice", "computer mouse"], True),
        (["buying", "purchased"], True),
        (["Car", "Banana"], False),
        (["Zzxq", "Größe"], False),
    ],
)
def test_synonyms_make_labels_redundant(topics, wordnet_folder, labels, are_synonyms):
    def non_redundancy(**options):
        result = topics.measure([" and ".join(labels)], [{"labels": labels, "documents": [0]}], **options)
        return result.clusters[0].labels[0].measures["non_redundancy"]

    assert (non_redundancy(), non_redundancy(wordnet=wordnet_folder)) == (1, 0 if are_synonyms else 1)


def test_synonyms_within_a_label_lower_irredundancy(topics, wordnet_folder):
    result = topics.measure(["car"], [{"labels": ["car automobile"], "documents": [0]}], wordnet=wordnet_folder)
    assert result.measures["terms"]["irredundancy"] == 0


def test_a_folder_without_wordnet_is_refused(topics, tmp_path):
    with pytest.raises(OptionError, match="no WordNet database"):
        topics.measure(["car"], [{"labels": ["car"], "documents": [0]}], wordnet=tmp_path)


def test_the_nouns_are_a_taxonomy(name, built, wordnet_folder):
    [label] = name(UNSEEN["Wine"], taxonomy=built(wordnet_folder, under="beverage", max_depth=2))
    assert label.origin["path"] == ["beverage", "alcohol", "wine"]
    assert label.origin["concept"].endswith("-n")
