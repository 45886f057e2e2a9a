"""A relay in front of a real engine, which lets a test step into the requests that pass."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import urllib3


@contextmanager
def relay(engine_url, intercept):
    """`intercept(method, path, body, forward)` returns a status and a reply. `forward` gets the engine's.

    Without a status, the connection is dropped.
    """

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            body = self.rfile.read(int(self.headers.get("content-length", 0)))

            def forward(body=body, path=self.path):
                headers = {"content-type": self.headers.get("content-type", "application/json")}
                reply = urllib3.request(self.command, engine_url + path, body=body or None, headers=headers, timeout=60)
                return reply.status, reply.json()

            status, reply = intercept(self.command, self.path, body, forward)
            if status is None:
                return
            with suppress(ConnectionError):  # The caller may have been killed.
                self.send_response(status)
                self.end_headers()
                self.wfile.write(json.dumps(reply).encode())

        do_GET = do_POST = do_PUT = do_DELETE = answer  # noqa: N815

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
