"""How well a topic's query carries it beyond the window.

python -m benchmarks.facet_quality CORPUS.jsonl ... [--url URL] [--write]

Each line of a corpus has a `text` and a `category`. Without --url, OpenSearch is started.
"""

import argparse
import json
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from statistics import mean, mode

from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.doc_tables import markdown, publish
from es_topiclabel import TopicLabeler, TopicSet
from es_topiclabel.search.connection import Connection, send
from es_topiclabel.search.topic_queries import TopicQueries
from tests.support.engine import OpenSearch, temporary_index

SEARCHES, FEWEST_MATCHES, MOST_MATCHES = 15, 250, 1_500


def common_words(texts: list[str]) -> list[str]:
    counter = CountVectorizer(
        token_pattern=r"\b[a-z]{4,}\b", stop_words="english", min_df=FEWEST_MATCHES, max_df=MOST_MATCHES
    )
    words = counter.fit(texts).get_feature_names_out().tolist()
    return words[:: max(len(words) // SEARCHES, 1)][:SEARCHES]


def figures(client: Connection, index: str, word: str, categories: list[str]) -> list[float]:
    query = {"match": {"text": word}}
    options = {"fields": ["text"], "language": "en", "keep_topics": True}
    result = TopicLabeler().search(client, index=index, body={"query": query}, **options)["ext"]["topiclabel"]
    members = {one["key"]: {int(hit["id"]) for hit in one["documents"]} for one in result["clusters"]}
    window = {int(hit["id"]) for hit in result["unassigned"]}.union(*members.values())

    # Without the ids of the window's hits, the words alone have to find them.
    kept = TopicSet.from_dict(result["topic_set"]).annotated({key: {"hits": (), "not_hits": ()} for key in members})
    named = [{"bool": {"filter": TopicQueries(kept).of(key), "_name": key}} for key in members]
    body = {
        "query": query,
        "post_filter": {"bool": {"should": named, "filter": query}},
        "_source": False,
        "size": 5_000,
    }
    hits = send(client, "POST", f"/{index}/_search", body=body)["hits"]["hits"]
    chosen = [(int(hit["_id"]), key) for hit in hits for key in hit.get("matched_queries", ())]

    inside = Counter(at in members[key] for at, key in chosen if at in window)
    beyond = [(at, key) for at, key in chosen if at not in window]
    usual = {key: mode(categories[at] for at in sorted(own)) for key, own in members.items()}
    return [
        2 * inside[True] / (inside.total() + sum(map(len, members.values()))),
        len({at for at, _ in beyond}) / (len(hits) - len(window)),
        mean(categories[at] == usual[key] for key, own in members.items() for at in own),
        sum(categories[at] == usual[key] for at, key in beyond) / max(len(beyond), 1),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--url")
    parser.add_argument("--write", action="store_true")
    arguments, rows = parser.parse_args(), []
    with ExitStack() as stack:
        url = arguments.url or stack.enter_context(OpenSearch()).url
        client = stack.enter_context(Connection(url, request_timeout=300))
        for corpus in arguments.corpora:
            documents = [json.loads(line) for line in corpus.read_bytes().splitlines()]
            texts, categories = ([one[key] for one in documents] for key in ("text", "category"))
            with temporary_index(url, [{"text": text} for text in texts]) as index:
                searches = [figures(client, index, word, categories) for word in common_words(texts)]
            rows.append([corpus.stem, len(set(categories)), *map(mean, zip(*searches, strict=True))])
    headings = ["Collection", "Categories", "Agreement", "Reach", "Purity in the window", "Purity beyond"]
    publish({"quality": markdown(headings, rows)}, "facet.md", arguments.write)


if __name__ == "__main__":
    main()
