"""transformers needs tokenizers below 1.0, and others need it from 1.0 on. We work beside both."""

import json
import os
import subprocess
import sys

import pytest

from es_topiclabel import TopicLabeler
from tests.core.test_vectors import ANIMALS, MONEY
from tests.support import downloads

PROGRAM = """
import json, sys, tokenizers
from es_topiclabel import TopicLabeler
texts = json.load(sys.stdin)
found = [TopicLabeler().cluster(texts, embedder=name).to_dict()["clusters"] for name in ("static", "minilm")]
print(json.dumps([tokenizers.__version__, found]))
"""


@pytest.mark.parametrize("major", downloads.TOKENIZERS_LINES)
@pytest.mark.usefixtures("network")
def test_each_line_of_tokenizers_gives_the_same_topics(major):
    texts, environment = ANIMALS + MONEY, os.environ | {"PYTHONPATH": str(downloads.tokenizers(major))}
    printed = subprocess.check_output(
        [sys.executable, "-c", PROGRAM], input=json.dumps(texts), text=True, env=environment
    )
    version, found = json.loads(printed)
    assert version.split(".")[0] == major
    assert found == [
        TopicLabeler().cluster(texts, embedder=name).to_dict()["clusters"] for name in ("static", "minilm")
    ]
