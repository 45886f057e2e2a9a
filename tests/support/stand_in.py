"""An engine's front whose replies a test may damage or delay, byte by byte."""

import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import urllib3


class Answer(NamedTuple):
    body: bytes
    status: int = 200
    missing_bytes: int = 0
    """How many more bytes the headers promise before the connection closes."""


@contextmanager
def stand_in(engine_url):
    """Yield a front with its `url`, the `bodies` that it was sent, and an `edit(body, answer)` to replace."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as front, urllib3.PoolManager(maxsize=8) as pool:
        front.url, front.engine_url, front.pool = f"http://127.0.0.1:{front.server_port}", engine_url, pool
        front.bodies, front.edit = [], lambda body, answer: answer
        threading.Thread(target=front.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield front
        finally:
            front.shutdown()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        front, body = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        front.bodies.append(body)
        headers = {"Content-Type": self.headers["Content-Type"]}
        reply = front.pool.request("POST", front.engine_url + self.path, body=body, headers=headers)
        answer = front.edit(body, Answer(reply.data, reply.status))
        self.close_connection = answer.missing_bytes > 0
        with suppress(OSError):  # The proxy has given up.
            self.send_response_only(answer.status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(answer.body) + answer.missing_bytes))
            self.end_headers()
            self.wfile.write(answer.body)
