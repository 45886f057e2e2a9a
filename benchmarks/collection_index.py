"""Fills an index with a million short documents, made from the texts of any JSON Lines file.

python -m benchmarks.collection_index CORPUS.jsonl URL [--index million] [--documents 1000000]
"""

import argparse
import json
import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import urllib3

from tests.support.engine import call

MAPPINGS = {"properties": {"text": {"type": "text"}, "created": {"type": "date"}}}
BULK_SIZE = 10_000


def variations(corpus: Path) -> Iterator[dict[str, str]]:
    """Each text with one word replaced by one of another text, so that hardly any two documents are copies."""
    with corpus.open(encoding="utf-8") as lines:
        texts = [words for line in lines if (words := json.loads(line)["text"].split())]
    rng = random.Random(0)
    while True:
        words = rng.choice(texts).copy()
        words[rng.randrange(len(words))] = rng.choice(rng.choice(texts))
        yield {"text": " ".join(words), "created": f"2025-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"}


def fill(url: str, index: str, corpus: Path, count: int) -> None:
    settings = {"number_of_shards": 2, "number_of_replicas": 0, "refresh_interval": "30s"}
    call("PUT", f"{url}/{index}", {"settings": settings, "mappings": MAPPINGS})
    documents = islice(variations(corpus), count)
    while batch := list(islice(documents, BULK_SIZE)):
        body = "".join(f'{{"index":{{}}}}\n{json.dumps(document)}\n' for document in batch)
        headers = {"Content-Type": "application/x-ndjson"}
        reply = urllib3.request(
            "POST", f"{url}/{index}/_bulk?filter_path=errors", body=body, headers=headers, timeout=300
        )
        if reply.json() != {"errors": False}:
            raise SystemExit(f"Indexing failed: {reply.data[:500]!r}")
    call("POST", f"{url}/{index}/_refresh")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, help="JSON Lines with the key 'text'")
    parser.add_argument("url")
    parser.add_argument("--index", default="million")
    parser.add_argument("--documents", type=int, default=1_000_000)
    args = parser.parse_args()
    fill(args.url, args.index, args.corpus, args.documents)


if __name__ == "__main__":
    main()
