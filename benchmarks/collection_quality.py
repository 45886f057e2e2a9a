"""How well the topics of whole collections agree with their known categories, and how well a refresh keeps up.

python -m benchmarks.collection_quality COLLECTION.jsonl... [--embedder minilm] [--write]

Each line has a `text` and a `category`. With an embedder, only its saved set is measured, into a table of its own.
"""

import argparse
import json
import random
import time
from pathlib import Path
from statistics import mean

import numpy as np
from sklearn.metrics import adjusted_mutual_info_score
from threadpoolctl import threadpool_limits

from benchmarks.doc_tables import markdown, publish
from es_topiclabel import Result, TopicLabeler, TopicSet

DRAWS = 3


def agreement(result: Result, categories: list[str]) -> float:
    """Adjusted mutual information, with each document in its strongest topic."""
    best = [(-1.0, "")] * len(categories)
    for cluster in result.clusters:
        for member in cluster.documents:
            best[member.position] = max(best[member.position], (member.strength, cluster.label))
    return adjusted_mutual_info_score(categories, [label for _, label in best])


def clustered(topics: TopicLabeler, texts: list[str], categories: list[str]) -> tuple[float, int, float]:
    start = time.process_time()
    result = topics.cluster(texts, assign_all=True)
    seconds = time.process_time() - start
    return agreement(result, categories), len(result.clusters), seconds


def saved(topics: TopicLabeler, texts: list[str], categories: list[str]) -> tuple[float, int, float]:
    """The set is found in four fifths of the documents, and assigns the rest."""
    start = time.process_time()
    found = topics.discover([text for at, text in enumerate(texts) if at % 5])
    seconds = time.process_time() - start
    result = topics.cluster(texts[::5], topics=found, assign_all=True)
    return agreement(result, categories[::5]), len(found.topics), seconds


def top_keys(topics: TopicLabeler, found: TopicSet, texts: list[str]) -> np.ndarray:
    keys = np.full(len(texts), "", dtype=object)
    for cluster in topics.cluster(texts, topics=found, measures=False).clusters:
        keys[[member.position for member in cluster.documents]] = cluster.key
    return keys


def refreshed(topics: TopicLabeler, texts: list[str], categories: list[str], seed: int) -> list[float]:
    """The set is found in half of the documents, without a tenth of the categories, and refreshed on all."""
    kinds, known = np.array(categories), sorted(set(categories))
    missing = random.Random(seed).sample(known, max(3, len(known) // 10))
    first = np.flatnonzero(~np.isin(kinds[::2], missing)) * 2
    old = topics.discover([texts[at] for at in first])
    start = time.process_time()
    new = topics.discover(texts, topics=old)
    seconds = time.process_time() - start
    before, after = top_keys(topics, old, texts)[first], top_keys(topics, new, texts)
    added = [after == key for key in new.changes.new]
    found = [
        any(4 * (own & (kinds == kind)).sum() >= own.sum() + (kinds == kind).sum() for own in added) for kind in missing
    ]
    real = np.isin(kinds, missing)[np.isin(after, new.changes.new)]
    return [(before == after[first])[before != ""].mean(), mean(found), real.mean(), seconds]


def refreshing(topics: TopicLabeler, texts: list[str], categories: list[str]) -> list[float]:
    *figures, seconds = np.mean([refreshed(topics, texts, categories, seed) for seed in range(DRAWS)], axis=0)
    start = time.process_time()
    whole = topics.discover(texts)
    cost = seconds / (time.process_time() - start)
    unchanged, doubled = (topics.discover(texts, topics=old) for old in (whole, topics.discover(texts[::2])))
    return [*figures, len(unchanged.changes.new), len(doubled.changes.new), cost]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("collections", nargs="+", type=Path)
    parser.add_argument("--embedder")
    parser.add_argument("--write", action="store_true", help="put the tables into docs/discover.md")
    args = parser.parse_args()
    collections = {}
    for path in args.collections:
        with path.open(encoding="utf-8") as lines:
            documents = list(map(json.loads, lines))
        collections[path.stem] = [one["text"] for one in documents], [one["category"] for one in documents]
    topics, rows = TopicLabeler(embedder=args.embedder, language="en"), []
    ways = {f"`discover`, `{args.embedder}`": saved} if args.embedder else {"`cluster`": clustered, "`discover`": saved}
    with threadpool_limits(1):
        for name, way in ways.items():
            figures = [way(topics, *collection) for collection in collections.values()]
            cells = [f"{ami:.3f} ({count} topics, {seconds:.1f} s)" for ami, count, seconds in figures]
            rows.append([name, *cells, mean(ami for ami, _, _ in figures)])
        refreshes = [[name, *refreshing(topics, *one)] for name, one in collections.items() if not args.embedder]
    headings = ["Collection", "Still", "Found", "Real", "Added if unchanged", "Added if doubled", "Cost in `discover`s"]
    tables = {
        "collection quality": markdown(["Way", *collections, "Mean"], rows, digits=3),
        "refresh": markdown(headings, refreshes),
    }
    publish(tables, "discover.md", args.write and not args.embedder)


if __name__ == "__main__":
    main()
