"""How many of a search's true topics its first ten hits cover: in the engine's order, at random, and with `diversify`.

python -m benchmarks.diversify LISTS.jsonl [--options JSON]

A list has a `query`, a `language`, `documents` in the engine's order, and `topics` with the ids of their `documents`.
"""

import argparse
import json
from math import comb
from pathlib import Path
from statistics import mean, stdev
from typing import Any

from es_topiclabel import TopicLabeler
from es_topiclabel.search.plan import by_turns

PAGE = 10


def covered(case: dict[str, Any], topics: TopicLabeler) -> list[float]:
    """The figure for a random page is its exact expectation."""
    ids, truth = [one["id"] for one in case["documents"]], [set(one["documents"]) for one in case["topics"]]
    result = topics.cluster(case["documents"], query=case["query"], language=case["language"]).to_dict()
    pages = ids[:PAGE], [ids[position] for position in by_turns(result)[:PAGE]]
    engine, diverse = (sum(not topic.isdisjoint(page) for topic in truth) for page in pages)
    random = sum(1 - comb(len(ids) - len(topic), PAGE) / comb(len(ids), PAGE) for topic in truth)
    return [len(truth), engine, random, diverse]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("lists", type=Path)
    parser.add_argument("--options", type=json.loads, default={})
    args = parser.parse_args()
    topics = TopicLabeler(fields=["title", "text"], **args.options)
    rows = [covered(json.loads(line), topics) for line in args.lists.read_bytes().splitlines()]
    print(f"{len(rows)} searches, with {mean(row[0] for row in rows):.2f} true topics each")
    for at, name in enumerate(["engine", "random", "diversify"], 1):
        error = stdev(row[at] - row[3] for row in rows) / len(rows) ** 0.5
        print(
            f"{name:10} {mean(row[at] for row in rows):.2f} topics, {mean(row[at] / row[0] for row in rows):.1%}"
            + f" (standard error of the gap to diversify: {error:.2f})" * (at < 3)
        )


if __name__ == "__main__":
    main()
