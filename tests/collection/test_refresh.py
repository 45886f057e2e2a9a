from collections import Counter
from pathlib import Path

import pytest
from opensearchpy import OpenSearch

from es_topiclabel import InputError, OptionError, TopicLabeler, TopicSet
from es_topiclabel.search.tag_record import fingerprint
from es_topiclabel.sources.files import write_records
from tests.collection.tickets import RARE, TOPICS, tickets
from tests.support.engine import temporary_index

OLD, NEW = tickets(300), tickets(40, RARE)
LATER = OLD + tickets(200, seed=1) + NEW
VERSION_1 = Path(__file__).parents[1] / "facet" / "version-1.topics"


@pytest.fixture(scope="module")
def labeler():
    return TopicLabeler(fields="text", language="en")


@pytest.fixture(scope="module")
def old(labeler):
    return labeler.discover(OLD)


def keys(labeler, topic_set, documents):
    found = [None] * len(documents)
    for cluster in labeler.cluster(documents, topics=topic_set, measures=False).clusters:
        for member in cluster.documents:
            found[member.position] = cluster.key
    return found


def key_of(labeler, topic_set, kind):
    return Counter(keys(labeler, topic_set, [one for one in LATER if one["kind"] == kind])).most_common(1)[0][0]


def names(*entries):
    return TopicSet.from_dict({"format": "es-topiclabel topics", "version": 2, "topics": entries})


def test_a_new_theme_gets_a_topic_and_all_edits_stay(labeler, old):
    renamed, target, merged, deleted, _ = (key_of(labeler, old, kind) for kind in TOPICS)
    edited = old.rename(renamed, "Access").merge(target, merged).delete(deleted).add("Tea", ["oolong"])
    new = labeler.discover(LATER, topics=edited)
    [added] = new.changes.new
    assert keys(labeler, new, NEW) == [added] * len(NEW)
    assert keys(labeler, new, OLD) == keys(labeler, edited, OLD)
    assert (new.changes.faded, new.changes.moved, new[added].count) == ((), len(NEW), len(NEW))
    counted = {"count", "examples", "rule"}
    assert [one.model_dump(exclude=counted) for one in new.entries[:-1]] == [
        one.model_dump(exclude=counted) for one in edited.entries
    ]
    assert TopicSet.from_dict(new.to_dict()) == new
    assert labeler.discover(LATER, topics=new).topics == new.topics


def test_a_theme_that_an_old_topic_absorbs_gets_its_own(labeler, old):
    greedy = old.annotated({topic.key: {"min_similarity": -1} for topic in old.topics})
    assert all(keys(labeler, greedy, NEW))
    new = labeler.discover(LATER, topics=greedy)
    assert set(keys(labeler, new, NEW)) == set(new.changes.new)


def test_a_theme_that_outnumbers_the_old_ones_is_one_topic(labeler, old):
    new = labeler.discover(OLD + tickets(600, RARE), topics=old)
    assert [new[key].count for key in new.changes.new] == [600]


@pytest.mark.parametrize("options", [{}, {"max_clusters": 2}, {"algorithm": "lingo"}, {"embedder": "none"}])
def test_unchanged_documents_change_nothing(labeler, options):
    old = labeler.discover(OLD, **options)
    new = labeler.discover(OLD, topics=old)
    assert (new.topics, fingerprint(new)) == (old.topics, fingerprint(old))
    assert new.to_dict()["changes"] == {"new": [], "faded": [], "moved": 0}


def test_a_deleted_topic_stays_away_when_its_theme_grows(labeler, old):
    more = tickets(700, {"printer jam": TOPICS["printer jam"]})
    new = labeler.discover(OLD + more, topics=old.delete(key_of(labeler, old, "printer jam")))
    assert not new.changes.new


def test_a_topic_whose_documents_are_gone_has_faded_and_stays(labeler, old):
    new = labeler.discover([one for one in OLD if one["kind"] != "wifi router"], topics=old)
    assert new.changes.faded == (key := key_of(labeler, old, "wifi router"),)
    assert new[key].count == 0


def test_a_list_of_names_is_completed(labeler):
    given = names(
        {"key": "login", "label": "Passwords"},
        {"key": "post", "label": "Deliveries", "words": ["parcel", "goldfish"]},
        {"key": "printers", "label": "Printers", "deleted": True},
        {"key": "tea", "label": "Tea"},
    )
    new = labeler.discover(OLD, topics=given)
    homes = {kind: key_of(labeler, new, kind) for kind in TOPICS}
    assert [homes.pop(kind) for kind in ("password reset", "late delivery", "printer jam")] == ["login", "post", None]
    assert sorted(homes.values()) == sorted(new.changes.new)
    assert [topic.label for topic in new.topics[:3]] == ["Passwords", "Deliveries", "Tea"]
    assert keys(labeler, new, ["My goldfish", "The courier lost the shipment", "A pot of tea"]) == [
        "post",
        "post",
        "tea",
    ]


def test_a_set_of_version_1_and_a_tree_are_refreshed(labeler, old):
    first, second, *_ = (topic.key for topic in old.topics)
    for given in TopicSet.load(VERSION_1), old.annotated({second: {"parent": first}}):
        new = labeler.discover(LATER, topics=given, depth=1, min_confidence=0.01)
        assert set(keys(labeler, new, NEW)) <= set(new.changes.new)
        assert [(one.key, one.parent) for one in new.entries[: len(given.entries)]] == [
            (one.key, one.parent) for one in given.entries
        ]
    assert new[second].count


def test_plain_strings_and_a_sample_are_counted_over_all(labeler, old):
    new = labeler.discover([one["text"] for one in LATER * 2], topics=old, sample_size=600)
    assert [new[key].count for key in new.changes.new] == [2 * len(NEW)]
    assert new.changes.moved == pytest.approx(2 * len(NEW), rel=0.3)


def test_an_index_is_refreshed(labeler, old, engine_url):
    with temporary_index(engine_url, LATER) as index:
        new = labeler.discover(OpenSearch(engine_url), index=index, topics=old, sample_size=400)
    assert [new[key].count for key in new.changes.new] == [pytest.approx(len(NEW), rel=0.2)]


def test_what_cannot_be_refreshed_is_named(labeler, old):
    with pytest.raises(InputError, match="Did you mean 'text'"):
        labeler.discover(OLD, topics=old, fields="txt")
    with pytest.raises(InputError, match="0 documents"):
        labeler.discover([], topics=old)
    stored = old.to_dict()
    stored["vectors"]["probe"] = stored["vectors"]["origin"]
    with pytest.raises(OptionError, match="without the model"):
        labeler.discover(OLD, topics=stored)


def test_the_command_reports_and_replaces_the_old_set_only_by_force(cli, old, tmp_path):
    old.save(path := tmp_path / "a.topics")
    write_records(source := tmp_path / "later.csv", LATER)
    assert "--force" in cli("discover", source, "--topics", path, "--out", path).err
    assert "is an input" in cli("discover", source, "--topics", path, "--html", path).err
    assert TopicSet.load(path) == old
    reported = cli("discover", source, "--topics", path, "--json").json()["topic_set"]["changes"]
    printed, new = cli("discover", source, "--topics", path, "--out", path, "--force").out, TopicSet.load(path)
    assert reported == {"new": [new.topics[-1].key], "faded": [], "moved": len(NEW)}
    assert f"New: {new.topics[-1].label}\nFaded: none\nDocuments moved: {len(NEW)}\n" in printed
