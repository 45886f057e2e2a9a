"""Names, spellings and scripts: each case of words.toml has two topics, which must be found whole and apart."""

import re
import tomllib
from pathlib import Path

import pytest

from tests.cases.checking import faults

KINDS = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("number", range(3))
@pytest.mark.parametrize("kind", KINDS)
def test_each_topic_is_found_under_its_name(topics, kind, number):
    case = KINDS[kind][number]
    result = topics.cluster([text for texts in case.values() for text in texts])
    assert faults(result, some_label_matches=case, together=[range(4), range(4, 8)], apart=[[0, 4]]) == []


@pytest.mark.parametrize(
    ("query", "written"), [("sign-up", "sign up"), ("carry on", "carry-on"), ("heat pump", "heatpump")]
)
def test_the_query_is_no_label_however_it_is_joined(topics, query, written):
    frames = "The {} is broken|A fee for {}|My {} is missing|What is the {} fee|No {} today|Who pays the {} fee"
    result = topics.cluster([frame.format(written) for frame in frames.split("|")], query=query)
    assert faults(result, some_label_matches=["fee"], no_label_matches=[f"^{re.sub('[ -]', '.?', query)}$"]) == []
