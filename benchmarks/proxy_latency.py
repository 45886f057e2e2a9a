"""What the proxy adds to one client's searches, beside the engine alone: python -m benchmarks.proxy_latency"""

import json
import time
from collections import defaultdict
from http.client import HTTPConnection
from statistics import median, quantiles

from benchmarks.proxy_setup import arguments, running
from es_topiclabel import TopicLabeler

WARM_UP_ROUNDS = 100
# Until Java has compiled its search code, the compiler takes a core.
ENGINE_WARM_UP_ROUNDS = 3000


def searcher(url, path):
    connection = HTTPConnection(url.removeprefix("http://"))

    def search(body):
        connection.request("POST", path, json.dumps(body).encode(), {"Content-Type": "application/json"})
        reply = connection.getresponse()
        assert reply.status == 200
        return reply.read()

    return search


def main():
    parser = arguments(__doc__)
    parser.add_argument("--rounds", type=int, default=500)
    given = parser.parse_args()
    topics, times = TopicLabeler(), defaultdict(list)
    with running(given, workers=1) as setup:
        engine, proxy = searcher(setup.url, setup.path), searcher(setup.proxy.url, setup.path)
        hits = json.loads(engine(setup.plain | {"size": 100}))["hits"]["hits"]
        result = json.loads(proxy(setup.asking))["ext"]["topiclabel"]
        assert len(hits) == 100, "too few hits: choose another --query"
        assert not result["partial"], result["warnings"]
        steps = {
            "engine, 10 hits": lambda: engine(setup.plain),
            "proxy, 10 hits": lambda: proxy(setup.plain),
            "engine, 100 hits": lambda: engine(setup.plain | {"size": 100}),
            "library call on them": lambda: topics.cluster(hits, query=given.query, fields=["text"]).to_dict(),
            "proxy, 10 hits and their topics": lambda: proxy(setup.asking),
        }
        for _ in range(ENGINE_WARM_UP_ROUNDS):
            for body in (setup.plain, setup.plain | {"size": 100}, setup.plain | {"size": 100, "_source": ["text"]}):
                engine(body)
        # The steps take turns, so that a busy moment of the machine falls on all alike.
        for _ in range(WARM_UP_ROUNDS + given.rounds):
            for name, step in steps.items():
                started = time.perf_counter()
                step()
                times[name].append(1000 * (time.perf_counter() - started))

    print(f"{'ms':32} median    p95")
    for name, values in times.items():
        del values[:WARM_UP_ROUNDS]
        print(f"{name:32} {median(values):6.2f} {quantiles(values, n=20)[-1]:6.2f}")
    alone, passed, fetch, library, with_topics = map(median, times.values())
    print(f"\nPass-through adds {passed - alone:.2f} ms.")
    print(f"A search with topics takes {with_topics / (fetch + library):.2f} times the fetch plus the library call.")


if __name__ == "__main__":
    main()
