import os
import re
import subprocess
import sys
from pathlib import Path

import urllib3

from es_topiclabel.sources.files import read_records, write_records
from tests.collection.tickets import purity, tickets
from tests.support.engine import temporary_index

GUIDE = Path(__file__).parents[2] / "docs" / "discover.md"


def test_the_guide_leads_from_a_csv_to_a_tagged_index(engine_url, tmp_path):
    rows = [
        {"id": at, "created": "2025-01-31", "kind": one["kind"]}
        | dict(zip(("subject", "body"), one["text"].split(": "), strict=True))
        for at, one in enumerate(tickets(150))
    ]
    write_records(tmp_path / "tickets.csv", rows)
    guide = GUIDE.read_text(encoding="utf-8").partition("## Trends")[0]
    script = "\n".join(re.findall(r"^```sh\n(.*?)^```", guide, re.DOTALL | re.MULTILINE))
    environment = os.environ | {"PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])}
    with temporary_index(engine_url, rows) as index:
        script = script.replace("http://localhost:9200", engine_url).replace("--index tickets", f"--index {index}")
        subprocess.check_output(["bash", "-ec", script], cwd=tmp_path, env=environment)
        urllib3.request("POST", f"{engine_url}/{index}/_refresh")
        body = {"size": 0, "aggs": {"topics": {"terms": {"field": "topic", "size": 200}}}}
        reply = urllib3.request("POST", f"{engine_url}/{index}/_search", json=body).json()
    copy = read_records(tmp_path / "tagged.csv")
    tags = [row["topic"] for row in copy]
    assert purity(copy, "topic") > 0.95
    buckets = reply["aggregations"]["topics"]["buckets"]
    assert {bucket["key"]: bucket["doc_count"] for bucket in buckets} == {tag: tags.count(tag) for tag in tags}
