"""What one heavy request does to other callers: python -m benchmarks.proxy_heavy"""

import gzip
import json
import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPConnection
from statistics import median

from benchmarks.doc_tables import markdown, show
from benchmarks.proxy_setup import JSON, arguments, milliseconds, running, searcher, with_topics
from es_topiclabel.sources.files import read_records

SECONDS_BETWEEN_SEARCHES = 0.01
SECONDS_BEFORE_LEAVING = 4
SECONDS_WATCHED_AFTER_LEAVING = 3


def heavy_requests(setup, texts):
    """Each with its path, its body and further headers."""
    rng, several = random.Random(0), f"/{setup.index}/_msearch"
    empty_lists = b'{"query":[' + b"[]," * 8_000_000 + b'[]],"ext":{"topiclabel":{}}}'
    long_name = json.dumps(with_topics({}, **{"w" * 30_000_000: 1})).encode()
    patterns = ",".join(f"**.a{number}" for number in range(400))
    vector = [round(rng.random(), 6) for _ in range(768)]
    documents = [{"text": text, "vector": vector} for text in rng.choices(texts, k=9_000)]
    slow = with_topics({}, algorithm="lingo", window=10_000, depth=5, timeout_ms=60_000)
    zipped = {"Content-Encoding": "gzip"}
    return {
        "8 million `[]`, as gzip": (setup.path, gzip.compress(empty_lists), zipped),
        "An option name of 30 MB, as gzip": (setup.path, gzip.compress(long_name), zipped),
        "A search of 199,000 values": (
            setup.path,
            as_json(with_topics({"query": {"terms": {"a": [[]] * 99_500}}})),
            {},
        ),
        "400 `**` patterns in `filter_path`": (
            f"{setup.path}?filter_path={patterns}",
            as_json(with_topics({}, window=2_000, timeout_ms=60_000)),
            {},
        ),
        "9,000 posted documents with vectors": (
            "/_topiclabel/cluster",
            as_json({"documents": documents, "fields": ["text"], "vector_field": "vector"}),
            {},
        ),
        "An `_msearch` of 4 deep trees of 10,000 hits": (several, (b"{}\n" + as_json(slow) + b"\n") * 4, {}),
    }


def as_json(value):
    return json.dumps(value).encode()


def send_heavy(url, path, body, headers):
    """The reply's status. The sender of a multi-search does not wait for it."""
    leaves = path.endswith("_msearch")
    connection = HTTPConnection(url.removeprefix("http://"), timeout=SECONDS_BEFORE_LEAVING if leaves else 120)
    with closing(connection), suppress(TimeoutError):
        connection.request("POST", path, body, JSON | headers)
        reply = connection.getresponse()
        reply.read()
        return reply.status
    time.sleep(SECONDS_WATCHED_AFTER_LEAVING)
    return "The caller leaves"


def repeat(step, until):
    """What each call of `step` returned."""
    outcomes = [step()]
    while not until.done():
        time.sleep(SECONDS_BETWEEN_SEARCHES)
        outcomes.append(step())
    return outcomes


def watch(setup, heavy):
    """The outcome of `heavy`, the times of plain searches meanwhile, and whether each search for topics got them."""
    plain = searcher(setup.proxy.url, setup.path)(setup.plain)
    asking = searcher(setup.proxy.url, setup.path)(setup.asking)

    def gets_topics():
        time.sleep(0.1)
        result = json.loads(asking())["ext"]["topiclabel"]
        return bool(result["clusters"]) and not result["partial"]

    with ThreadPoolExecutor(2) as pool:
        sent = pool.submit(heavy)
        others = pool.submit(repeat, gets_topics, sent)
        times = repeat(lambda: milliseconds(plain), sent)
    return sent.result(), times, others.result()


def main():
    given = arguments(__doc__).parse_args()
    texts = [record["text"] for record in read_records(given.data)]
    with running(given, workers=2, fewest_documents=10_000) as setup:
        requests, table = heavy_requests(setup, texts), []
        watch(setup, lambda: time.sleep(10))  # Java compiles its search code.
        for name, request in {"None": None, **requests}.items():
            status, times, served = watch(
                setup, lambda request=request: send_heavy(setup.proxy.url, *request) if request else time.sleep(3)
            )
            table.append((name, status or "", median(times), max(times), f"{sum(served)} of {len(served)}"))
    headings = ["Heavy request", "Its reply", "Plain searches: median, ms", "Slowest, ms", "Searches that got topics"]
    show({"heavy": markdown(headings, table, digits=0)})


if __name__ == "__main__":
    main()
