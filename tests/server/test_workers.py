"""No job holds a worker that it does not need, and no caller holds them all."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from tests.support import shop
from tests.support.server import Server, wait_for

TEXTS = [product["body"] for product in shop.products(30)]


@pytest.fixture(scope="module")
def server(engine_url, with_faulty_plugin):
    with Server("--upstream", engine_url, "--workers", 2, env=with_faulty_plugin) as server:
        yield server


def gated(folder, manner, name):
    return {"labeler": "gated", "timeout_ms": 60_000, "params": {"folder": str(folder), "manner": manner, "job": name}}


def post(server, **options):
    return server.request("POST", "/_topiclabel/cluster", {"documents": TEXTS, **options}).json()


def marks(folder, kind):
    return len(list(folder.glob(f"*.{kind}")))


@contextmanager
def multi_search_whose_caller_leaves(server, index, items):
    body = "".join(f"{{}}\n{json.dumps({'ext': {'topiclabel': item}})}\n" for item in items)
    head = f"POST /{index}/_msearch HTTP/1.1\r\nHost: proxy\r\nContent-Type: application/x-ndjson\r\n"
    with socket.create_connection(("127.0.0.1", server.port)) as caller:
        caller.sendall(f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode())
        yield


def test_jobs_that_wait_for_a_service_hold_no_worker(server, tmp_path):
    with ThreadPoolExecutor(6) as pool:
        try:
            waiting = [pool.submit(post, server, **gated(tmp_path, "wait", str(number))) for number in range(6)]
            wait_for(lambda: marks(tmp_path, "started") == 6)
            assert post(server)["clusters"]
        finally:
            (tmp_path / "open").touch()
    assert [job.result()["warnings"] for job in waiting] == [[]] * 6


def test_a_short_job_gets_past_long_ones_on_every_worker(server, tmp_path):
    with ThreadPoolExecutor(2) as pool:
        try:
            long = [pool.submit(post, server, **gated(tmp_path, "work", name)) for name in "ab"]
            wait_for(lambda: marks(tmp_path, "started") == 2)
            assert post(server)["clusters"]
            assert not any(job.done() for job in long)
        finally:
            (tmp_path / "open").touch()


def test_one_request_leaves_a_worker_free_and_its_work_stops_when_it_leaves(server, shop_index, tmp_path):
    before = server.worker_pids()
    with multi_search_whose_caller_leaves(server, shop_index, [gated(tmp_path, "work", name) for name in "abcd"]):
        wait_for(lambda: marks(tmp_path, "started") and server.metric("queued_jobs") == 3)
        assert post(server)["clusters"]
    wait_for(lambda: marks(tmp_path, "ended"), seconds=30)
    assert (marks(tmp_path, "started"), server.metric("queued_jobs"), server.worker_pids()) == (1, 0, before)


def test_items_whose_time_is_up_before_their_turn_cost_no_worker(server, shop_index, tmp_path):
    items = [gated(tmp_path, "wait", name) | {"timeout_ms": 3000} for name in "abcd"] + [{"timeout_ms": 1}]
    body = "".join(f"{{}}\n{json.dumps({'ext': {'topiclabel': item}})}\n" for item in items)
    reply = server.request("POST", f"/{shop_index}/_msearch", body=body, headers={"Content-Type": "application/json"})
    (tmp_path / "open").touch()
    assert [len(item["hits"]["hits"]) for item in reply.json()["responses"]] == [10] * 5
    assert (
        "Clustering did not finish within timeout_ms." in reply.json()["responses"][4]["ext"]["topiclabel"]["warnings"]
    )
    assert server.metric("worker_restarts_total") == 0


def test_abandoned_work_that_never_looks_at_the_time_loses_its_process(server, shop_index, tmp_path):
    with ThreadPoolExecutor(2) as pool:
        try:
            bystander = pool.submit(post, server, **gated(tmp_path, "wait", "bystander"))
            wait_for(lambda: marks(tmp_path, "started") == 1)
            with multi_search_whose_caller_leaves(server, shop_index, [gated(tmp_path, "ignore time", "a")]):
                wait_for(lambda: marks(tmp_path, "started") == 2)
            wait_for(lambda: server.metric("worker_restarts_total") == 1, seconds=30)
        finally:
            (tmp_path / "open").touch()
    assert bystander.result()["warnings"] == []
    wait_for(lambda: any(line["message"] == "A worker ended" for line in server.log_lines()))
