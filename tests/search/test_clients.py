"""The stock clients, and our own small one."""

import asyncio
import base64
import socket
import ssl

import pytest
from elasticsearch import Elasticsearch, NotFoundError
from opensearchpy import AsyncOpenSearch, OpenSearch

from es_topiclabel import EngineError, OptionError
from es_topiclabel.search.connection import Connection, send
from tests.support import shop
from tests.support.certificates import self_signed
from tests.support.clients import ELASTIC_VERSIONS, first_calls
from tests.support.engine import temporary_index
from tests.support.shim import elasticsearch_shim


@pytest.mark.parametrize("version", ELASTIC_VERSIONS)
def test_elastics_clients(engine_url, shim_url, version):
    with temporary_index(engine_url, shop.products(60)) as index:
        assert first_calls("library", shim_url, index, version) == [(3, set(shop.TOPICS))] * 2


def test_opensearch_py(each_engine_url, index):
    assert first_calls("library", each_engine_url, index) == [(3, set(shop.TOPICS))] * 2


def test_a_clients_own_errors_pass(topics, shim_url):
    with Elasticsearch(shim_url) as client, pytest.raises(NotFoundError):
        topics.search(client, index="missing")


def test_a_stock_clients_refusal_is_understood(topics, engine_url, shim_url):
    with temporary_index(engine_url, shop.products(60), settings={"max_result_window": 30}) as index:
        for client in (Elasticsearch(shim_url), OpenSearch(engine_url)):
            assert len(shop.members(topics.search(client, index=index)["ext"]["topiclabel"])) == 30
            client.close()


def test_the_wrong_kind_of_client(topics, client, index):
    with pytest.raises(OptionError, match="asearch"):
        topics.search(AsyncOpenSearch(client.url))
    with pytest.raises(OptionError, match="not a str"):
        topics.search(client.url)
    assert asyncio.run(topics.asearch(client, index=index))["ext"]["topiclabel"]["clusters"]


def test_credentials(engine_url):
    accepted = {"Basic " + base64.b64encode("ann:pä ss".encode()).decode(), "ApiKey abc", "Bearer xyz"}

    def guard(method, path, headers, body):
        return None if headers["Authorization"] in accepted else (401, {}, {"error": "no"})

    with elasticsearch_shim(engine_url, guard=guard) as url:
        for login in ({"basic_auth": ("ann", "pä ss")}, {"api_key": "abc"}, {"bearer_auth": "xyz"}):
            assert "version" in send(Connection(url, **login), "GET", "/")
        assert "version" in send(Connection(url.replace("//", "//ann:p%C3%A4%20ss@")), "GET", "/")
        with pytest.raises(EngineError, match=rf"^{url} refused the login \(401\)\.$"):
            send(Connection(url.replace("//", "//ann:wrong@")), "GET", "/")
        with pytest.raises(EngineError, match="needs a login"):
            send(Connection(url), "GET", "/")


def test_certificates(engine_url, tmp_path):
    certificate, key, context = self_signed(tmp_path)
    with elasticsearch_shim(engine_url, tls=context) as url:
        assert "version" in send(Connection(url, ca_certs=certificate), "GET", "/")
        assert "version" in send(Connection(url, verify_certs=False), "GET", "/")
        with pytest.raises(EngineError, match="is not trusted"):
            send(Connection(url), "GET", "/")
        with pytest.raises(EngineError, match="Cannot read the CA file"):
            Connection(url, ca_certs=tmp_path / "missing.pem")
        context.load_verify_locations(certificate)
        context.verify_mode = ssl.CERT_REQUIRED
        assert "version" in send(
            Connection(url, ca_certs=certificate, client_cert=certificate, client_key=key), "GET", "/"
        )
        with pytest.raises(EngineError, match="Cannot reach"):
            send(Connection(url, ca_certs=certificate), "GET", "/")


def test_an_engine_that_is_down_or_silent():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        client = Connection(f"127.0.0.1:{ours.getsockname()[1]}", request_timeout=0.2)
        with pytest.raises(EngineError, match=r"^Cannot reach http://127.0.0.1:\d+: Connection refused\.$"):
            send(client, "GET", "/")
        ours.listen()
        with pytest.raises(EngineError, match=r"did not answer within 0\.2 seconds"):
            send(client, "GET", "/")


@pytest.mark.parametrize("url", ["", "ftp://localhost", "http://", "http://localhost:port"])
def test_a_malformed_url(url):
    with pytest.raises(EngineError, match="must look like"):
        Connection(url)
