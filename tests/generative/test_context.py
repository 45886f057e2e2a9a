"""The most typical hits of each topic in turn."""

import pytest

from es_topiclabel import InputError
from es_topiclabel_generative import hits_by_turns
from tests.generative.stand_in import HITS, SUBJECTS, topics


def member(position, strength=None):
    return {"position": position, "id": f"id{position}", "index": "pages", "strength": strength}


def test_the_first_hits_cover_every_topic():
    hits = hits_by_turns(topics.cluster(HITS, algorithm="kmeans", max_clusters=3), 3)
    assert sorted(HITS[hit["position"]]["topic"] for hit in hits) == sorted(SUBJECTS)


def test_strong_members_come_first_each_hit_once_and_the_unassigned_last():
    clusters = [
        {"label": "a", "documents": [member(1, 0.2), member(2, 0.9), member(3, 0.5)]},
        {"label": "b", "documents": [member(2, 1.0), member(4, 0.3)]},
    ]
    hits = hits_by_turns({"ext": {"topiclabel": {"clusters": clusters, "unassigned": [member(0)]}}})
    assert [(hit["position"], hit["topic"]) for hit in hits] == [(2, "a"), (4, "b"), (3, "a"), (1, "a"), (0, None)]
    assert hits[0] == {"position": 2, "id": "id2", "index": "pages", "topic": "a"}


def test_a_reply_without_topics_is_refused():
    with pytest.raises(InputError, match="with topics"):
        hits_by_turns({"hits": {"hits": []}})
