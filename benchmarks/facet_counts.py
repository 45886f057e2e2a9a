"""What a topic facet costs on an index of a million short documents.

python -m benchmarks.facet_counts CORPUS.jsonl [--url URL] [--index million]

The index is that of `benchmarks.collection_scale`, and is made unless it exists. Without --url, OpenSearch is started.
"""

import argparse
import json
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from typing import Any

import urllib3

from benchmarks.collection_scale import fill
from benchmarks.doc_tables import markdown, show
from es_topiclabel import TopicLabeler
from es_topiclabel.search.connection import Connection
from tests.support.engine import OpenSearch

SEARCHES = ["hospital", "software", "information", ""]
WARM_UPS, RUNS = 1, 3


def row(client: Connection, index: str, words: str) -> list[object]:
    topics = TopicLabeler(fields=["text"], language="en")
    body = {"query": {"match": {"text": words}} if words else {"match_all": {}}}

    def search(**options: Any) -> Any:
        return topics.search(client, index=index, body=body, request_cache=False, **options)

    def milliseconds(**options: Any) -> str:
        times = []
        for _ in range(WARM_UPS + RUNS):
            start = time.perf_counter()
            search(**options)
            times.append(time.perf_counter() - start)
        return f"{1000 * median(times[WARM_UPS:]):,.0f}"

    first = search(count_all=True, keep_topics=True, track_total_hits=True)
    result = first["ext"]["topiclabel"]
    if result["warnings"]:
        raise SystemExit(result["warnings"][0])
    return [
        f"`{words}`" if words else "Everything",
        f"{first['hits']['total']['value']:,}",
        len(result["clusters"]),
        f"{len(json.dumps(result['topic_set'], separators=(',', ':'))) / 1000:.0f}",
        milliseconds(),
        milliseconds(count_all=True),
        milliseconds(topics=result["topic_set"], selected=[[*result["clusters"], result["other"]][0]["key"]]),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--url")
    parser.add_argument("--index", default="million")
    arguments = parser.parse_args()
    with ExitStack() as stack:
        url = arguments.url or stack.enter_context(OpenSearch(tuned=True)).url
        if urllib3.request("HEAD", f"{url}/{arguments.index}").status == 404:
            fill(url, arguments.index, arguments.corpus, 1_000_000)
        client = stack.enter_context(Connection(url, request_timeout=300))
        rows = [row(client, arguments.index, words) for words in SEARCHES]
    headings = ["Search", "Matches", "Topics", "Set, kB", "Topics alone, ms", "With `count_all`, ms", "A click, ms"]
    show({"cost": markdown(headings, rows)})


if __name__ == "__main__":
    main()
