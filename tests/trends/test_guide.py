import json
import os
import re
import subprocess
import sys
from pathlib import Path

from es_topiclabel import TopicSet
from es_topiclabel.sources.files import write_records
from tests.trends.dated import year

GUIDE = Path(__file__).parents[2] / "docs" / "discover.md"


def test_the_guide_leads_from_a_csv_to_this_months_new_theme(topics, tmp_path):
    rows = [
        dict(zip(("created", "subject", "body"), [one["created"], *one["text"].split(": ")], strict=True))
        for one in year()
    ]
    # December's tickets come after the topics were discovered.
    write_records(tmp_path / "tickets.csv", [row for row in rows if row["created"] < "2025-12"])
    write_records(tmp_path / "later.csv", rows)
    discover, _, trends, refresh = re.findall(
        r"^```sh\n(.*?)^```", GUIDE.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )
    script = "\n".join([discover, trends, "mv later.csv tickets.csv", refresh])
    environment = os.environ | {"PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])}
    subprocess.check_output(["bash", "-ec", script], cwd=tmp_path, env=environment)
    found = json.loads((tmp_path / "trends.json").read_bytes())
    new = [one["label"] for one in found["topics"] if one["trend"] == "new" and one["since"] == found["periods"][-1]]
    planted = [row for row in rows if row["subject"] == "Aquarium pump"]
    its_topics = topics.cluster(planted, topics=TopicSet.load(tmp_path / "tickets.topics")).clusters
    assert new == [max(its_topics, key=lambda one: one.size).label]
    assert all((tmp_path / name).stat().st_size for name in ("trends.html", "trends.csv"))
