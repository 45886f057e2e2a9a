"""Tune the default's weights on judged lists, by trying each a step higher and a step lower.

    python -m scripts.tune_default LISTS.jsonl... [--only name,members.core] [--write]

It also shows what is lost with each weight at 0. A signal that loses nothing should go.
"""

import argparse
import re
from pathlib import Path

import numpy as np

from es_topiclabel import TopicLabeler
from es_topiclabel.evaluation.suites import Reading, read_suite
from es_topiclabel.evaluation.trials import VISIBLE_CLUSTERS, judge_of
from es_topiclabel.pipeline.analysing import analyse_records
from es_topiclabel.pipeline.finding import find_topics
from es_topiclabel.pipeline.run import result_of
from es_topiclabel.sources.records import as_records
from es_topiclabel_semantic import weights

# Confidence stands in for a blind reading: `good` is its mean over the labels that a reader would see.
WORTH = {"grouping": 3.0, "naming": 1.2, "good": 1.0, "served": 0.3}
READ_CLUSTERS = 8
STEPS = (1.5, 1 / 1.5)
LEAST_GAIN = 0.003
"""Less is chance."""


class Trial:
    """One judged list, analysed once."""

    def __init__(self, topics, case, suite):
        options = {**case.options, "fields": ["title", "text"], "measures": False}
        self.judge = judge_of(topics, case, options, suite)
        self.request = topics.planner.plan(options).start()
        self.analysis = analyse_records(as_records(case.documents), self.request)

    def figures(self):
        result = result_of(self.analysis, find_topics(self.analysis, self.request), self.request)
        read, served = result.clusters[:READ_CLUSTERS], np.zeros(len(self.analysis.records))
        for cluster in sorted(read, key=lambda cluster: cluster.confidence):
            served[[member.position for member in cluster.documents]] = cluster.confidence
        good = np.mean([cluster.confidence for cluster in read] or [0])
        figures = self.judge.verdict(result, VISIBLE_CLUSTERS).figures | {"good": good, "served": served.mean()}
        return [figures[name] for name in WORTH]


def worth(suites, note):
    means = np.mean([np.mean([trial.figures() for trial in suite], axis=0) for suite in suites], axis=0)
    total = means @ list(WORTH.values())
    print(f"{note:44}{total:.4f}", *(f"{name} {mean:.3f}" for name, mean in zip(WORTH, means, strict=True)), flush=True)
    return total


def write(table, name, value):
    path = Path(weights.__file__).with_suffix(".toml")
    line = re.compile(rf"(^\[{table}\].*?^{name} = )\S+", re.DOTALL | re.MULTILINE)
    path.write_text(line.sub(rf"\g<1>{value}", path.read_text(encoding="utf-8"), count=1), encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suites", nargs="+", help="judged lists with the fields 'title' and 'text'")
    parser.add_argument("--lists", type=int, default=16, help="how many of each suite")
    parser.add_argument("--only", default="name", help="tables or single weights, parted by commas")
    parser.add_argument("--write", action="store_true", help="put the gains into weights.toml")
    arguments = parser.parse_args()
    topics, wanted = TopicLabeler(), set(arguments.only.split(","))
    suites = [
        [Trial(topics, case, path) for case in read_suite(path, Reading()).cases[: arguments.lists]]
        for path in arguments.suites
    ]
    best = worth(suites, "as it is")
    for table, values in weights.WEIGHTS.items():
        for name in (name for name in values if {table, f"{table}.{name}"} & wanted):
            first = kept = values[name]
            for value in (0.0, *(round(first * step, 2) for step in STEPS)):
                values[name] = value
                if (found := worth(suites, f"{table}.{name} = {value}")) > best + LEAST_GAIN and value:
                    best, kept = found, value
            values[name] = kept
            if arguments.write:
                write(table, name, kept)


if __name__ == "__main__":
    main()
