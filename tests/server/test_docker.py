"""The image's steps and the compose file, checked without a Docker engine."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import shop
from tests.support.server import Server

ROOT = Path(__file__).parents[2]


def test_the_images_steps_install_and_start_the_server(tmp_path, engine_url, shop_index):
    dockerfile = (ROOT / "docker" / "Dockerfile").read_text().replace("/opt/topiclabel", str(tmp_path / "installed"))
    steps = [line.split(" ", 1) for line in dockerfile.splitlines() if line and not line.startswith("#")]
    (workdir := tmp_path / "src").mkdir()
    for instruction, arguments in steps:
        if instruction == "COPY" and not arguments.startswith("--from"):
            for source in arguments.split()[:-1]:
                (shutil.copytree if (ROOT / source).is_dir() else shutil.copy)(ROOT / source, workdir / source)
        elif instruction == "RUN":
            subprocess.run(with_our_python(shlex.split(arguments)), cwd=workdir, check=True)
    shutil.rmtree(workdir)
    assert list(tmp_path.glob("installed/lib/*/site-packages/es_topiclabel_external/__pycache__/building.*.pyc"))

    image = dict(steps)
    assert image["USER"].split(":")[0] not in ("0", "root")
    variables = dict(pair.split("=") for pair in image["ENV"].split())
    variables |= {"ES_TOPICLABEL_HOST": "127.0.0.1", "ES_TOPICLABEL_UPSTREAM": engine_url, "PYTHONPATH": ""}
    with Server(command=json.loads(image["ENTRYPOINT"]) + json.loads(image["CMD"]), env=variables) as server:
        reply = server.request("POST", f"/{shop_index}/_search", {"ext": {"topiclabel": {}}})
        assert shop.topics_found(reply.json()["ext"]["topiclabel"]) == set(shop.TOPICS)
        assert server.request("GET", "/_topiclabel/").status == 200
        health_check = with_our_python(json.loads(image["HEALTHCHECK"].partition("CMD ")[2]))
        subprocess.run(health_check, env=os.environ | {"ES_TOPICLABEL_PORT": str(server.port)}, check=True)


def with_our_python(command):
    return [sys.executable if command[0] == "python" else command[0], *command[1:]]


@pytest.mark.parametrize("engine", ["elasticsearch", "opensearch"])
def test_the_compose_file_is_valid(docker_compose, engine):
    command = [
        docker_compose,
        "-f",
        ROOT / "docker" / "compose.yaml",
        "--profile",
        engine,
        "config",
        "--format",
        "json",
    ]
    services = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)["services"]
    assert services.keys() == {"topiclabel", engine}
    [alias] = services[engine]["networks"]["default"]["aliases"]
    assert services["topiclabel"]["environment"]["ES_TOPICLABEL_UPSTREAM"] == f"http://{alias}:9200"
    assert [port["host_ip"] for service in services.values() for port in service.get("ports", [])] == ["127.0.0.1"]
