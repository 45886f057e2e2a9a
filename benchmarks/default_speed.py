"""Time and memory of the default, beside a plain scikit-learn pipeline and Carrot2; of assigning; of a cold start.

python -m benchmarks.default_speed RESULT_LISTS DOCUMENTS [--carrot2 VERSION] [--sizes N ...] [--write]
"""

import argparse
import json
import random
import resource
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import nullcontext
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from timeit import timeit

from benchmarks.carrot2_timer import carrot2_timer
from benchmarks.doc_tables import markdown, publish
from es_topiclabel import TopicLabeler
from es_topiclabel.sources.files import read_records

WARM_UP, JVM_WARM_UP = 4, 75
"""Lists, and how often the JVM gets each."""
BATCH = 2_500
Lists = list[tuple[str, list[dict]]]


def plain_pipeline(documents: list[dict]) -> list[str]:
    from sklearn.cluster import KMeans
    from sklearn.feature_extraction.text import TfidfVectorizer

    words = TfidfVectorizer(ngram_range=(1, 2), stop_words="english", sublinear_tf=True)
    texts = [" ".join((document.get("title", ""), document["text"])) for document in documents]
    model = KMeans(n_clusters=10, n_init=1, random_state=0).fit(words.fit_transform(texts))
    names = words.get_feature_names_out()
    return [names[centre.argmax()] for centre in model.cluster_centers_]


def find_topics(topics: TopicLabeler, query: str, documents: list[dict]) -> dict:
    fields = [field for field in ("title", "text") if field in documents[0]]
    return topics.cluster(documents, query=query, fields=fields, language="en").to_dict()


def times(warm_up: Lists, lists: Lists, carrot2: str | None) -> list[float]:
    """Medians of our milliseconds, the plain pipeline's, their ratio, and Carrot2's. No list is seen twice."""
    topics, rivals = TopicLabeler(), ("STC", "Lingo") if carrot2 else ()
    with carrot2_timer(carrot2) if carrot2 else nullcontext() as time_rival:

        def all_of(query: str, documents: list[dict]) -> list[float]:
            ours = 1000 * timeit(lambda: find_topics(topics, query, documents), "gc.enable()", number=1)
            plain = 1000 * timeit(lambda: plain_pipeline(documents), "gc.enable()", number=1)
            return [ours, plain, ours / plain, *(time_rival(rival, query, documents) for rival in rivals)]

        for case in warm_up * JVM_WARM_UP:
            for rival in rivals:
                time_rival(rival, *case)
        trials = [all_of(*case) for case in warm_up + lists][len(warm_up) :]
    return [median(column) for column in zip(*trials, strict=True)]


def assigning(sample: list[dict], documents: list[dict]) -> list[list[object]]:
    """Documents a second into a kept set, on one thread and on two."""
    topics, asked = TopicLabeler(), {"fields": ["text"], "language": "en", "measures": False}
    kept = topics.cluster(sample, keep_topics=True, **asked).topic_set
    batches = [documents[at : at + BATCH] for at in range(0, len(documents), BATCH)]

    def rate(threads: int) -> float:
        with ThreadPoolExecutor(threads) as pool:

            def run() -> None:
                list(pool.map(lambda batch: topics.cluster(batch, topics=kept, **asked), batches))

            return len(documents) / median(timeit(run, "gc.enable()", number=1) for _ in range(3))

    return [[threads, f"{rate(threads):,.0f}"] for threads in (1, 2)]


def peak_megabytes(query: str, documents: list[dict]) -> int:
    find_topics(TopicLabeler(), query, documents)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def cold_start(documents: list[dict]) -> list[list[object]]:
    program = Path(sys.executable).with_name("es-topiclabel")
    commands = {
        '`python -c "import numpy, scipy.sparse"`': [sys.executable, "-c", "import numpy, scipy.sparse"],
        "`es-topiclabel demo`": [program, "demo"],
        "`es-topiclabel cluster` on 100 hits": [program, "cluster", "-"],
    }

    def seconds(command: list) -> float:
        settings = {"input": json.dumps(documents), "text": True, "capture_output": True, "check": True}
        return timeit(lambda: subprocess.run(command, **settings), number=1)

    rounds = [list(map(seconds, commands.values())) for _ in range(7)]
    medians = [median(column) for column in zip(*rounds, strict=True)]
    return [[name, own, own / medians[0]] for name, own in zip(commands, medians, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("result_lists", help="English lists of 100 hits, each with 'query' and 'documents'")
    parser.add_argument("documents", help="at least 17,000 short English documents with the field 'text'")
    parser.add_argument("--carrot2", metavar="VERSION", help="also time STC and Lingo of this carrot2-core")
    parser.add_argument("--sizes", type=int, nargs="*", choices=[100, 1000, 10000], default=[100, 1000, 10000])
    parser.add_argument("--write", action="store_true", help="also put the tables into docs/benchmarks.md")
    arguments = parser.parse_args()

    web = [(case["query"], case["documents"]) for case in read_records(arguments.result_lists, unwrap=False)]
    pool = random.Random(0).sample(read_records(arguments.documents), 17_000)
    thousands = [("", pool[at : at + 1000]) for at in range(0, 7000, 1000)]
    lists, rows = {100: web[WARM_UP:], 1000: thousands, 10000: [("", pool[7000:])]}, []
    # Each figure comes from a fresh process, so that none profits from the words that another has met.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as processes:
        for size in arguments.sizes:
            timed = processes.submit(times, web[:WARM_UP], lists[size], arguments.carrot2)
            ours, plain, ratio, *rivals = timed.result()
            peak = processes.submit(peak_megabytes, *lists[size][0]).result()
            rows.append([f"{size:,}", *(f"{own:,.1f}" for own in (ours, *rivals, plain)), ratio, peak])
        rates = processes.submit(assigning, pool[:2000], pool[7000:]).result()
    rivals = ["STC, ms", "Lingo, ms"] if arguments.carrot2 else []
    tables = {
        "speed": markdown(["Hits", "ms", *rivals, "Plain pipeline, ms", "Ratio", "Peak MB"], rows),
        "assign": markdown(["Threads", "Documents assigned a second"], rates),
        "cold": markdown(["From a cold start", "s", "Ratio"], cold_start(web[0][1])),
    }
    publish(tables, "benchmarks.md", arguments.write)


if __name__ == "__main__":
    main()
