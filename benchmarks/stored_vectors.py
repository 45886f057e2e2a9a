"""What stored vectors add to the time of a request: `python -m benchmarks.stored_vectors`."""

import argparse
import random
import time

import numpy as np

from benchmarks.doc_tables import markdown, show
from es_topiclabel import TopicLabeler
from es_topiclabel.sources import sample
from es_topiclabel.sources.files import read_records

HITS, DIMENSIONS, ROUNDS = 10_000, 1_024, 3


def make_hits(path: str) -> tuple[list[dict], list[dict]]:
    """The same hits without and with vectors. A vector is the sum of a random direction for each word."""
    records = read_records(path)
    draw, directions = random.Random(0), np.random.default_rng(0).normal(size=(4_096, DIMENSIONS))
    rows: dict[str, int] = {}
    plain, stored = [], []
    for number, record in enumerate(
        draw.sample(records, HITS) if len(records) >= HITS else draw.choices(records, k=HITS)
    ):
        source = {"title": record.get("title", ""), "text": record["text"]}
        words = [rows.setdefault(word, len(rows)) % len(directions) for word in source["text"].lower().split()]
        hit = {"_index": "pages", "_id": str(number)}
        plain.append(hit | {"_source": source})
        stored.append(hit | {"_source": source | {"vector": directions[words].sum(axis=0).tolist()}})
    return plain, stored


def cpu_seconds(topics: TopicLabeler, hits: list[dict], **options: object) -> float:
    times = []
    for _ in range(ROUNDS):
        started = time.process_time()
        topics.cluster(hits, **options)
        times.append(time.process_time() - started)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", nargs="?", default=str(sample.PATH), help="A file with a field 'text'.")
    arguments = parser.parse_args()
    plain, stored = make_hits(arguments.documents)
    topics, rows = TopicLabeler(), []
    for name, options in (("found", {}), ("given", {"fields": ["title", "text"]})):
        without = cpu_seconds(topics, plain, **options)
        unused = cpu_seconds(topics, stored, **options)
        used = cpu_seconds(topics, stored, vector_field="vector", **options)
        rows.append([name, f"{without:.2f} s", *(f"{each:.2f} s ({each / without:.1f}×)" for each in (unused, used))])
    table = markdown(["`fields`", "No vectors", "Vectors in the hits", "With `vector_field`"], rows)
    show({"stored vectors": table})


if __name__ == "__main__":
    main()
