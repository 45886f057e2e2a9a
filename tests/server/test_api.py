"""The server's own routes, settings and limits."""

import gzip
import json
import os
import socket
import subprocess

import pytest
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.testclient import TestClient

from es_topiclabel import OptionError, TopicLabeler
from es_topiclabel.server import Settings, create_app
from es_topiclabel_external import build_taxonomy
from tests.support import shop
from tests.support.server import COMMAND, Server, wait_for

JSON = {"Content-Type": "application/json"}
TEXTS = [product["body"] for product in shop.products(30)]


@pytest.fixture(scope="module")
def server(with_faulty_plugin):
    with Server("--max-body-mb", 1, env=with_faulty_plugin) as server:
        yield server


def cluster(server, **body):
    return server.request("POST", "/_topiclabel/cluster", {"documents": TEXTS, **body})


def test_posted_documents_get_the_librarys_result(server):
    expected = TopicLabeler().cluster(TEXTS, query="offer", max_clusters=2).to_dict()
    assert cluster(server, query="offer", max_clusters=2).json() | {"took_ms": 0} == expected | {"took_ms": 0}


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ({"documents": None}, "needs 'documents'"),
        ({"documents": "one text"}, "must be a list"),
        ({"documents": [7]}, "Document 0"),
        ({"documents": [""] * 50_001}, "Too many documents"),
        ({"langauge": "en"}, "Did you mean 'language'"),
        ({"wordnet": "words"}, "only the server's settings"),
        ({"spacy_pipeline": "en_core_web_sm"}, "only the server's settings"),
        ({"taxonomy": "shop.taxonomy"}, "Unknown taxonomy"),
        ({"topics": "shop.topics"}, "Unknown topic set"),
        ({"taxonomy": ["shop"]}, "Unknown taxonomy"),
        ({"algorithm": "faulty", "params": {"model": "m"}}, "only the server's settings"),
        ({"params": {"faulty": {"model": "m"}}}, "only the server's settings"),
    ],
)
def test_mistakes_are_a_400(server, body, reason):
    reply = cluster(server, **body)
    assert reply.status == 400
    assert reason in reply.json()["error"]["reason"]


@pytest.mark.parametrize("path", ["/_topiclabel/cluster", "/_search", "/_search_with_clusters"])
@pytest.mark.parametrize(
    ("body", "encoding", "status"),
    [
        (b" " * (2**20 + 1), "identity", 413),
        (gzip.compress(b" " * 2**24), "gzip", 413),
        (b"not gzip", "gzip", 400),
        (b'{"ext":{"topiclabel":{}},"query":' + b"[" * 300 + b"]" * 300 + b"}", "identity", 400),
        (b'{"ext":{"topiclabel":{}},"query":' + b"[" * 100_000, "identity", 400),
    ],
    ids=["large", "large after gzip", "broken gzip", "deep", "very deep"],
)
def test_limits(server, path, body, encoding, status):
    reply = server.request("POST", path, body=body, headers=JSON | {"Content-Encoding": encoding})
    assert reply.status == reply.json()["status"] == status


@pytest.mark.parametrize("path", ["/_topiclabel/cluster", "/_search", "/_search_with_clusters", "/service/cluster"])
def test_too_many_values_are_refused_before_they_are_parsed(server, path):
    body = b'{"ext":{"topiclabel":{"fields":[' + b"[]," * 100_000 + b"[]]}}}"
    reply = server.request("POST", path, body=body, headers=JSON)
    assert (reply.status, b"200,000 JSON values" in reply.data) == (413, True)


def test_documents_do_not_count_towards_that_limit(server):
    documents = [{"text": text, "vector": [0] * 8_000} for text in TEXTS]
    assert cluster(server, documents=documents, fields=["text"]).json()["clusters"]


def test_a_long_name_is_not_echoed(server):
    reply = cluster(server, **{"w" * 500_000: 1})
    assert (reply.status, len(reply.data) < 5_000) == (400, True)


def test_the_general_taxonomy_needs_no_setting(server):
    assert cluster(server, taxonomy="general").json()["clusters"]


def test_the_workbenchs_address_is_printed(server):
    wait_for(server.output.read_text)
    assert server.output.read_text().endswith(f"The workbench is at {server.url}/_topiclabel/\n")


def test_the_plugin_list_offers_only_what_a_request_may_set(server):
    offer = server.request("GET", "/_topiclabel/plugins").json()
    methods = {method["name"]: method for plugin in offer["plugins"] for method in plugin["methods"]}
    assert set(methods["faulty"]["params"]["properties"]) == {"fault", "started"}
    assert {"window", "taxonomy", "wordnet"} & offer["options"]["properties"].keys() == {"window", "taxonomy"}
    assert offer["upstream"] is False


def test_openapi_describes_every_key_of_a_result(server):
    specification = server.request("GET", "/_topiclabel/openapi.json").json()
    described = {name: schema["properties"].keys() for name, schema in specification["components"]["schemas"].items()}
    result = cluster(server, compare=["wcc"]).json()
    first = result["clusters"][0]
    assert result.keys() <= described["Result"]
    assert first.keys() <= described["Cluster"]
    assert first["labels"][0].keys() <= described["Label"]
    assert first["documents"][0].keys() <= described["Member"]
    for path in (path for path, item in specification["paths"].items() if "get" in item):
        assert server.request("GET", path).status == 200


def test_metrics_count_requests(server):
    cluster(server)
    metrics = server.request("GET", "/_topiclabel/metrics").data.decode()
    assert 'topiclabel_request_seconds_count{route="cluster",status="200"}' in metrics
    assert "topiclabel_workers_ready 1.0" in metrics


def test_without_an_engine(server):
    assert server.url.startswith("http://127.0.0.1:")
    assert server.request("GET", "/").headers["Location"] == "/_topiclabel/"
    assert "--upstream" in server.request("GET", "/pages/_search").json()["error"]["reason"]
    assert server.request("GET", "/_topiclabel/nothing").json()["status"] == 404
    assert server.request("GET", "/_topiclabel/cluster").json()["status"] == 405


def test_flags_beat_variables_beat_the_file(tmp_path, monkeypatch):
    (file := tmp_path / "settings.toml").write_text("port = 1\nworkers = 1\nqueue_size = 1\n")
    monkeypatch.setenv("ES_TOPICLABEL_PORT", "2")
    monkeypatch.setenv("ES_TOPICLABEL_WORKERS", "2")
    monkeypatch.setenv("ES_TOPICLABEL_DEFAULTS", '{"window": 50}')
    settings = Settings.load(file, port=3)
    assert (settings.port, settings.workers, settings.queue_size, settings.defaults) == (3, 2, 1, {"window": 50})
    with pytest.raises(OptionError, match="Did you mean 'workers'"):
        Settings.load(worker=1)


def test_paths_in_the_file_start_at_its_folder(tmp_path):
    (file := tmp_path / "settings.toml").write_text(f'ca_certs = "{__file__}"\n[taxonomies]\nshop = "shop.taxonomy"\n')
    (tmp_path / "shop.taxonomy").touch()
    settings = Settings.load(file)
    assert (str(settings.ca_certs), settings.taxonomies) == (__file__, {"shop": tmp_path / "shop.taxonomy"})


def test_default_options_by_index(engine_url, shop_index, tmp_path):
    (file := tmp_path / "settings.toml").write_text(
        f'upstream = "{engine_url}"\n[defaults]\nwindow = 30\nfields = ["title"]\n'
        '[indices."test-*"]\nfields = ["body"]\n[indices.other]\nwindow = 5\n'
    )
    with Server("--config", file) as server:

        def found(**options):
            reply = server.request("POST", f"/{shop_index}/_search", {"ext": {"topiclabel": options}})
            return reply.json()["ext"]["topiclabel"]

        assert (found()["fields"], len(shop.members(found()))) == (["body"], 30)
        assert len(shop.members(found(window=12))) == 12
        assert "ext" not in server.request("GET", f"/{shop_index}/_search").json()


def test_a_taxonomy_is_named_and_never_given_as_a_path(tmp_path):
    known = [{"category": f"Shop/{product['topic'].title()}", "text": product["body"]} for product in shop.products(90)]
    build_taxonomy(known).save(file := tmp_path / "shop.taxonomy")
    with Server("--taxonomy", f"shop={file}") as server:
        assert server.request("GET", "/_topiclabel/plugins").json()["taxonomies"] == ["general", "shop"]
        result = cluster(server, taxonomy="shop", labeler="external").json()
        assert {one["label"] for one in result["clusters"]} == {"Espresso", "Kayak", "Violin"}
        assert cluster(server, taxonomy=str(file)).status == 400


@pytest.mark.parametrize(
    ("flags", "variables", "message"),
    [
        (["--upstream", "localhost:9200"], {}, "must look like"),
        (["--upstream", "http://ann:s3cret@localhost"], {}, "must hold no login"),
        (["--config", "missing.toml"], {}, "Cannot read the settings"),
        (["--taxonomy", f"shop={__file__}"], {}, "taxonomy"),
        (["--tls-cert", __file__], {}, "Cannot use the certificate"),
        (["--port", "TAKEN"], {}, "Address already in use"),
        ([], {"ES_TOPICLABEL_DEFAULTS": json.dumps({"algorithm": "kmean"})}, "Did you mean 'kmeans'"),
    ],
)
def test_wrong_settings_stop_the_start_with_one_line(flags, variables, message):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        flags = [flag.replace("TAKEN", str(taken.getsockname()[1])) for flag in flags]
        command = [*COMMAND, "--port", "0", "--workers", "2", "--log-level", "warning", *flags]
        done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, timeout=60)
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    assert message in line
    assert "s3cret" not in line


def test_mounted_in_another_service(engine_url, shop_index):
    topics = create_app(Settings(upstream=engine_url, workers=1))
    service = Starlette(routes=[Mount("/search", topics)], lifespan=lambda _: topics.router.lifespan_context(topics))
    with TestClient(service) as client:
        reply = client.post(f"/search/{shop_index}/_search", json={"ext": {"topiclabel": {}}})
        assert shop.topics_found(reply.json()["ext"]["topiclabel"]) == set(shop.TOPICS)
        assert client.get(f"/search/{shop_index}/_count").json()["count"] == 240
        assert client.get("/search/_topiclabel").url.path == "/search/_topiclabel/"
