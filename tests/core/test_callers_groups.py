"""Groups that come from the caller's field, vectors or labeling, and mistakes in asking for them."""

import pytest

from es_topiclabel import InputError, OptionError
from tests.core.snippets import labels, positions, three_topics

TEXTS = three_topics(5)


def test_the_grouping_field_is_no_text_in_any_case(topics):
    documents = [{"text": text, "Shelf": f"the long shelf number {at // 5}"} for at, text in enumerate(TEXTS)]
    assert topics.cluster(documents, group_by="shelf").to_dict()["fields"] == ["text"]


@pytest.mark.parametrize(("field", "warning"), [("shelf", "No document has a value"), ("shelve", "Unknown field")])
def test_a_field_without_groups_invents_none(topics, field, warning):
    result = topics.cluster([{"text": text, "shelf": None} for text in TEXTS], group_by=field, assign_all=True)
    assert not result.clusters
    assert result.warnings[0].startswith(warning)


def test_stored_vectors_keep_groups_that_the_text_cannot_tell_apart(topics):
    documents = [{"text": f"item {at}", "Vector": [int(axis == at % 3) for axis in range(4)]} for at in range(30)]
    result = topics.cluster(documents, vector_field="vector")
    assert sorted(sorted(positions(one)) for one in result.clusters) == [list(range(at, 30, 3)) for at in range(3)]
    assert len(set(labels(result))) == 3
    assert not result.warnings


def test_a_result_or_any_iterable_can_be_measured(topics):
    result = topics.cluster(TEXTS)
    assert topics.measure(TEXTS, result).measures == result.measures
    assert topics.measure(TEXTS, iter(result.clusters)).measures == result.measures
    with pytest.raises(InputError, match="a list of dicts with 'labels' and 'documents'"):
        topics.measure(TEXTS, {"kayak": [5, 6]})


@pytest.mark.parametrize(
    ("options", "hint"), [({"algorithm": "wcc"}, "of the kind 'labeler'"), ({"params": {"k": 2}}, "belongs to: wcc")]
)
def test_a_name_in_the_wrong_place_is_shown_its_own(topics, options, hint):
    with pytest.raises(OptionError, match=hint):
        topics.cluster(TEXTS, **options)
