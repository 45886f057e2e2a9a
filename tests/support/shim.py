"""A front that lets Elastic's own clients talk to real OpenSearch. It changes headers and `GET /`, nothing else."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import urllib3

_VENDOR_TYPE = re.compile(r"vnd\.elasticsearch\+([\w-]+);\s*compatible-with=\d+")
_NOT_RELAYED = {"host", "connection", "content-length", "transfer-encoding", "accept-encoding", "content-encoding"}
_NOT_RELAYED |= {"x-elastic-product"}


@contextmanager
def elasticsearch_shim(engine_url, *, guard=None, tls=None):
    """Yield the front's URL.

    `guard(method, path, headers, body)` sees each request first, and may answer it with `(status, headers, json)`:
    it stands in for the security that the test engines lack. `tls` is a server's `ssl.SSLContext`.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server, urllib3.PoolManager(maxsize=8) as pool:
        server.engine_url, server.guard, server.pool = engine_url, guard, pool
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.server.guard and (refusal := self.server.guard(self.command, self.path, self.headers, body)):
            status, headers, error = refusal
            return self.answer(status, {"Content-Type": "application/json", **headers}, json.dumps(error).encode())
        headers = {
            name: _VENDOR_TYPE.sub(r"\1", value)
            for name, value in self.headers.items()
            if name.lower() not in _NOT_RELAYED - {"content-encoding"}
        }
        if (self.command, self.path) == ("GET", "/"):  # Client 7.17 reads the version before its first request.
            about = {"version": {"number": "7.17.0", "build_flavor": "default"}, "tagline": "You Know, for Search"}
            return self.answer(200, {"Content-Type": "application/json"}, json.dumps(about).encode())
        url = self.server.engine_url + self.path
        reply = self.server.pool.request(self.command, url, body=body or None, headers=headers, retries=False)
        kept = {name: value for name, value in reply.headers.items() if name.lower() not in _NOT_RELAYED}
        return self.answer(reply.status, kept, reply.data)

    def answer(self, status, headers, data):
        self.send_response_only(status)
        for name, value in {**headers, "X-Elastic-Product": "Elasticsearch", "Content-Length": len(data)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else data)

    do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = relay  # noqa: N815
