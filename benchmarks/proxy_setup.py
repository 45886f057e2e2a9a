"""What the proxy's benchmarks share: their arguments, and a filled engine with the proxy in front."""

import argparse
import json
import time
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection
from itertools import cycle, islice
from types import SimpleNamespace

from es_topiclabel.sources import sample
from es_topiclabel.sources.files import read_records
from tests.support.engine import OpenSearch, temporary_index
from tests.support.server import Server

JSON = {"Content-Type": "application/json"}


def arguments(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "data", nargs="?", default=sample.PATH, help="documents with a 'text' field; default: the demo's"
    )
    parser.add_argument("--query", default=sample.QUERIES[0], help="a word that at least 100 of them hold")
    parser.add_argument("--engine", default="3.5", help="an OpenSearch version to start, or a running engine's URL")
    return parser


@contextmanager
def running(given, workers, fewest_documents=2000):
    """The proxy's cache is off, so that each search is clustered."""
    records = read_records(given.data)
    documents = list(islice(cycle(records), max(len(records), fewest_documents)))
    with ExitStack() as stack:
        engine = None if "://" in given.engine else stack.enter_context(OpenSearch(given.engine, tuned=True))
        url = engine.url if engine else given.engine
        index = stack.enter_context(temporary_index(url, documents))
        proxy = stack.enter_context(Server("--upstream", url, "--workers", workers, "--cache-mb", 0))
        plain = {"query": {"match": {"text": given.query}}}
        asking = with_topics(plain, window=100, fields=["text"])
        yield SimpleNamespace(
            engine=engine, url=url, proxy=proxy, index=index, path=f"/{index}/_search", plain=plain, asking=asking
        )


def with_topics(body, **options):
    return body | {"ext": {"topiclabel": options}}


def searcher(url, path):
    """For some bodies, it gives a function that sends them in turn on one connection and returns the last reply."""
    connection = HTTPConnection(url.removeprefix("http://"))

    def prepare(*bodies):
        encoded = [json.dumps(body, separators=(",", ":")).encode() for body in bodies]

        def search():
            for body in encoded:
                connection.request("POST", path, body, JSON)
                reply = connection.getresponse()
                data = reply.read()
                assert reply.status == 200, data
            return data

        return search

    return prepare


def milliseconds(step):
    started = time.perf_counter()
    step()
    return 1000 * (time.perf_counter() - started)
