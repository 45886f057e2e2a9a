"""Runs first_call.py with each stock client."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.support import downloads, shop

ELASTIC_VERSIONS = (*downloads.OLDER_CLIENTS, "9")


def check_first_call(way, url, index, elastic_version=None):
    """With Elastic's client of that version, or else with opensearch-py."""
    environment = dict(os.environ)
    if elastic_version in downloads.OLDER_CLIENTS:
        environment["PYTHONPATH"] = str(downloads.elasticsearch_client(elastic_version))
    package = "elasticsearch" if elastic_version else "opensearchpy"
    command = [sys.executable, "-P", Path(__file__).with_name("first_call.py"), package, way, url, index]
    output = json.loads(subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout)
    assert output["version"].startswith(elastic_version or "")
    for reply in output["replies"]:
        assert len(reply["hits"]["hits"]) == 3
        assert shop.topics_found(reply["ext"]["topiclabel"]) == set(shop.TOPICS)
