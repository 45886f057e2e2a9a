"""Whatever happens to clustering, the hits come back."""

import os
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from es_topiclabel_external import build_taxonomy
from tests.support import shop
from tests.support.server import Server, wait_for


@pytest.fixture(scope="module")
def server(engine_url, with_faulty_plugin):
    with Server("--upstream", engine_url, "--queue-size", 1, "--cache-mb", 0, env=with_faulty_plugin) as server:
        yield server


def topics(server, index, **options):
    reply = server.request("POST", f"/{index}/_search", {"ext": {"topiclabel": {"timeout_ms": 50_000, **options}}})
    assert (reply.status, len(reply.json()["hits"]["hits"])) == (200, 10)
    assert shop.members(reply.json()["ext"]["topiclabel"]) == set(range(100))
    return reply.json()["ext"]["topiclabel"]


def faulty(fault, started=None):
    return {"algorithm": "faulty", "params": {"fault": fault, "started": started and str(started)}}


@pytest.mark.parametrize(
    ("options", "warning"),
    [
        (faulty("raise"), "no luck"),
        (faulty("exit"), "process died"),
        (faulty("freeze") | {"timeout_ms": 500}, "within timeout_ms"),
    ],
)
def test_a_failure_is_a_warning_and_the_next_search_works(server, shop_index, options, warning):
    result = topics(server, shop_index, **options)
    assert result["partial"]
    assert warning in result["warnings"][0]
    assert shop.topics_found(topics(server, shop_index)) == set(shop.TOPICS)


def test_a_cache_of_size_0_is_off(server, shop_index):
    assert topics(server, shop_index)["clusters"] == topics(server, shop_index)["clusters"]
    assert server.metric("cache_hits_total") == server.metric("cache_bytes") == 0


def test_a_stalled_labeler_gives_the_default_labels_and_its_worker_is_replaced(server, shop_index):
    before = server.worker_pids()
    result = topics(server, shop_index, labeler="stalling", timeout_ms=2000)
    assert "ran out of time" in result["warnings"][0]
    assert shop.topics_found(result) == set(shop.TOPICS)
    wait_for(lambda: server.worker_pids() != before)


def test_a_killed_worker_is_replaced(server, shop_index):
    before = server.worker_pids()
    os.kill(before[-1], signal.SIGKILL)
    wait_for(lambda: server.worker_pids() != before)
    assert not topics(server, shop_index)["warnings"]
    assert (
        f"topiclabel_worker_restarts_total {len(before)}.0"
        in server.request("GET", "/_topiclabel/metrics").data.decode()
    )


def test_overload_sheds_topics_and_never_holds_up_a_plain_search(server, shop_index):
    worker = server.worker_pids()[-1]
    os.kill(worker, signal.SIGSTOP)
    with ThreadPoolExecutor(4) as pool:
        try:
            searches = [pool.submit(topics, server, shop_index) for _ in range(4)]
            wait_for(lambda: sum(search.done() for search in searches) == 2)
            assert server.request("GET", f"/{shop_index}/_search").status == 200
            assert server.request("POST", "/_topiclabel/cluster", {"documents": []}).status == 429
        finally:
            os.kill(worker, signal.SIGCONT)
    warnings = sorted(search.result()["warnings"] for search in searches)
    assert warnings == [[], [], *[["Too many requests are waiting to be clustered."]] * 2]


@pytest.mark.parametrize("facet", [{"count_all": True}, {"selected": ["kayak"]}])
def test_a_facets_queries_are_built_by_a_worker(server, shop_index, facet):
    """So their cost falls under its deadline, and on no other caller. A full queue does not refuse a click."""
    kept = {"format": "es-topiclabel topics", "version": 1, "topics": [{"key": "kayak", "label": "kayak"}]}
    body = {"ext": {"topiclabel": {"topics": kept, "fields": ["body"], "timeout_ms": 50_000, **facet}}}
    topics(server, shop_index)
    os.kill(worker := server.worker_pids()[-1], signal.SIGSTOP)
    with ThreadPoolExecutor() as pool:
        try:
            searches = [pool.submit(server.request, "POST", f"/{shop_index}/_search", body) for _ in range(3)]
            wait_for(lambda: server.metric("queued_jobs") + sum(one.done() for one in searches) == 2)
            assert server.request("GET", f"/{shop_index}/_search").status == 200
        finally:
            os.kill(worker, signal.SIGCONT)
    replies = [search.result().json() for search in searches]
    assert [reply["hits"]["total"]["value"] for reply in replies] == [80 if "selected" in facet else 240] * 3
    counts = [[one["count"] for one in reply["ext"]["topiclabel"]["clusters"]] for reply in replies]
    assert {tuple(one) for one in counts} <= {(80,), ()}
    assert [80] in counts
    assert "selected" in facet or [] in counts


def test_the_wait_for_a_worker_counts_towards_the_budget(server, shop_index):
    topics(server, shop_index)
    worker = server.worker_pids()[-1]
    os.kill(worker, signal.SIGSTOP)
    with ThreadPoolExecutor() as pool:
        search = pool.submit(topics, server, shop_index, **faulty("slow"), timeout_ms=1800)
        time.sleep(0.8)
        os.kill(worker, signal.SIGCONT)
    assert search.result()["warnings"] == ["Clustering was given up after 1800 ms."]


def test_posted_documents_that_no_worker_reads_in_time_are_a_504(server, shop_index):
    topics(server, shop_index)
    worker = server.worker_pids()[-1]
    os.kill(worker, signal.SIGSTOP)
    reply = server.request("POST", "/_topiclabel/cluster", {"documents": ["kayak"], "timeout_ms": 50})
    os.kill(worker, signal.SIGCONT)
    assert (reply.status, reply.json()["error"]["type"]) == (504, "timeout_exception")


def test_a_damaged_taxonomy_costs_no_search_and_shows_no_path(engine_url, shop_index, tmp_path):
    build_taxonomy(["Shop/Espresso", "Shop/Kayak"]).save(file := tmp_path / "shop.taxonomy")
    with Server("--upstream", engine_url, "--taxonomy", f"shop={file}") as server:
        file.write_text("half a copy")
        told = "The taxonomy cannot be read; see the server's log."
        for options in ({}, {"algorithm": "taxonomy", "labeler": "wcc"}):
            assert topics(server, shop_index, taxonomy="shop", **options)["warnings"] == [told]
        posted = server.request("POST", "/_topiclabel/cluster", {"documents": ["kayak"], "taxonomy": "shop"})
        assert (posted.status, posted.json()["error"]["reason"]) == (500, told)
        assert str(file) in server.log.read_text()


def test_carrot2_searches_survive_too(server, shop_index):
    worker = server.worker_pids()[-1]
    body = {"query_hint": "", "field_mapping": {"title": ["_source.title"]}, "create_ungrouped": True}
    os.kill(worker, signal.SIGSTOP)
    reply = server.request("POST", f"/{shop_index}/_search_with_clusters", body).json()
    assert len(reply["hits"]["hits"]) == len(reply["clusters"][0]["documents"]) == 10
    assert "timeout_ms" in reply["info"]["warnings"]


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_shutdown_finishes_requests_and_leaves_no_worker(engine_url, shop_index, with_faulty_plugin, tmp_path, stop):
    with Server("--upstream", engine_url, env=with_faulty_plugin) as server, ThreadPoolExecutor() as pool:
        search = pool.submit(topics, server, shop_index, **faulty("slow", tmp_path / "started"))
        wait_for((tmp_path / "started").exists)
        os.killpg(server.process.pid, stop)  # A terminal or a service manager signals every process.
        assert not search.result()["partial"]
        assert server.process.wait(30) == 0
        assert "Traceback" not in server.log.read_text()
        with pytest.raises(ProcessLookupError):
            os.kill(server.worker_pids()[0], 0)


def test_an_engine_that_is_down_is_a_502_and_not_ready():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with Server("--upstream", f"http://127.0.0.1:{closed.getsockname()[1]}") as server:
            for body in ({}, {"ext": {"topiclabel": {}}}):
                assert server.request("POST", "/_search", body).json()["status"] == 502
            assert server.request("GET", "/_topiclabel/ready").status == 503
            assert server.request("GET", "/_topiclabel/health").status == 200
            assert "Traceback" not in server.log.read_text()
