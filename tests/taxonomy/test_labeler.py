import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from es_topiclabel import OptionError, TopicLabeler
from es_topiclabel.plugin import Clusterer, Group
from tests.taxonomy.topics import EXAMPLES, MORTGAGES, UNSEEN, grouped

TENNIS, FOOTBALL, BAKING, WINE, ASTRONOMY = UNSEEN.values()
PATHS = sorted({example["category"] for example in EXAMPLES})


def texts(labels):
    return [label.text for label in labels]


@pytest.mark.parametrize("labeler", ["external", "auto"])
def test_groups_get_names_that_none_of_their_documents_has(name, labeler):
    assert not any(topic.lower() in text.lower().split() for topic, own in UNSEEN.items() for text in own)
    assert texts(name(*UNSEEN.values(), labeler=labeler)) == list(UNSEEN)


def test_a_label_says_where_it_is_from(topics, taxonomy):
    result = topics.cluster(grouped(TENNIS, MORTGAGES), group_by="group", labeler="external", taxonomy=taxonomy)
    inside, outside = ([label["origin"] for label in one["labels"]] for one in result.to_dict()["clusters"])
    assert inside[0] == {
        "source": "taxonomy",
        "path": ["Sports", "Tennis"],
        "concept": "Sports/Tennis",
        "confidence": pytest.approx(1, abs=0.05),
        "familiarity": inside[0]["familiarity"],
        "backed_off": False,
        "category": {"field": "category", "any": ["Sports/Tennis"]},
    }
    assert inside[0]["familiarity"] > 1
    assert inside[1] == {"source": "text", "labeler": "wcc", "reason": "alternative"}
    assert outside[0] == {"source": "text", "labeler": "wcc", "reason": "outside"}
    for cluster in result.clusters:
        scores = [label.score for label in cluster.labels]
        assert scores == sorted(scores, reverse=True)


def test_the_whole_group_outvotes_a_stray_document(name):
    [label] = name([*TENNIS, WINE[0]])
    assert (label.text, label.origin["confidence"]) == ("Tennis", pytest.approx(5 / 6, abs=0.06))


def test_a_mixed_group_backs_off_to_the_ancestor(name):
    sports, food = name(TENNIS + FOOTBALL, BAKING + WINE)
    assert texts([sports, food]) == ["Sports", "Food"]
    assert sports.origin["backed_off"]


def test_a_group_across_branches_is_ambiguous(name):
    assert name(TENNIS + WINE)[0].origin["reason"] == "ambiguous"
    assert name(TENNIS + WINE[:3], params={"min_confidence": 0.5})[0].text == "Tennis"


@pytest.mark.parametrize("fallback", ["wcc", "fpw", "auto"])
def test_the_chosen_labeler_names_what_lies_outside(name, fallback):
    inside, outside = name(WINE, MORTGAGES, params={"fallback": fallback})
    assert (inside.text, outside.origin["labeler"]) == ("Wine", fallback)
    assert outside.text.lower() in {"mortgage", "mortgages"}


def test_auto_keeps_its_own_labels_outside_the_taxonomy(name):
    assert name(WINE, MORTGAGES, labeler="auto")[1].text == name(WINE, MORTGAGES, labeler="auto", taxonomy=None)[1].text


def test_auto_prefers_a_phrase_for_a_narrow_corner_of_a_concept(name):
    eclipses = [f"Solar eclipse of the sun {when}" for when in ("in May", "over Chile", "at dawn", "photographed")]
    assert name(eclipses, MORTGAGES)[0].text == "Astronomy"
    weighed = name(eclipses, MORTGAGES, labeler="auto")[0]
    assert weighed.origin["reason"] == "outweighed"


def test_the_larger_part_of_a_split_topic_gets_its_name(name):
    smaller, larger = name(WINE[:2], WINE[2:])
    assert (smaller.origin["reason"], larger.text) == ("taken", "Wine")


def test_namesakes_are_told_apart_by_their_parents(name, built):
    renamed = {"Sports/Tennis": "Sports/News", "Food/Wine": "Food/News"}
    path = built([{**one, "category": renamed.get(one["category"], one["category"])} for one in EXAMPLES])
    assert texts(name(TENNIS, WINE[:4], taxonomy=path)) == ["News", "News (Food)"]


@given(
    st.lists(st.lists(st.sampled_from([*TENNIS, *WINE, *MORTGAGES]), min_size=2, unique=True), min_size=2, max_size=4)
)
def test_no_two_groups_share_a_name(name, groups):
    for labeler in ("external", "auto"):
        labels = name(*groups, labeler=labeler, labels_per_cluster=1, params={"external": {"fallback": "fpw"}})
        assert len({label.text.lower() for label in labels}) == len(groups)


@pytest.mark.parametrize("options", [{"query": "tennis"}, {"banned_labels": ["tennis"]}, {"banned_labels": ["ten*"]}])
def test_a_name_that_is_the_query_or_banned_gives_way(name, options):
    assert name(TENNIS, WINE, **options)[0].origin["reason"] == "not_allowed"


def test_blank_documents_have_no_vote(name):
    blank, wine = name(["", "the"], ["", *WINE, "", "", ""])
    assert (blank.origin, wine.text) == (None, "Wine")


@pytest.mark.parametrize(
    ("options", "warning"),
    [({"embedder": "none"}, "words alone"), ({"vector_field": "vector"}, "words alone"), ({"language": "nl"}, "in nl")],
)
def test_another_kind_of_request_works_with_a_warning(topics, taxonomy, options, warning):
    documents = [{**one, "vector": [1.0] * 256} for one in grouped(TENNIS, WINE)]
    result = topics.cluster(documents, group_by="group", labeler="external", taxonomy=taxonomy, **options)
    assert [cluster.label for cluster in result.clusters] == ["Tennis", "Wine"]
    assert any(warning in line for line in result.warnings)


def test_names_alone_work_through_the_embedder(name, built):
    path = built(PATHS)
    assert texts(name(*UNSEEN.values(), taxonomy=path)) == list(UNSEEN)
    assert name(ASTRONOMY, WINE, taxonomy=path, labeler="auto")[1].text == "Wine"
    assert name(TENNIS + FOOTBALL, WINE, taxonomy=path)[0].text == "Sports"
    assert name(WINE, MORTGAGES, taxonomy=path)[1].origin["reason"] == "outside"


def test_descriptions_stand_in_for_an_embedder(name, built):
    rows = [
        {"path": "A1", "description": "grapes, vineyard, bottle, cellar, tannins"},
        {"path": "B2", "description": "dough, oven, flour, bread, sugar"},
    ]
    assert texts(name(WINE, BAKING, taxonomy=built(rows, embedder="none"))) == ["A1", "B2"]


def test_the_taxonomy_algorithm_groups_by_category(topics, taxonomy):
    documents = [*TENNIS, *WINE, *ASTRONOMY, *MORTGAGES]
    result = topics.cluster(documents, algorithm="taxonomy", taxonomy=taxonomy)
    found = {one.label: {documents[member.position] for member in one.documents} for one in result.clusters}
    assert {label: own - set(MORTGAGES) for label, own in found.items()} == {
        topic: set(UNSEEN[topic]) for topic in ("Tennis", "Wine", "Astronomy")
    }
    assert len(result.unassigned) >= len(MORTGAGES) - 1


def test_the_taxonomy_algorithm_can_decline(topics, taxonomy, built):
    options = {"algorithm": "taxonomy", "params": {"only_if_fitting": True}}
    assert len(topics.cluster(TENNIS + WINE, taxonomy=taxonomy, **options).clusters) == 2
    assert not topics.cluster(WINE + MORTGAGES, taxonomy=taxonomy, **options).clusters
    with pytest.raises(OptionError, match="built from documents"):
        topics.cluster(WINE, algorithm="taxonomy", taxonomy=built(PATHS))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"taxonomy": None}, "Set the option 'taxonomy'"),
        ({"params": {"fallback": "external"}}, "another labeler"),
        ({"params": {"fallback": "wc"}}, "Did you mean 'wcc'"),
    ],
)
def test_mistakes_are_named(name, options, message):
    with pytest.raises(OptionError, match=message):
        name(WINE, **options)


def test_a_request_does_not_load_scikit_learn(taxonomy):
    program = f"""
import sys
from es_topiclabel import TopicLabeler
result = TopicLabeler().cluster({grouped(WINE)!r}, group_by="group", labeler="external", taxonomy=sys.argv[1])
print(result.clusters[0].label, "sklearn" in sys.modules)"""
    assert subprocess.check_output([sys.executable, "-c", program, taxonomy], text=True).split() == ["Wine", "False"]


def test_a_child_is_named_only_by_a_concept_below_its_parents(taxonomy):
    class Nested(Clusterer):
        name, paradigm = "nested", "data-centric"

        def cluster(self, corpus, request):
            parts = [np.flatnonzero(np.isin(corpus.texts, own)) for own in (TENNIS, FOOTBALL, WINE)]
            return [Group(np.arange(len(corpus)), children=list(map(Group, parts)))]

    options = {"algorithm": "nested", "labeler": "external", "taxonomy": taxonomy, "depth": 2}
    [parent] = TopicLabeler(plugins=[Nested]).cluster(TENNIS + FOOTBALL + WINE[:2], **options).clusters
    tennis, football, stray = parent.clusters
    assert [parent.label, tennis.label, football.label] == ["Sports", "Tennis", "Football"]
    assert stray.labels[0].origin["reason"] == "not_allowed"
