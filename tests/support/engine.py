"""A real OpenSearch or Elasticsearch node on loopback, and helpers to fill any engine."""

import hashlib
import json
import os
import re
import shutil
import socket
import subprocess
import tempfile
import time
import uuid
from base64 import b64encode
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
            if _request("GET", url, retries=False, timeout=10).status == 200:
                return
        time.sleep(0.1)
    process.kill()
    raise RuntimeError(f"{url} did not come up:\n{log.read_text()[-4000:]}")


class _Node:
    """`with OpenSearch("3.5") as engine:` gives `engine.url`. Data and port survive `stop()` and `start()`."""

    name: str
    prefix: str
    """Of its environment variables."""

    def __init__(self, home, java, port, tuned):
        """`tuned` lets Java optimise fully, as in production. Without it the engine starts sooner."""
        self._java_options = "-Xms512m -Xmx512m" + ("" if tuned else " -XX:TieredStopAtLevel=1")
        self._home, self._java = home, java
        self._port = port or free_port()
        self.url = f"http://127.0.0.1:{self._port}"

    def __enter__(self):
        (self._home / "plugins").mkdir(exist_ok=True)
        self._folder = Path(tempfile.mkdtemp(prefix=f"{self.name}-"))
        (self._folder / "tmp").mkdir()
        config = shutil.copytree(self._home / "config", self._folder / "config")
        # The stock options write a collector log into the shared installation.
        stock = (config / "jvm.options").read_text().splitlines()
        (config / "jvm.options").write_text("\n".join(line for line in stock if not re.search("logs/|gc.log", line)))
        settings = {
            "discovery.type": "single-node",
            "network.host": "127.0.0.1",
            "http.port": self._port,
            "transport.port": free_port(),
            "path.data": str(self._folder / "data"),
            "path.logs": str(self._folder / "logs"),
            "cluster.routing.allocation.disk.threshold_enabled": False,
            **self._configure(config),
        }
        (config / f"{self.name}.yml").write_text(json.dumps(settings))
        self._user = "nobody" if os.geteuid() == 0 else None
        if self._user:
            for path in (self._folder, *self._folder.rglob("*")):
                shutil.chown(path, self._user)
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    def _configure(self, folder):
        """Write further files, and return further settings."""
        return {}

    def start(self):
        environment = {
            "PATH": os.defpath,
            f"{self.prefix}_JAVA_HOME": str(self._java),
            f"{self.prefix}_PATH_CONF": str(self._folder / "config"),
            f"{self.prefix}_TMPDIR": str(self._folder / "tmp"),
            f"{self.prefix}_JAVA_OPTS": self._java_options,
        }
        program = self._home / "bin" / self.name
        log = self._folder / "console.log"
        with log.open("w") as console:
            self._process = subprocess.Popen(
                [program], cwd=self._folder, env=environment, user=self._user, stdout=console, stderr=console
            )
        _wait_until_answering(f"{self.url}/_cluster/health?wait_for_status=yellow&timeout=5s", self._process, log)

    def stop(self):
        self._process.terminate()
        self._process.wait()


class OpenSearch(_Node):
    name, prefix = "opensearch", "OPENSEARCH"

    def __init__(self, version="3.5", port=None, *, tuned=False):
        environment = downloads.opensearch(version)
        super().__init__(environment / "libexec" / "opensearch", environment / "lib" / "jvm", port, tuned)


class Elasticsearch(_Node):
    name, prefix = "elasticsearch", "ES"

    def __init__(self, version=downloads.ELASTICSEARCH_VERSIONS[-1], port=None, *, tuned=False):
        super().__init__(downloads.elasticsearch(version), downloads.java(), port, tuned)

    def _configure(self, folder):
        return {"xpack.security.enabled": False}


class SecuredElasticsearch(Elasticsearch):
    """Each user has their privileges on `test-NAME-*` alone. `url` holds a superuser's login, and `bare_url` none."""

    PASSWORD = "test-password"

    def __init__(self, version, privileges_by_user):
        super().__init__(version)
        self._privileges = privileges_by_user
        self.bare_url, self.url = self.url, self.url.replace("//", f"//admin:{self.PASSWORD}@")

    def _configure(self, folder):
        # Users made through the API would need an analysis module that this distribution lacks.
        salt = os.urandom(32)
        key = hashlib.pbkdf2_hmac("sha512", self.PASSWORD.encode(), salt, 10_000, 32)
        hashed = f"{{PBKDF2}}10000${b64encode(salt).decode()}${b64encode(key).decode()}"
        roles = {"admin": "superuser"} | {user: user for user in self._privileges}
        (folder / "users").write_text("".join(f"{user}:{hashed}\n" for user in roles))
        (folder / "users_roles").write_text("".join(f"{role}:{user}\n" for user, role in roles.items()))
        with (folder / "roles.yml").open("w") as file:
            for user, own in self._privileges.items():
                print(
                    f"{user}:", json.dumps({"indices": [{"names": [f"test-{user}-*"], "privileges": own}]}), file=file
                )
        return {"xpack.security.enabled": True}


def _request(method, url, headers=None, **more):
    """With the login that the URL holds, if any."""
    login = urllib3.make_headers(basic_auth=urllib3.util.parse_url(url).auth)
    return urllib3.request(method, url, headers=login | (headers or {}), **more)


def call(method, url, body=None):
    """A JSON request that must succeed."""
    reply = _request(method, url, json=body, timeout=120)
    assert reply.status < 300, reply.data
    return reply.json()


def is_elasticsearch(url):
    return "X-Elastic-Product" in urllib3.request("GET", f"{url}/_cluster/health").headers


@contextmanager
def temporary_index(url, documents, *, mappings=None, settings=None, prefix="test"):
    """Index dicts under a fresh name, and yield the name. Ids count from "0"; `_id` and `_routing` keys are obeyed."""
    name = f"{prefix}-{uuid.uuid4().hex[:12]}"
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
            reply = _request("POST", f"{url}/{name}/_bulk?refresh=true", body=body, headers=headers, timeout=120)
            assert reply.json()["errors"] is False, reply.data[:2000]
        yield name
    finally:
        call("DELETE", f"{url}/{name}")
