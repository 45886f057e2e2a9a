"""The example plugin, as its tutorial has it."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.methods.lists import SUBJECTS, THREE_TOPICS

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "plugins/example"


def run(*command, **settings):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, **settings).stdout


@pytest.fixture(scope="module")
def programs(network, tmp_path_factory):
    """Of an empty environment into which the project and the example were installed."""
    environment = tmp_path_factory.mktemp("example") / "venv"
    run(sys.executable, "-m", "uv", "venv", "--quiet", "--python", sys.executable, environment)
    run(sys.executable, "-m", "uv", "pip", "install", "--quiet", "--python", environment, ROOT, EXAMPLE)
    return environment / ("Scripts" if sys.platform == "win32" else "bin")


def test_it_is_used_by_name_and_returns_its_own_measure(programs):
    flags = ["--fields", "text", "--group-by", "topic", "--labeler", "exclusive", "--params", "strictness=2", "--json"]
    result = json.loads(run(programs / "es-topiclabel", "cluster", *flags, input=json.dumps(THREE_TOPICS)))
    assert (result["labeler"], result["warnings"]) == ("exclusive", [])
    assert {cluster["label"] for cluster in result["clusters"]} == set(SUBJECTS)
    measures = result["clusters"][0]["labels"][0]["measures"]
    assert (measures["exclusivity"], measures["discrimination"]) == (1, 1)


def test_it_conforms(programs):
    check = "from es_topiclabel.testing import check_method; check_method('exclusive'); print('passed')"
    assert run(programs / "python", "-I", "-c", check) == "passed\n"


def test_the_tutorial_shows_its_very_files():
    tutorial = (ROOT / "docs/plugins.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```\w+\n(.*?)```", tutorial, re.DOTALL)
    for name in ("es_topiclabel_example.py", "pyproject.toml"):
        assert (EXAMPLE / name).read_text(encoding="utf-8") in blocks


def test_the_reference_names_the_whole_plugin_api():
    from es_topiclabel import plugin
    from es_topiclabel.contract import hooks
    from es_topiclabel.plugin import commands

    page = (ROOT / "docs/plugins.md").read_text(encoding="utf-8")
    members = {*dir(plugin.Corpus), *dir(plugin.Phrases), *dir(plugin.Request), *plugin.Corpus.__annotations__}
    # The host's own layers use these, and they may change.
    members -= {"includes", "mostly_has", "occurrences", "query_stems", "reader", "term_pairs", "vocabulary"}
    names = [*plugin.__all__, *commands.__all__, *members, *(name for name in dir(hooks) if "register_" in name)]
    assert [name for name in names if name[0] != "_" and not re.search(rf"[`.@]{name}\b", page)] == []
