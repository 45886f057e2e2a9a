"""The built-in taxonomy, under the labeler `external` and the algorithm `taxonomy`."""

from tests.taxonomy.topics import UNSEEN

TENNIS, FOOTBALL, WINE = UNSEEN["Tennis"], UNSEEN["Football"], UNSEEN["Wine"]


def test_groups_are_named_after_subjects_that_their_texts_lack(name):
    labels = name(TENNIS, WINE, ["Xylo qwertz", "Qwertz zorblax"], taxonomy="general")
    assert [label.text.lower() for label in labels[:2]] == ["tennis", "wine"]
    assert [label.origin["source"] for label in labels] == ["taxonomy", "taxonomy", "text"]


def test_a_mixed_group_backs_off_and_the_query_is_no_name(name):
    [tennis], [mixed] = name(TENNIS, taxonomy="general"), name(TENNIS + FOOTBALL, taxonomy="general")
    assert (mixed.text, mixed.origin["backed_off"]) == (tennis.origin["path"][-2], True)
    assert name(TENNIS, taxonomy="general", query="tennis")[0].origin["reason"] == "not_allowed"


def test_the_algorithm_gives_each_document_its_subject(topics):
    result = topics.cluster(TENNIS + WINE, algorithm="taxonomy", taxonomy="general")
    found = {one.label.lower(): {member.position for member in one.documents} for one in result.clusters}
    assert found.keys() == {"tennis", "wine"}
    assert max(found["tennis"]) < len(TENNIS) <= min(found["wine"])


def test_a_language_without_subjects_is_named_from_the_text_with_a_warning(topics):
    texts = [{"text": text, "shelf": 1} for text in ("Kissa nukkuu sohvalla", "Kissa syö kalaa")]
    result = topics.cluster(texts, group_by="shelf", labeler="external", taxonomy="general", language="fi")
    assert result.clusters[0].label.lower() == "kissa"
    assert "taxonomy_language" in result.warning_codes
