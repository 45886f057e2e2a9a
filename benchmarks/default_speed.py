"""Time and memory of the default, beside a plain scikit-learn pipeline, and the time of a cold start.

python -m benchmarks.default_speed RESULT_LISTS DOCUMENTS [--write]
"""

import argparse
import json
import random
import resource
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from timeit import timeit

from benchmarks.doc_tables import markdown, publish
from es_topiclabel import TopicLabeler
from es_topiclabel.sources.files import read_records

WARM_UP = 4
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


def times(warm_up: Lists, lists: Lists) -> list[float]:
    """Median milliseconds of both, and the median ratio. No list is seen twice."""
    topics = TopicLabeler()

    def both(query: str, documents: list[dict]) -> tuple[float, float, float]:
        ours = 1000 * timeit(lambda: find_topics(topics, query, documents), "gc.enable()", number=1)
        plain = 1000 * timeit(lambda: plain_pipeline(documents), "gc.enable()", number=1)
        return ours, plain, ours / plain

    trials = [both(*case) for case in warm_up + lists][len(warm_up) :]
    return [median(column) for column in zip(*trials, strict=True)]


def peak_megabytes(query: str, documents: list[dict]) -> int:
    find_topics(TopicLabeler(), query, documents)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def cold_start(documents: list[dict]) -> float:
    command = [Path(sys.executable).with_name("es-topiclabel"), "cluster", "-"]

    def run() -> None:
        subprocess.run(command, input=json.dumps(documents), text=True, capture_output=True, check=True)

    return median(timeit(run, number=1) for _ in range(7))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("result_lists", help="English lists of 100 hits, each with 'query' and 'documents'")
    parser.add_argument("documents", help="at least 17,000 short English documents with the field 'text'")
    parser.add_argument("--write", action="store_true", help="also put the tables into docs/benchmarks.md")
    arguments = parser.parse_args()

    web = [(case["query"], case["documents"]) for case in read_records(arguments.result_lists, unwrap=False)]
    pool = random.Random(0).sample(read_records(arguments.documents), 17_000)
    sizes = [web[WARM_UP:], [("", pool[at : at + 1000]) for at in range(0, 7000, 1000)], [("", pool[7000:])]]
    rows = []
    # Each figure comes from a fresh process, so that none profits from the words that another has met.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as processes:
        for lists in sizes:
            ours, plain, ratio = processes.submit(times, web[:WARM_UP], lists).result()
            peak = processes.submit(peak_megabytes, *lists[0]).result()
            rows.append([f"{len(lists[0][1]):,}", f"{ours:,.1f}", f"{plain:,.1f}", ratio, peak])
    tables = {
        "speed": markdown(["Hits", "ms", "Plain pipeline, ms", "Ratio", "Peak MB"], rows),
        "cold": markdown(["From a cold start", "s"], [["`es-topiclabel cluster` on 100 hits", cold_start(web[0][1])]]),
    }
    publish(tables, "benchmarks.md", arguments.write)


if __name__ == "__main__":
    main()
