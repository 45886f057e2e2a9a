"""One engine of each version for a whole run. The main process owns them, and its workers ask it for their URLs."""

import threading
from contextlib import ExitStack, contextmanager
from functools import cache
from xmlrpc.client import ServerProxy
from xmlrpc.server import SimpleXMLRPCServer

from tests.support import downloads
from tests.support.engine import Elasticsearch, OpenSearch

OPENSEARCH = tuple(f"opensearch-{version}" for version in downloads.OPENSEARCH_VERSIONS)
ELASTICSEARCH = tuple(f"elasticsearch-{version}" for version in downloads.ELASTICSEARCH_VERSIONS)


@contextmanager
def engine_keeper():
    """Yield the keeper's address. It serves one request at a time, so no engine starts twice."""
    with ExitStack() as engines, SimpleXMLRPCServer(("127.0.0.1", 0), logRequests=False) as keeper:
        keeper.register_function(cache(lambda name: engines.enter_context(_engine(name)).url), "url")
        threading.Thread(target=keeper.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{keeper.server_address[1]}"
        finally:
            keeper.shutdown()


def _engine(name):
    return (OpenSearch if name in OPENSEARCH else Elasticsearch)(name.partition("-")[2])


@cache
def shared_engine(keeper_address, name):
    """The URL of the engine, which starts when it is first asked for."""
    with ServerProxy(keeper_address) as keeper:
        return keeper.url(name)
