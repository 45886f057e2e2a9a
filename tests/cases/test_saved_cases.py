"""One model-written input for each kind of text that is easily misread. Each file says what it is about."""

import json
from pathlib import Path

import pytest

from tests.cases.checking import faults


@pytest.mark.parametrize("path", sorted(Path(__file__).parent.glob("*.json")), ids=lambda path: path.stem)
def test_a_saved_case_has_its_topics(topics, path):
    case = json.loads(path.read_text(encoding="utf-8"))
    assert faults(topics.cluster(case["documents"], **case["options"]), **case["expect"]) == []
