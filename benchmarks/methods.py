"""Every algorithm and labeler on judged lists, and each algorithm on one long list.

python -m benchmarks.methods SUITE... --long DOCUMENTS
"""

import argparse
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from benchmarks.doc_tables import markdown, show
from es_topiclabel import TopicLabeler
from es_topiclabel.evaluation.contenders import choose_contenders
from es_topiclabel.evaluation.suites import Reading, read_suite
from es_topiclabel.evaluation.summary import Summary, summarise

LONG_LIST = 10_000
OPTIONS = {"fields": ["title", "text"], "labels_per_cluster": 3}


def on_a_long_list(algorithm: str, path: str) -> tuple[float, int]:
    """Seconds, and the peak megabytes of the whole process. Run it in a fresh one."""
    documents = read_suite(path, Reading(sample=LONG_LIST, draws=1)).cases[0].documents
    topics = TopicLabeler(algorithm=algorithm)
    topics.cluster(documents[:100])
    started = time.perf_counter()
    topics.cluster(documents)
    return time.perf_counter() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def costs(summary: Summary, long: list[tuple[float, int]]) -> str:
    first = summary["suites"][0]
    rows = [
        [f"`{method['name']}`", method["figures"]["ms"], seconds, megabytes]
        for method, (seconds, megabytes) in zip(first["methods"], long, strict=True)
    ]
    return markdown(["Algorithm", f"ms for a list of {first['name']}", f"s for {LONG_LIST:,}", "peak MB"], rows, 1)


def quality(summary: Summary, kind: str, columns: dict[str, str]) -> str:
    rows = [[f"`{one['name']}`", *(one["figures"][key] for key in columns.values())] for one in summary["methods"]]
    return markdown([kind, *columns], rows)


def by_suite(summary: Summary) -> str:
    def cell(suite: Summary, at: int) -> str:
        return "{grouping:.2f} / {naming:.2f}".format_map(suite["methods"][at]["figures"])

    suites = summary["suites"]
    rows = [[f"`{one['name']}`", *(cell(suite, at) for suite in suites)] for at, one in enumerate(summary["methods"])]
    return markdown(["Grouping / naming", *(suite["name"] for suite in suites)], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suites", nargs="+", help="judged lists with the fields 'title' and 'text'")
    parser.add_argument("--long", required=True, help=f"at least {LONG_LIST:,} documents with a 'category' field")
    arguments = parser.parse_args()

    topics = TopicLabeler()
    contenders = choose_contenders(topics, [], OPTIONS)
    # A child inherits its parent's peak memory, so these run before the parent grows.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        long = [pool.submit(on_a_long_list, one.name, arguments.long).result() for one in contenders]
    suites = [read_suite(path, Reading()) for path in arguments.suites]
    algorithms = summarise(topics, suites, contenders)
    labelers = summarise(topics, suites, choose_contenders(topics, [], OPTIONS, given=True), given=True)

    grouping = {"grouping": "grouping", "ARI": "ari", "naming": "naming", "MRR": "mrr"}
    naming = {"naming": "naming", "Match@1": "match@1", "Match@3": "match@3", "NDCG@1": "ndcg@1"}
    tables = {
        "algorithms": quality(algorithms, "Algorithm", grouping | {"hits covered": "covered"}),
        "suites": by_suite(algorithms),
        "labelers": quality(labelers, "Labeler", naming | {"comprehensibility": "phrases.comprehensibility"}),
        "costs": costs(algorithms, long),
    }
    show(tables)


if __name__ == "__main__":
    main()
