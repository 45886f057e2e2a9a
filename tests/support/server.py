"""The real `es-topiclabel serve`, in a process of its own."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import urllib3

COMMAND = (sys.executable, "-c", "from es_topiclabel.cli import main; main()", "serve")


class Server:
    """`with Server("--upstream", url) as server:` gives `server.url`. It has one worker unless told otherwise."""

    def __init__(self, *flags, env=None, command=COMMAND):
        self._command = [*command, "--port", "0", "--workers", "1", *map(str, flags)]
        self._env = os.environ | (env or {})

    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory()
        self.log = Path(self._folder.name) / "server.log"
        self.output = Path(self._folder.name) / "output.txt"
        with self.log.open("w") as log, self.output.open("w") as output:
            self.process = subprocess.Popen(self._command, env=self._env, stdout=output, stderr=log, process_group=0)
        try:
            wait_for(lambda: self._logged("Listening") or self.process.poll() is not None, seconds=120)
            assert self._logged("Listening"), self.log.read_text()
        except AssertionError:
            self.__exit__()
            raise
        self.url = self._logged("Listening")[0]["url"]
        self.port = int(self.url.rpartition(":")[2])
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait(30)
        self._folder.cleanup()

    def request(self, method, path, json=None, **more):
        return urllib3.request(method, self.url + path, json=json, retries=False, timeout=60, **more)

    def metric(self, name):
        lines = self.request("GET", "/_topiclabel/metrics").data.decode().splitlines()
        return next(float(line.split()[1]) for line in lines if line.startswith(f"topiclabel_{name} "))

    def log_lines(self):
        return [json.loads(line) for line in self.log.read_text().split("\n")[:-1] if line.startswith("{")]

    def worker_pids(self):
        """Of every worker that this server has started, oldest first."""
        return [line["pid"] for line in self._logged("A worker is ready")]

    def _logged(self, message):
        return [line for line in self.log_lines() if line["message"] == message]


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
