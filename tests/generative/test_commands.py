"""The labeler in a saved topic set, and in an evaluation."""

import json
import subprocess
import sys
from pathlib import Path

from es_topiclabel import TopicSet
from tests.generative.stand_in import HITS, NAMES, naming, topics


def test_a_saved_set_keeps_its_names_and_summaries_without_the_model(model, tmp_path):
    model.reply = naming(summaries={subject: f"On the {subject}." for subject in NAMES})
    found = topics.discover(HITS, max_clusters=3, labeler="llm", params={**model.params, "summary": True})
    found.save(tmp_path / "shop.topics")
    result = topics.cluster(HITS, topics=TopicSet.load(tmp_path / "shop.topics"))
    assert {one.label: one.summary for one in result.clusters} == {NAMES[one]: f"On the {one}." for one in NAMES}
    assert len(model.bodies) == 1
    assert model.params["base_url"] not in (tmp_path / "shop.topics").read_text()


def test_an_evaluation_scores_it_beside_the_default(model, tmp_path):
    (tmp_path / "judged.json").write_text(json.dumps(HITS))
    command = [Path(sys.executable).with_name("es-topiclabel"), "evaluate", tmp_path / "judged.json", "--json"]
    flags = ["--category-field", "topic", "--given", "--methods", "auto,llm", "--params", json.dumps(model.params)]
    summary = json.loads(subprocess.check_output([*command, *flags]))
    assert summary["methods"][1]["figures"]["naming"] == 1
    assert {one["label"] for one in summary["suites"][0]["example"]["clusters"]["llm"]} == set(NAMES.values())
