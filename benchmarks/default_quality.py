"""How well the default groups and names judged lists, with and without its vectors.

python -m benchmarks.default_quality SUITE... [--peer NAME=RUN]... [--write]
"""

import argparse

import numpy as np

from benchmarks.doc_tables import markdown, publish
from benchmarks.methods import OPTIONS
from es_topiclabel import TopicLabeler
from es_topiclabel.evaluation.contenders import Contender
from es_topiclabel.evaluation.suites import Case, Reading, Suite, read_suite
from es_topiclabel.evaluation.summary import Summary, summarise
from es_topiclabel.evaluation.trials import VISIBLE_CLUSTERS, judge_of
from es_topiclabel.sources.files import read_records

EMBEDDERS = {"Defaults": "static", "`none`": "none"}


def table(summary: Summary, heading: str, cell: str) -> str:
    columns = [*summary["suites"], summary]
    rows = [
        [name, *(cell.format_map(column["methods"][at]["figures"]) for column in columns)]
        for at, name in enumerate(EMBEDDERS)
    ]
    return markdown([heading, *(suite["name"] for suite in summary["suites"]), "mean"], rows)


def peer_row(topics: TopicLabeler, suites: list[Suite], name: str, path: str) -> list[str]:
    """Another system's saved run: for each list its `id`, and `clusters` with a `label` and ids of `documents`."""
    runs = {run["id"]: run["clusters"][:VISIBLE_CLUSTERS] for run in read_records(path, unwrap=False)}

    def scores(case: Case) -> list[float]:
        options = {**case.options, **OPTIONS}
        position = {document["id"]: at for at, document in enumerate(case.documents)}
        clusters = [
            {"label": one["label"] or "?", "documents": [position[member] for member in one["documents"]]}
            for one in runs[case.id]
        ]
        verdict = judge_of(topics, case, options, name).verdict(
            topics.measure(case.documents, clusters, **options), None
        )
        return [verdict.figures["grouping"], verdict.figures["naming"]]

    means = [np.mean([scores(case) for case in suite.cases], axis=0) for suite in suites]
    return [name, *(f"{grouping:.3f} / {naming:.3f}" for grouping, naming in [*means, np.mean(means, axis=0)])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suites", nargs="+", help="judged lists with the fields 'title' and 'text'")
    parser.add_argument("--peer", action="append", default=[], metavar="NAME=RUN", help="score a saved run too")
    parser.add_argument("--write", action="store_true", help="also put the tables into docs/benchmarks.md")
    arguments = parser.parse_args()

    topics, suites = TopicLabeler(), [read_suite(path, Reading()) for path in arguments.suites]
    contenders = [Contender(name, {**OPTIONS, "embedder": embedder}) for name, embedder in EMBEDDERS.items()]
    tables = {
        "found": table(summarise(topics, suites, contenders), "Grouping / naming", "{grouping:.3f} / {naming:.3f}"),
        "given": table(summarise(topics, suites, contenders, given=True), "Naming the true groups", "{naming:.3f}"),
    }
    if peers := [peer_row(topics, suites, *peer.split("=", 1)) for peer in arguments.peer]:
        tables["peers"] = markdown(["Grouping / naming", *(suite.name for suite in suites), "mean"], peers)
    publish(tables, "benchmarks.md", arguments.write)


if __name__ == "__main__":
    main()
