"""Compiled or plain, the loops are one program."""

import os
import subprocess
import sys

import pytest

from es_topiclabel.base import compiled

# More hits than the tree has anchors, so that the long list's path runs too.
PROGRAM = """
import json, random
from es_topiclabel import TopicLabeler
from es_topiclabel.base.compiled import uncompiled
from es_topiclabel.sources import sample

texts = [json.loads(line)["text"] for line in sample.PATH.read_text(encoding="utf-8").splitlines()]
pick = random.Random(0).choices
print(bool(uncompiled))
for hits in (texts, [" ".join(pick(text.split(), k=12)) for text in texts * 3]):
    result = TopicLabeler().cluster(hits, language="en").to_dict()
    assert result["clusters"]
    print(json.dumps([result["clusters"], result["measures"]]))
"""


def printed(plain, *arguments):
    environment = os.environ | {compiled.PLAIN_VARIABLE: "1" if plain else ""}
    return subprocess.check_output([sys.executable, *arguments], env=environment, text=True).splitlines()


@pytest.mark.skipif(bool(compiled.uncompiled) and not os.environ.get("CI"), reason="the loops are not compiled")
def test_both_ways_give_the_same_topics():
    fast, plain = printed(False, "-c", PROGRAM), printed(True, "-c", PROGRAM)
    assert (fast[0], plain[0]) == ("False", "True")
    assert fast[1:] == plain[1:]


def test_the_version_says_that_the_loops_are_plain_python():
    [line] = printed(True, "-c", "from es_topiclabel.cli import main; main()", "--version")
    assert line.endswith("(plain Python)")


def test_a_build_is_used_only_for_the_source_that_it_was_made_from(tmp_path, monkeypatch):
    source = tmp_path / "counting.py"
    source.write_text("step = 1")
    build = tmp_path / compiled.BUILDS / compiled.build_of(source)
    build.parent.mkdir(parents=True)
    build.touch()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delenv(compiled.PLAIN_VARIABLE, raising=False)
    monkeypatch.setattr(compiled, "uncompiled", [])

    compiled.prefer_compiled(path := [str(tmp_path)])
    assert (path[0], compiled.uncompiled) == (str(build.parent), [])
    source.write_text("step = 2")
    compiled.prefer_compiled(path := [str(tmp_path)])
    assert (path, compiled.uncompiled) == ([str(tmp_path)], ["counting"])
