"""The proxy in front of an engine that acts like Elasticsearch, and asks for a login."""

import base64
import json
import socket
import ssl

import pytest
import urllib3
from elasticsearch import Elasticsearch

from es_topiclabel import EngineError
from es_topiclabel.search.connection import Connection, send
from tests.support import shop
from tests.support.certificates import self_signed, signed_by_an_old_ca
from tests.support.clients import ELASTIC_VERSIONS, first_calls
from tests.support.server import Server
from tests.support.shim import elasticsearch_shim

ASKING = {"ext": {"topiclabel": {"count_all": True}}}
MAPPED = {"query_hint": "", "field_mapping": {"title": ["_source.title"]}}


def login(user, password="s3cret"):
    return {"Authorization": "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()}


@pytest.fixture(scope="module")
def seen():
    return []


@pytest.fixture(scope="module")
def secured(engine_url, shop_index, seen):
    def guard(method, path, headers, body):
        seen.append(headers)
        if headers["Authorization"] == login("bob")["Authorization"]:
            return 403, {"Set-Cookie": "session=bob"}, {"error": {"type": "security_exception"}, "status": 403}
        if headers["Authorization"] != login("ann")["Authorization"]:
            return 401, {"WWW-Authenticate": 'Basic realm="security"'}, {"error": "Unauthorized", "status": 401}
        return None

    with (
        elasticsearch_shim(engine_url, guard=guard) as url,
        Server("--upstream", url.replace("127.0.0.1", "localhost"), "--log-level", "debug") as server,
    ):
        yield server


def test_the_callers_headers_go_with_every_call_and_nobody_elses(secured, shop_index, seen):
    assert secured.request("GET", "/", headers=login("bob")).headers["Set-Cookie"] == "session=bob"
    seen.clear()
    headers = login("ann") | {"X-Opaque-Id": "7", "es-security-runas-user": "cy", "traceparent": "00-1-2-01"}
    reply = secured.request("POST", f"/{shop_index}/_search", ASKING, headers=headers | {"Accept-Encoding": "zstd"})
    assert reply.json()["ext"]["topiclabel"]["clusters"]
    # The page, the window and the counts; then the few matches, and their exact counts.
    assert len(seen) == 5
    for upstream in seen:
        assert {name: upstream[name] for name in headers} == headers
        assert (upstream["Cookie"], upstream["Accept-Encoding"]) == (None, "identity")


def test_the_look_for_tags_is_made_as_the_caller_too(secured, shop_index, seen):
    topics = {"format": "es-topiclabel topics", "version": 1, "topics": [{"key": "kayak", "label": "Kayak"}]}
    body = {"ext": {"topiclabel": {"topics": topics, "fields": "title", "count_all": True}}}
    seen.clear()
    assert secured.request("POST", f"/{shop_index}/_search", body, headers=login("ann")).status == 200
    assert [headers["Authorization"] for headers in seen] == [login("ann")["Authorization"]] * 4


@pytest.mark.parametrize(
    ("endpoint", "body"), [("_search", {}), ("_search", ASKING), ("_search_with_clusters", MAPPED)]
)
def test_refusals_come_back_as_they_are_even_after_a_success(secured, shop_index, endpoint, body):
    def search(headers):
        return secured.request("POST", f"/{shop_index}/{endpoint}", body, headers=headers)

    assert search(login("ann")).status == 200
    wrong, forbidden = search(login("ann", "wrong")), search(login("bob"))
    assert (wrong.status, wrong.json()) == (401, {"error": "Unauthorized", "status": 401})
    assert wrong.headers["WWW-Authenticate"] == 'Basic realm="security"'
    assert (forbidden.status, forbidden.json()) == (403, {"error": {"type": "security_exception"}, "status": 403})


def test_no_credential_is_logged(secured, shop_index):
    secured.request("POST", f"/{shop_index}/_search?preference=s3cret", ASKING, headers=login("ann"))
    secured.request("GET", "/_topiclabel/health")
    assert {"route": "search", "status": 200}.items() <= [
        one for one in secured.log_lines() if "path" in one and shop_index in one["path"]
    ][-1].items()
    for secret in ("s3cret", login("ann")["Authorization"].split()[1]):
        assert secret not in secured.log.read_text()


def test_an_engine_that_asks_for_a_login_is_ready(secured):
    assert secured.request("GET", "/_topiclabel/ready").json() == {"status": "ready", "workers": True, "upstream": True}


@pytest.fixture(scope="module")
def before_elasticsearch(shim_url):
    with Server("--upstream", shim_url) as server:
        yield server


@pytest.mark.parametrize("version", ELASTIC_VERSIONS)
def test_elastics_clients(before_elasticsearch, shop_index, version):
    assert first_calls("proxy", before_elasticsearch.url, shop_index, version) == [(3, set(shop.TOPICS))] * 3


def test_our_own_replies_pass_the_product_check(before_elasticsearch):
    with Elasticsearch(before_elasticsearch.url) as client:
        assert "Lingo" in client.perform_request("GET", "/_algorithms")["algorithms"]


def test_tls_on_both_sides(engine_url, tmp_path):
    certificate, key, context = self_signed(tmp_path)
    with elasticsearch_shim(engine_url, tls=context) as url:
        with Server("--upstream", url) as distrustful:
            assert "Certificate" in distrustful.request("GET", "/").json()["error"]["reason"]
            assert "certificate verify failed: self" in distrustful.log.read_text()
        flags = ("--ca-certs", certificate, "--tls-cert", certificate, "--tls-key", key)
        with Server("--upstream", url, *flags) as server, urllib3.PoolManager(ca_certs=certificate) as pool:
            assert server.url.startswith("https:")
            assert "version" in pool.request("GET", server.url).json()


def test_a_ca_without_key_usage_is_trusted_where_python_is_strict(engine_url, tmp_path, monkeypatch):
    def as_from_python_3_13(**arguments):
        (strict := default_context(**arguments)).verify_flags |= ssl.VERIFY_X509_STRICT
        return strict

    default_context = ssl.create_default_context
    monkeypatch.setattr(ssl, "create_default_context", as_from_python_3_13)
    authority, context = signed_by_an_old_ca(tmp_path)
    with elasticsearch_shim(engine_url, tls=context) as url:
        with pytest.raises(urllib3.exceptions.SSLError, match="key usage"):
            urllib3.PoolManager(ssl_context=as_from_python_3_13(cafile=authority), retries=False).request("GET", url)
        assert "version" in send(Connection(url, ca_certs=authority), "GET", "/")
        with pytest.raises(EngineError, match="though checked against"):
            send(Connection(url, ca_certs=self_signed(tmp_path)[0]), "GET", "/")


def test_the_engines_call_ends_when_the_caller_leaves():
    with socket.create_server(("127.0.0.1", 0)) as engine:
        engine.settimeout(20)
        with Server("--upstream", f"http://127.0.0.1:{engine.getsockname()[1]}") as server:
            with socket.create_connection(("127.0.0.1", server.port)) as caller:
                caller.sendall(b"GET /_search HTTP/1.1\r\nHost: proxy\r\n\r\n")
                call, _ = engine.accept()
                call.settimeout(20)
                assert call.recv(4096).startswith(b"GET /_search ")
            with call:
                assert call.recv(4096) == b""


def test_other_extensions_stay_and_an_oversized_window_is_not_read(engine_url, shop_index):
    def echo_extensions(method, path, headers, body):
        ext = json.loads(body).get("ext")
        return ext and (200, {}, {"hits": {"hits": []}, "ext": ext})

    with (
        elasticsearch_shim(engine_url, guard=echo_extensions) as url,
        Server("--upstream", url, "--max-body-mb", 0.01) as server,
    ):
        ext = server.request("POST", "/_search", {"ext": {"topiclabel": {}, "other": 1}}).json()["ext"]
        assert (ext["other"], ext["topiclabel"]["clusters"]) == (1, [])
        result = server.request("POST", f"/{shop_index}/_search", ASKING).json()["ext"]["topiclabel"]
        assert len(shop.members(result)) == 10
        assert "exceeds the limit of 0.01 MB" in result["warnings"][0]
