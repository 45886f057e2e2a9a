import json
import os
import re
import subprocess
import sys
import uuid
from pathlib import Path

import urllib3

from es_topiclabel.sources.files import read_records, write_records
from tests.collection.tickets import purity, tickets

GUIDE = Path(__file__).parents[2] / "docs" / "discover.md"


def test_the_guide_leads_from_a_csv_to_a_tagged_index(engine_url, tmp_path):
    rows = [
        {"id": at, "created": "2025-01-31", "kind": one["kind"]}
        | dict(zip(("subject", "body"), one["text"].split(": "), strict=True))
        for at, one in enumerate(tickets(150))
    ]
    write_records(tmp_path / "tickets.csv", rows)
    index = f"test-{uuid.uuid4().hex}"
    script = "\n".join(re.findall(r"^```sh\n(.*?)^```", GUIDE.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE))
    script = re.sub(r"\btickets\b(?!\.)", index, script.replace("http://localhost:9200", engine_url))
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    try:
        printed = subprocess.check_output(
            ["bash", "-ec", script], cwd=tmp_path, env=os.environ | {"PATH": path}, text=True
        )
    finally:
        urllib3.request("DELETE", f"{engine_url}/{index}")
    copy, reply = read_records(tmp_path / "tagged.csv"), json.loads(printed[printed.rindex('{"took"') :])
    tags = [row["topic"] for row in copy]
    assert purity(copy, "topic") > 0.95
    buckets = reply["aggregations"]["topics"]["buckets"]
    assert {bucket["key"]: bucket["doc_count"] for bucket in buckets} == {tag: tags.count(tag) for tag in tags}
