"""What the proxy's benchmarks share: their arguments, and a filled engine with the proxy in front."""

import argparse
from contextlib import ExitStack, contextmanager
from itertools import cycle, islice
from types import SimpleNamespace

from es_topiclabel.sources import sample
from es_topiclabel.sources.files import read_records
from tests.support.engine import OpenSearch, temporary_index
from tests.support.server import Server


def arguments(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "data", nargs="?", default=sample.PATH, help="documents with a 'text' field; default: the demo's"
    )
    parser.add_argument("--query", default=sample.QUERIES[0], help="a word that at least 100 of them hold")
    parser.add_argument("--engine", default="3.5", help="an OpenSearch version to start, or a running engine's URL")
    return parser


@contextmanager
def running(given, workers):
    records = read_records(given.data)
    documents = list(islice(cycle(records), max(len(records), 2000)))
    with ExitStack() as stack:
        engine = None if "://" in given.engine else stack.enter_context(OpenSearch(given.engine, tuned=True))
        url = engine.url if engine else given.engine
        index = stack.enter_context(temporary_index(url, documents))
        proxy = stack.enter_context(Server("--upstream", url, "--workers", workers))
        plain = {"query": {"match": {"text": given.query}}}
        asking = plain | {"ext": {"topiclabel": {"window": 100, "fields": ["text"]}}}
        yield SimpleNamespace(engine=engine, url=url, proxy=proxy, path=f"/{index}/_search", plain=plain, asking=asking)
