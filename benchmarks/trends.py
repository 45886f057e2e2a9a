"""How often `trends` errs on a file with made-up dates, and its time on an index of a million tagged documents.

python -m benchmarks.trends CORPUS.jsonl [--url URL] [--documents N] [--write]

The corpus has `text` and `category`. Without --url, OpenSearch is started. With --documents 0, no engine is needed.
"""

import argparse
import json
import random
import tempfile
import uuid
from collections import Counter
from contextlib import ExitStack
from datetime import date, timedelta
from pathlib import Path

import urllib3

from benchmarks.collection_scale import BULK_SIZE, command
from benchmarks.doc_tables import markdown, publish, show
from es_topiclabel import TopicLabeler, TopicSet
from es_topiclabel.collection.tags import Tagger
from es_topiclabel.trends.result import Counted, Trends
from tests.support.engine import OpenSearch, call

DRAWS, DOCUMENTS = 100, 10_000
DAYS = [date(2025, 1, 1) + timedelta(number) for number in range(365)]


def verdicts(topic_set: TopicSet, dated: list[tuple[str, date]], interval: str = "month") -> dict[str, str]:
    """Each text is assigned only once, so a draw is a list of keys with dates."""
    days = {topic.key: Counter() for topic in topic_set.topics}
    for key, day in dated:
        days.get(key, Counter())[day] += 1
    counted = [Counted(key, key, None, counts) for key, counts in days.items()]
    return {one.key: one.trend for one in Trends.of(counted, Counter(day for _, day in dated), interval, {}).topics}


def errors(topic_set: TopicSet, keys: list[str], categories: list[str]) -> str:
    rng, rows = random.Random(0), []

    def unsteady(found: dict[str, str]) -> float:
        return sum(trend != "steady" for trend in found.values()) / len(found)

    def shuffled() -> list[tuple[str, date]]:
        return [(key, rng.choice(DAYS)) for key in rng.sample(keys, min(DOCUMENTS, len(keys)))]

    def unsettled() -> list[tuple[str, date]]:
        months = {key: [rng.gammavariate(1 / 0.3**2, 1) for _ in range(12)] for key in sorted(set(keys))}
        return [(key, date(2025, rng.choices(range(1, 13), months[key])[0], 1)) for key, _ in shuffled()]

    cases = {f"Shuffled, by {interval}": (shuffled, interval) for interval in ("day", "week", "month", "quarter")}
    for name, (draw, interval) in (cases | {"Shares that vary by 30% each month": (unsettled, "month")}).items():
        shares = [unsteady(verdicts(topic_set, draw(), interval)) for _ in range(DRAWS)]
        rows.append([name, "Topics that are not steady", f"{sum(shares) / DRAWS:.2%}, at worst {max(shares):.1%}"])

    def is_found(themes: list[str]) -> bool:
        theme = rng.choice(sorted(set(themes) - {"_other"}))
        own = [key for key, one in zip(keys, themes, strict=True) if one == theme]
        rest = [key for key, one in zip(keys, themes, strict=True) if one != theme]
        days = rng.choices(DAYS, k=DOCUMENTS)
        dated = [(rng.choice(own if rng.random() < (0.06 if day.month > 9 else 0.02) else rest), day) for day in days]
        return verdicts(topic_set, dated)[max(topic_set.topics, key=lambda one: own.count(one.key)).key] == "growing"

    for name, themes, figure in (("topic", keys, "it"), ("known category", categories, "its main topic")):
        planted, found = (
            f"A {name} goes from 2% to 6% in the last three months",
            [is_found(themes) for _ in range(DRAWS)],
        )
        rows.append([planted, f"Draws in which {figure} is growing", f"{sum(found) / DRAWS:.0%}"])
    return markdown([f"Dates, with {len(topic_set.topics)} topics", "Figure", "Value"], rows)


def add(url: str, sources: list[dict[str, str]], count: int) -> None:
    """The tags are written along with the documents, since `tag` would write each a second time."""
    rng, starts = random.Random(count), [json.dumps(source)[:-1] for source in sources]
    for done in range(0, count, BULK_SIZE):
        some = rng.choices(starts, k=min(BULK_SIZE, count - done))
        body = "".join(f'{{"index":{{}}}}\n{start}, "created": "{rng.choice(DAYS)}"}}\n' for start in some)
        headers = {"Content-Type": "application/x-ndjson"}
        reply = urllib3.request("POST", f"{url}/_bulk?filter_path=errors", body=body, headers=headers, timeout=300)
        if reply.json() != {"errors": False}:
            raise SystemExit(f"Indexing failed: {reply.data[:500]!r}")
    call("POST", f"{url}/_refresh")


def times(url: str, saved: Path, tagger: Tagger, tagged: list[dict[str, str]], count: int) -> str:
    tags = {"type": "keyword", "meta": tagger.record._replace(is_trusted=True).as_meta()}
    mappings = {"properties": {"text": {"type": "text"}, "created": {"type": "date"}, "topic": tags}}
    settings = {"number_of_shards": 2, "number_of_replicas": 0, "refresh_interval": -1, "requests.cache.enable": False}
    index, rows = f"trends-{uuid.uuid4().hex}", []
    call("PUT", f"{url}/{index}", {"settings": settings, "mappings": mappings})
    try:
        untagged = [{"text": one["text"]} for one in tagged]
        for name, sources, number in (("tagged", tagged, count), ("more, not yet tagged", untagged, count // 1000)):
            add(f"{url}/{index}", sources, number)
            for interval in ("month", "day"):
                found, figures = command("trends", url, "--index", index, "--topics", saved, "--interval", interval)
                rows.append([f"{number:,} {name}", interval, f"{sum(found['totals']):,}", *figures])
    finally:
        call("DELETE", f"{url}/{index}")
    return markdown(["Documents", "Interval", "Counted", "Seconds", "Own CPU seconds", "Peak MB"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--url")
    parser.add_argument("--documents", type=int, default=1_000_000)
    parser.add_argument("--write", action="store_true", help="put the table of errors into docs/discover.md")
    args = parser.parse_args()
    records = [json.loads(line) for line in args.corpus.read_bytes().splitlines()]
    labeler = TopicLabeler()
    topic_set = labeler.discover(records, fields="text")
    tagger = Tagger(labeler.planner.plan({"topics": topic_set, "measures": False}), "topic", keys=True)
    keys = tagger.tags_of(records)
    publish({"errors": errors(topic_set, keys, [one["category"] for one in records])}, "discover.md", args.write)
    if args.documents:
        with ExitStack() as stack:
            url = args.url or stack.enter_context(OpenSearch(tuned=True)).url
            topic_set.save(saved := Path(stack.enter_context(tempfile.TemporaryDirectory()), "found.topics"))
            tagged = [{"text": one["text"], "topic": key} for one, key in zip(records, keys, strict=True)]
            show({"times": times(url, saved, tagger, tagged, args.documents)})


if __name__ == "__main__":
    main()
