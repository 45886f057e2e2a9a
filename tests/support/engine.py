"""A real OpenSearch node on loopback, and helpers to fill any engine."""

import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path

import urllib3

from tests.support import downloads


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def _wait_until_answering(url, process, log, seconds=240):
    """Return once `url` answers 200. Raise with the log if `process` ends first."""
    deadline = time.monotonic() + seconds
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(urllib3.exceptions.HTTPError):
            if urllib3.request("GET", url, retries=False, timeout=10).status == 200:
                return
        time.sleep(0.1)
    process.kill()
    raise RuntimeError(f"{url} did not come up:\n{log.read_text()[-4000:]}")


class OpenSearch:
    """`with OpenSearch("3.5") as engine:` gives `engine.url`. Data and port survive `stop()` and `start()`."""

    def __init__(self, version="3.5", port=None, *, tuned=False):
        """`tuned` lets Java optimise fully, as in production. Without it the engine starts sooner."""
        self._java_options = "-Xms512m -Xmx512m" + ("" if tuned else " -XX:TieredStopAtLevel=1")
        self._prefix = downloads.opensearch(version)
        self._port = port or free_port()
        self.url = f"http://127.0.0.1:{self._port}"

    def __enter__(self):
        home = self._prefix / "libexec" / "opensearch"
        (home / "plugins").mkdir(exist_ok=True)
        self._folder = Path(tempfile.mkdtemp(prefix="opensearch-"))
        config = shutil.copytree(home / "config", self._folder / "config")
        # The stock options write a collector log into the shared installation.
        stock = (config / "jvm.options").read_text().splitlines()
        (config / "jvm.options").write_text("\n".join(line for line in stock if "logs/" not in line))
        settings = {
            "discovery.type": "single-node",
            "network.host": "127.0.0.1",
            "http.port": self._port,
            "transport.port": free_port(),
            "path.data": str(self._folder / "data"),
            "path.logs": str(self._folder / "logs"),
            "cluster.routing.allocation.disk.threshold_enabled": False,
        }
        (config / "opensearch.yml").write_text(json.dumps(settings))
        self._user = "nobody" if os.geteuid() == 0 else None
        if self._user:
            for path in (self._folder, *self._folder.rglob("*")):
                shutil.chown(path, self._user)
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        environment = {
            "PATH": os.defpath,
            "OPENSEARCH_JAVA_HOME": str(self._prefix / "lib" / "jvm"),
            "OPENSEARCH_PATH_CONF": str(self._folder / "config"),
            "OPENSEARCH_TMPDIR": str(self._folder),
            "OPENSEARCH_JAVA_OPTS": self._java_options,
        }
        program = self._prefix / "libexec" / "opensearch" / "bin" / "opensearch"
        log = self._folder / "console.log"
        with log.open("w") as console:
            self._process = subprocess.Popen(
                [program], cwd=self._folder, env=environment, user=self._user, stdout=console, stderr=console
            )
        _wait_until_answering(f"{self.url}/_cluster/health?wait_for_status=yellow&timeout=5s", self._process, log)

    def stop(self):
        self._process.terminate()
        self._process.wait()


def call(method, url, body=None):
    """A JSON request that must succeed."""
    reply = urllib3.request(method, url, json=body, timeout=120)
    assert reply.status < 300, reply.data
    return reply.json()


@contextmanager
def temporary_index(url, documents, *, mappings=None, settings=None):
    """Index dicts under a fresh name, and yield the name. Ids count from "0"; `_id` and `_routing` keys are obeyed."""
    name = f"test-{uuid.uuid4().hex[:12]}"
    call(
        "PUT", f"{url}/{name}", {"settings": {"number_of_replicas": 0, **(settings or {})}, "mappings": mappings or {}}
    )
    try:
        lines = []
        for number, document in enumerate(documents):
            source = dict(document)
            action = {"_id": source.pop("_id", str(number))}
            if "_routing" in source:
                action["routing"] = source.pop("_routing")
            lines += [json.dumps({"index": action}), json.dumps(source)]
        for start in range(0, len(lines), 4000):
            body = "\n".join(lines[start : start + 4000]) + "\n"
            headers = {"Content-Type": "application/x-ndjson"}
            reply = urllib3.request("POST", f"{url}/{name}/_bulk?refresh=true", body=body, headers=headers, timeout=120)
            assert reply.json()["errors"] is False, reply.data[:2000]
        yield name
    finally:
        call("DELETE", f"{url}/{name}")
