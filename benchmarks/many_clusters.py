"""Time and peak memory of the methods at the limits: 500 clusters of 1,000 documents of 10,000 characters.

python -m benchmarks.many_clusters DOCUMENTS [METHOD...]
"""

import argparse
import random
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from benchmarks.doc_tables import markdown, show
from es_topiclabel import TopicLabeler
from es_topiclabel.sources.files import read_records

DOCUMENTS, CHARACTERS, CLUSTERS = 1_000, 10_000, 500


def long_documents(path: str) -> list[dict[str, object]]:
    """Each joins random texts of the file. Texts recur, so there are more repeated phrases than in real articles."""
    texts, chance = [record["text"] for record in read_records(path)], random.Random(0)
    return [
        {"text": " ".join(chance.choices(texts, k=CHARACTERS // 20))[:CHARACTERS], "group": at % CLUSTERS}
        for at in range(DOCUMENTS)
    ]


def cost(path: str, kind: str, name: str) -> tuple[int, float, int]:
    """Clusters, processor seconds, and the peak megabytes of the whole process. Run it in a fresh one."""
    documents = long_documents(path)
    options = {"algorithm": name} if kind == "algorithm" else {"labeler": name, "group_by": "group"}
    started = time.process_time()
    result = TopicLabeler().cluster(documents, fields="text", max_clusters=CLUSTERS, **options)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    return len(result.clusters), time.process_time() - started, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("documents", help="a file of short texts in the field 'text'")
    parser.add_argument("methods", nargs="*", help="default: all that need no taxonomy and no model")
    arguments = parser.parse_args()

    methods = [
        (method["kind"], method["name"])
        for plugin in TopicLabeler().plugins()
        for method in plugin["methods"]
        if method["paradigm"] not in (None, "external", "generative")
        and (not arguments.methods or method["name"] in arguments.methods)
    ]
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        rows = [
            [f"`{name}`", kind, *pool.submit(cost, arguments.documents, kind, name).result()]
            for kind, name in sorted(methods, key=lambda method: method[0])
        ]
    table = markdown(["Method", "Kind", "clusters", "CPU s", "peak MB"], rows, 0)
    show({"many clusters": table})


if __name__ == "__main__":
    main()
