"""What the proxy adds to one client's searches, beside the engine alone: python -m benchmarks.proxy_latency"""

import json
from statistics import median

from benchmarks.doc_tables import markdown, show
from benchmarks.proxy_setup import arguments, milliseconds, running, searcher, with_topics
from es_topiclabel import TopicLabeler
from es_topiclabel.search.connection import Connection
from tests.support.server import Server


class Recorder(Connection):
    def __init__(self, url):
        super().__init__(url)
        self.bodies = []

    def perform_request(self, method, path, **more):
        self.bodies.append(more["body"])
        return super().perform_request(method, path, **more)


def searches_behind(body, setup):
    """What the engine is asked for this body. The library and the proxy share the flow."""
    with Recorder(setup.url) as client:
        result = TopicLabeler().search(client, index=setup.index, body=body)["ext"]["topiclabel"]
    assert result["clusters"], "too few hits: choose another --query"
    assert not result["partial"], result["warnings"]
    return client.bodies


def rows(setup, caching_url):
    """For each request, a call through the server, and one that sends the same searches straight to the engine."""
    engine, uncached, cached = (searcher(url, setup.path) for url in (setup.url, setup.proxy.url, caching_url))
    counted = with_topics(setup.plain, fields=["text"], count_all=True, keep_topics=True)
    first = json.loads(uncached(counted)())["ext"]["topiclabel"]
    click = with_topics(setup.plain, topics=first["topic_set"], selected=[first["clusters"][0]["key"]])
    requests = {
        "10 hits and the topics of 100": (uncached, setup.asking),
        "The same search, repeated": (cached, setup.asking),
        "With `count_all` and `keep_topics`": (uncached, counted),
        "That search, repeated": (cached, counted),
        "A click with `topics` and `selected`, not cached": (uncached, click),
        "A further click": (cached, click),
    }
    return {"10 hits, no topics": (uncached(setup.plain), engine(setup.plain))} | {
        name: (proxy(body), engine(*searches_behind(body, setup))) for name, (proxy, body) in requests.items()
    }


def main():
    parser = arguments(__doc__)
    parser.add_argument("--rounds", type=int, default=200)
    parser.add_argument("--warm-up", type=int, default=500, help="rounds in which Java compiles its search code")
    given = parser.parse_args()
    with running(given, workers=1) as setup, Server("--upstream", setup.url) as caching:
        steps = rows(setup, caching.url)
        for _ in range(given.warm_up):
            for _, straight in steps.values():
                straight()
        # The steps take turns, so that a busy moment of the machine falls on all alike.
        rounds = [[list(map(milliseconds, pair)) for pair in steps.values()] for _ in range(given.rounds)]
    table = []
    for name, times in zip(steps, zip(*rounds, strict=True), strict=True):
        through, straight = map(median, zip(*times, strict=True))
        table.append((name, through, straight, through / straight))
    headings = ["One client", "Through the server, ms", "The engine's own searches, ms", "Ratio"]
    show({"latency": markdown(headings, table, digits=1)})


if __name__ == "__main__":
    main()
