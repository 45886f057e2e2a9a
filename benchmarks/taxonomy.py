"""The accuracy and cost of taxonomies. DOCUMENTS has a `category` such as Science/Physics and a `text` in each line.

python -m benchmarks.taxonomy paper DOCUMENTS          Stein and Meyer zu Eissen's tables 2 and 3
python -m benchmarks.taxonomy classifiers DOCUMENTS    each classifier's accuracy and time
python -m benchmarks.taxonomy index DOCUMENTS URL      a build's time and memory as an index grows
python -m benchmarks.taxonomy request LISTS FILE...    a request's time with and without each built taxonomy
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
import timeit
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import mean, median
from typing import Any, get_args

from es_topiclabel import TopicLabeler
from es_topiclabel.sources.files import read_records
from es_topiclabel_external import build_taxonomy
from es_topiclabel_external.settings import Classifier, Selection
from tests.support.engine import temporary_index

RUNS = 10
FEATURES = (100, 200, 500)
INDEX_COPIES = (2, 10)
REPEATS = 9


def paper(documents: str) -> None:
    """Complement naive Bayes on words chosen by odds ratio; each run draws its own categories and documents."""
    by_category: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for document in read_records(documents):
        by_category[document["category"]].append(document)
    by_top: dict[str, list[str]] = defaultdict(list)
    for category in sorted(by_category):
        by_top[category.partition("/")[0]].append(category)

    def draw(collection: str, chance: random.Random) -> list[dict[str, Any]]:
        categories, each = {
            "Science": (by_top["Science"], 1_500 // len(by_top["Science"])),
            "Five of each top": ([one for own in by_top.values() for one in chance.sample(own, 5)], 150),
            "All categories": (sorted(by_category), 150),
        }[collection]
        return [document for category in categories for document in chance.sample(by_category[category], each)]

    build = partial(build_taxonomy, language="en", classifier="complement_nb", selection="odds_ratio")
    print("collection", "documents", *FEATURES, "default", sep="\t")
    for collection in ("Science", "Five of each top", "All categories"):
        draws = [draw(collection, random.Random(run)) for run in range(RUNS)]
        builds = [*(partial(build, embedder="none", features=count) for count in FEATURES), partial(build_taxonomy)]
        accuracies = [mean(one(sample).accuracy or 0 for sample in draws) for one in builds]
        print(collection, len(draws[0]), *(f"{accuracy:.0%}" for accuracy in accuracies), sep="\t", flush=True)


def classifiers(documents: str) -> None:
    records = read_records(documents)
    trials = [{"classifier": classifier} for classifier in get_args(Classifier)]
    trials += [{"selection": selection, "features": 500} for selection in get_args(Selection)]
    print("settings", "words alone", "with vectors", "CPU seconds", sep="\t")
    for settings in trials:
        by_words = build_taxonomy(records, embedder="none", **settings).accuracy
        start = time.process_time()
        with_vectors = build_taxonomy(records, **settings).accuracy
        print(settings, f"{by_words:.1%}", f"{with_vectors:.1%}", f"{time.process_time() - start:.0f}", sep="\t")


def index(documents: str, url: str) -> None:
    print("source", "seconds", "peak MB", sep="\t")
    print("the file", *_build_command(documents), sep="\t", flush=True)
    records = read_records(documents)
    for copies in INDEX_COPIES:
        grown = ({**record, "text": f"{record['text']} {copy}"} for copy in range(copies) for record in records)
        with temporary_index(url, grown) as name:
            print(f"index of {copies * len(records):,}", *_build_command(url, "--index", name), sep="\t", flush=True)


def _build_command(*arguments: str) -> tuple[str, str]:
    # A fresh launcher, as a child starts with its parent's peak memory.
    launcher = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    program = Path(sys.executable).with_name("es-topiclabel")
    with tempfile.TemporaryDirectory() as folder:
        command = [os.fspath(program), "taxonomy", "build", *arguments, "--out", f"{folder}/built"]
        start = time.perf_counter()
        kilobytes = int(subprocess.check_output([sys.executable, "-c", launcher, *command]))
    return f"{time.perf_counter() - start:.0f}", f"{kilobytes / 1024:.0f}"


def request(lists: str, *files: str) -> None:
    """LISTS holds judged result lists, as for `es-topiclabel evaluate`. Each counts with its fastest repeat."""
    topics = TopicLabeler(fields=["title", "text"])
    times: dict[str | None, list[float]] = defaultdict(list)
    for case in read_records(lists, unwrap=False):
        for taxonomy in (None, *files):
            options = {"query": case["query"], "language": case["language"], "taxonomy": taxonomy}
            call = partial(topics.cluster, case["documents"], **options)
            times[taxonomy].append(min(timeit.repeat(call, number=1, repeat=REPEATS)))
    print("taxonomy", "ms", "times as long", sep="\t")
    for taxonomy, own in times.items():
        print(taxonomy, f"{1000 * median(own):.1f}", f"{median(own) / median(times[None]):.2f}", sep="\t")


if __name__ == "__main__":
    benchmarks: dict[str, Any] = {one.__name__: one for one in (paper, classifiers, index, request)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("benchmark", choices=benchmarks)
    parser.add_argument("arguments", nargs="+")
    given = parser.parse_args()
    benchmarks[given.benchmark](*given.arguments)
