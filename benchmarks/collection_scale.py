"""Time and memory of `discover`, assignment and `tag` on an index of a million short documents.

python -m benchmarks.collection_scale CORPUS.jsonl [--url URL] [--index million] [--documents N] [--whole]

The index is made from the `text` of any JSON Lines file, unless it exists. Without --url, OpenSearch is started.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

import urllib3
from threadpoolctl import threadpool_limits

from benchmarks.doc_tables import markdown, show
from es_topiclabel import TopicLabeler, TopicSet
from tests.support.engine import OpenSearch, call

MAPPINGS = {"properties": {"text": {"type": "text"}, "created": {"type": "date"}}}
BULK_SIZE = 10_000
BATCH_SIZE, BATCHES = 5_000, 10


def variations(corpus: Path) -> Iterator[dict[str, str]]:
    """Each text with one word replaced by one of another text, so that hardly any two documents are copies."""
    with corpus.open(encoding="utf-8") as lines:
        texts = [words for line in lines if (words := json.loads(line)["text"].split())]
    rng = random.Random(0)
    while True:
        words = rng.choice(texts).copy()
        words[rng.randrange(len(words))] = rng.choice(rng.choice(texts))
        yield {"text": " ".join(words), "created": f"2025-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"}


def fill(url: str, index: str, corpus: Path, count: int) -> None:
    settings = {"number_of_shards": 2, "number_of_replicas": 0, "refresh_interval": "30s"}
    call("PUT", f"{url}/{index}", {"settings": settings, "mappings": MAPPINGS})
    documents = islice(variations(corpus), count)
    while batch := list(islice(documents, BULK_SIZE)):
        body = "".join(f'{{"index":{{}}}}\n{json.dumps(document)}\n' for document in batch)
        headers = {"Content-Type": "application/x-ndjson"}
        reply = urllib3.request(
            "POST", f"{url}/{index}/_bulk?filter_path=errors", body=body, headers=headers, timeout=300
        )
        if reply.json() != {"errors": False}:
            raise SystemExit(f"Indexing failed: {reply.data[:500]!r}")
    call("POST", f"{url}/{index}/_refresh")


def command(*arguments: object) -> tuple[dict, list[str]]:
    """What `es-topiclabel` printed, and its seconds, CPU seconds and peak megabytes."""
    program = [Path(sys.executable).with_name("es-topiclabel"), *map(str, arguments), "--json"]
    start = time.perf_counter()
    with subprocess.Popen(program, stdout=subprocess.PIPE, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"}) as process:
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{arguments[0]} failed.")
    figures = time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    return json.loads(printed), [f"{figure:,.0f}" for figure in figures]


def assignment_rate(corpus: Path, topic_set: TopicSet) -> float:
    """Documents for each second of CPU time, after a first batch that loads the vectors."""
    topics, documents, seconds = TopicLabeler(), variations(corpus), []
    with threadpool_limits(1):
        for _ in range(BATCHES + 1):
            batch, start = list(islice(documents, BATCH_SIZE)), time.process_time()
            topics.cluster(batch, topics=topic_set, measures=False)
            seconds.append(time.process_time() - start)
    return BATCHES * BATCH_SIZE / sum(seconds[1:])


def measure(url: str, index: str, corpus: Path, saved: Path, whole: bool) -> dict[str, str]:
    result, figures = command("discover", url, "--index", index, "--fields", "text", "--out", saved)
    if result["partial"]:
        raise SystemExit(" ".join(result["warnings"]))
    rows = [["`discover`", f"{call('GET', f'{url}/{index}/_count')['count']:,}", *figures]]
    # A new field for each run, since tagged documents are skipped.
    tag = ["tag", url, "--index", index, "--topics", saved, "--field", f"topic_{int(time.time())}"]
    last, parts = ("`tag`, the rest", 1) if whole else ("`tag`, a tenth", 10)
    for name, share in {"`tag`, a hundredth": "1/100", last: f"{parts}/{parts}"}.items():
        report, figures = command(*tag, "--slice", share)
        call("POST", f"{url}/{index}/_refresh")
        rows.append([name, f"{report['tagged']:,}", *figures])
    topic_set = TopicSet.load(saved)
    rate = [[len(topic_set.topics), f"{round(assignment_rate(corpus, topic_set), -2):,.0f}"]]
    return {
        "collection scale": markdown(["Command", "Documents", "Seconds", "Own CPU seconds", "Peak MB"], rows),
        "assignment rate": markdown(["Topics", "Documents a second on one core"], rate),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--url")
    parser.add_argument("--index", default="million")
    parser.add_argument("--documents", type=int, default=1_000_000)
    parser.add_argument("--whole", action="store_true", help="tag every document, and not only a tenth")
    args = parser.parse_args()
    with ExitStack() as stack:
        url = args.url or stack.enter_context(OpenSearch(tuned=True)).url
        if urllib3.request("HEAD", f"{url}/{args.index}").status == 404:
            fill(url, args.index, args.corpus, args.documents)
        saved = Path(stack.enter_context(tempfile.TemporaryDirectory()), "found.topics")
        show(measure(url, args.index, args.corpus, saved, args.whole))


if __name__ == "__main__":
    main()
