"""The stored format. Each `version-N.topics` was written by the first release of its version. Never rebuild one."""

import copy
import json
import pickle
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from es_topiclabel import InputError, OptionError, Options, TopicSet
from es_topiclabel.base import limits
from es_topiclabel.search.facet import Facet
from tests.collection.tickets import RARE, tickets

VERSION_1 = Path(__file__).with_name("version-1.topics")
STORED = json.loads(VERSION_1.read_bytes())
TEXTS = [
    "A tamper and fresh beans for the barista",
    "New paddles for a kayak",
    "Rosin for a violin bow",
    "Gift cards",
    "Taxes",
]


def with_topics(*topics, **more):
    return {"format": "es-topiclabel topics", "version": 1, "topics": list(topics), **more}


def test_version_1_opens_whole_and_assigns(topics):
    kept = TopicSet.load(VERSION_1)
    assert kept.to_dict() == STORED | {"version": 2}
    assert pickle.loads(pickle.dumps(kept)) == kept
    result = topics.cluster(TEXTS, topics=kept)
    assert not result.warnings
    assert {one.label: [member.position for member in one.documents] for one in result.clusters} == {
        "Coffee": [0],
        "Leisure": [1, 2],
        "Gift cards": [3],
    }
    assert [(one.key, one.size) for one in result.clusters[1].clusters] == [("paddles", 1)]


def test_version_2_opens_whole_and_assigns_with_its_edits(topics):
    path = VERSION_1.with_name("version-2.topics")
    kept = TopicSet.load(path)
    assert kept.to_dict() == json.loads(path.read_bytes())
    documents = [*tickets(60, seed=5), *tickets(5, RARE), {"kind": "tea", "text": "Is this oolong fresh?"}]
    result = topics.cluster(documents, topics=kept)
    assert not result.warnings
    assert {one.label: {documents[member.position]["kind"] for member in one.documents} for one in result.clusters} == {
        "Renamed": {"password reset"},
        "Wifi router": {"wifi router", "late delivery"},
        "Printer jam": {"printer jam"},
        "Aquarium pump": {"aquarium pump"},
        "Tea": {"tea"},
    }


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_written_by_hand_opens(topics, tmp_path, encoding):
    written = with_topics(
        {"key": "café", "label": "Café", "words": ["barista", "espresso"]}, {"key": "t", "label": "Taxes"}
    )
    (path := tmp_path / "own.topics").write_text(json.dumps(written, ensure_ascii=False), encoding=encoding)
    assert [(one.key, one.documents[0].position) for one in topics.cluster(TEXTS, topics=path).clusters] == [
        ("café", 0),
        ("t", 4),
    ]


A, B = {"key": "a", "label": "A"}, {"key": "b", "label": "B"}
DAMAGED = {
    "no topic set": {"clusters": []},
    "version 3, which needs a newer": STORED | {"version": 3, "more": True},
    "must be a whole number": STORED | {"version": "1"},
    r"topics\[1\].label: Field required": with_topics(A, {"key": "b"}),
    r"topics\[0\].lable: no such key": with_topics(A | {"lable": "x"}),
    r"topics\[0\].label: it is blank": with_topics(A | {"label": " "}),
    r"words.x: Input should be less than or equal to 1": with_topics(A | {"words": {"x": 2}}),
    "two topics have the key 'a'": with_topics(A, A),
    "no '_' at its start": with_topics(A | {"key": "_other"}),
    "'a' has the parent 'c', which is no": with_topics(A | {"parent": "c"}),
    "'a' lies inside itself": with_topics(A | {"parent": "b"}, B | {"parent": "a"}),
    "which is merged itself": with_topics(A | {"merged_into": "b"}, B | {"merged_into": "a"}),
    "in base64": with_topics(A | {"centre": "no vector"}),
    "centre of 'a' does not match": with_topics(A | {"centre": "AAAA"}, vectors=STORED["vectors"]),
    "at most 5000 items": with_topics(*[A] * (limits.MAX_TOPICS + 1)),
    "at most 500 items": with_topics(A | {"words": list(map(str, range(501)))}),
    "words, and the limit is": with_topics(A | {"words": ["," * 150]}, *[B | {"words": ["," * 150]}] * 1400),
}


@pytest.mark.parametrize("message", DAMAGED)
def test_a_damaged_oversized_or_newer_set_gets_a_clear_error(topics, message):
    with pytest.raises(InputError, match=message):
        TopicSet.from_dict(DAMAGED[message])
    with pytest.raises(OptionError, match=message):
        topics.cluster(TEXTS, topics=DAMAGED[message])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "No such file"),
        (VERSION_1.read_bytes()[:-40], "not valid JSON .*line"),
        (pickle.dumps(STORED), "not valid JSON"),
        (b"[" * 100_000, "not valid JSON"),
        (b" " * (limits.MAX_TOPIC_SET_BYTES + 1), "at most 32 MB"),
    ],
    ids=["missing", "cut off", "a pickle", "deep", "large"],
)
def test_an_unreadable_file_is_named(tmp_path, content, message):
    path = tmp_path / "kept.topics"
    if content:
        path.write_bytes(content)
    with pytest.raises(InputError, match=f"kept.topics.*{message}"):
        TopicSet.load(path)


def test_a_wrong_edit_is_refused():
    kept = TopicSet.load(VERSION_1)
    with pytest.raises(InputError, match="Did you mean 'paddles'"):
        kept.rename("padles", "Oars")
    with pytest.raises(InputError, match="blank"):
        kept.add(" ")


def test_a_parent_can_be_merged_into_its_child():
    merged = TopicSet.from_dict(with_topics(A, B | {"parent": "a"})).merge("b", "a")
    assert [topic.key for topic in merged.children()] == ["b"]


def places_in(value, path=()):
    inner = value.items() if isinstance(value, dict) else enumerate(value[:3]) if isinstance(value, list) else ()
    return [path, *(place for key, one in inner for place in places_in(one, (*path, key)))]


KEYS = st.sampled_from([topic["key"] for topic in STORED["topics"]])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=8) | KEYS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=4), inner, max_size=2),
    max_leaves=3,
)
PLACES = [place for place in places_in(STORED) if place and "words" not in place[:-1]]
PLACES += [("topics", at, key) for at in range(len(STORED["topics"])) for key in ("parent", "merged_into", "words")]


@settings(max_examples=150)
@given(st.lists(st.tuples(st.sampled_from(PLACES), VALUES), min_size=1, max_size=2))
def test_any_change_is_refused_or_works(topics, changes):
    stored = copy.deepcopy(STORED)
    for (*way, last), value in sorted(changes, key=lambda change: -len(change[0])):
        holder = stored
        for step in way:
            holder = holder[step]
        holder[last] = value
    try:
        result = topics.cluster(TEXTS, topics=stored, keep_topics=True)
    except OptionError:
        return
    members = {member.position for cluster in result.clusters for member in cluster.documents}
    assert members ^ {member.position for member in result.unassigned} == set(range(len(TEXTS)))
    json.dumps(result.to_dict(), allow_nan=False, ensure_ascii=False).encode()
    json.dumps(Facet(result.topic_set, Options(topics=stored)).aggregations(), allow_nan=False)
