"""An upload that stalls holds memory only within a limit, and only for a time."""

import select
import socket
from contextlib import ExitStack

import pytest

from tests.support.server import Server

MB = 2**20


@pytest.fixture(scope="module")
def server():
    # This engine takes calls and never answers.
    with socket.create_server(("127.0.0.1", 0)) as engine:
        url = f"http://127.0.0.1:{engine.getsockname()[1]}"
        with Server("--upstream", url, "--max-body-mb", 1, "--body-timeout-ms", 2000) as server:
            yield server


def upload(server, path, announced, sent):
    caller = socket.create_connection(("127.0.0.1", server.port), timeout=30)
    head = (
        f"POST {path} HTTP/1.1\r\nHost: proxy\r\nContent-Type: application/json\r\nContent-Length: {announced}\r\n\r\n"
    )
    caller.sendall(head.encode() + b" " * sent)
    return caller


def status(caller):
    return int(caller.recv(4096).split()[1])


def test_a_stalled_body_is_a_408_on_every_kind_of_route(server):
    paths = ["/_topiclabel/cluster", "/_search", "/service/cluster", "/_topiclabel/workbench/records", "/_bulk"]
    with ExitStack() as stack:
        callers = [stack.enter_context(upload(server, path, size, 10)) for path in paths for size in (100, MB)]
        assert {status(caller) for caller in callers} == {408}


def test_a_trickle_does_not_keep_an_upload_alive(server):
    with upload(server, "/_search", MB, MB // 2) as caller:
        for _ in range(300):
            if select.select([caller], [], [], 0.1)[0]:
                break
            caller.sendall(b" ")
        else:
            pytest.fail("the upload was never ended")
        assert status(caller) == 408


def test_uploads_share_a_limit_that_small_requests_pass(server):
    with ExitStack() as stack:
        callers = [stack.enter_context(upload(server, "/_search", MB, MB - 1)) for _ in range(6)]
        assert server.request("POST", "/_topiclabel/cluster", {"documents": []}).status == 200
        assert set(map(status, callers)) == {408, 429}
    assert server.request("POST", "/_topiclabel/cluster", body=b'{"documents":[]}'.ljust(MB)).status == 200
