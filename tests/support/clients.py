"""Runs first_call.py with each stock client."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.support import downloads, shop

ELASTIC_VERSIONS = (*downloads.OLDER_CLIENTS, "9")


def with_elastic_client(version):
    """The environment of a program that imports this version."""
    is_older = version in downloads.OLDER_CLIENTS
    return os.environ | ({"PYTHONPATH": str(downloads.elasticsearch_client(version))} if is_older else {})


def first_calls(way, url, index, elastic_version=None):
    """What Elastic's client of that version gets, or else opensearch-py: each reply's page size and topics."""
    environment = with_elastic_client(elastic_version)
    package = "elasticsearch" if elastic_version else "opensearchpy"
    command = [sys.executable, "-P", Path(__file__).with_name("first_call.py"), package, way, url, index]
    output = json.loads(subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout)
    assert output["version"].startswith(elastic_version or "")
    return [(len(reply["hits"]["hits"]), shop.topics_found(reply["ext"]["topiclabel"])) for reply in output["replies"]]
