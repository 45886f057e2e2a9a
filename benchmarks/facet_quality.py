"""How well a topic's query carries it beyond the window.

python -m benchmarks.facet_quality CORPUS.jsonl ... [--url URL] [--write]

Each line of a corpus has a `text` and a `category`. Without --url, OpenSearch is started.
"""

import argparse
import json
from contextlib import ExitStack
from pathlib import Path
from statistics import mean, mode

from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.doc_tables import markdown, publish
from es_topiclabel import TopicLabeler
from es_topiclabel.search.connection import Connection, send
from tests.support.engine import OpenSearch, temporary_index

SEARCHES, FEWEST_MATCHES, MOST_MATCHES = 15, 250, 1_500


def common_words(texts: list[str]) -> list[str]:
    counter = CountVectorizer(
        token_pattern=r"\b[a-z]{4,}\b", stop_words="english", min_df=FEWEST_MATCHES, max_df=MOST_MATCHES
    )
    words = counter.fit(texts).get_feature_names_out().tolist()
    return words[:: max(len(words) // SEARCHES, 1)][:SEARCHES]


def figures(client: Connection, index: str, word: str, categories: list[str]) -> list[float]:
    query, labeler = {"match": {"text": word}}, TopicLabeler()
    options = {"fields": ["text"], "language": "en", "keep_topics": True}
    result = labeler.search(client, index=index, body={"query": query}, **options)["ext"]["topiclabel"]
    members = {one["key"]: {int(hit["id"]) for hit in one["documents"]} for one in result["clusters"]}
    window = {int(hit["id"]) for hit in result["unassigned"]}.union(*members.values())

    # Only the window is remembered, so the words alone decide beyond it, as in a search with many matches.
    kept = result["topic_set"]
    facet = labeler.search(client, index=index, body={"query": query}, topics=kept, count_all=True)["ext"]["topiclabel"]
    named = [{"bool": {"filter": one["query"], "_name": one["key"]}} for one in facet["clusters"]]
    body = {"query": query, "post_filter": {"bool": {"should": named, "filter": query}}, "size": 5_000}
    hits = send(client, "POST", f"/{index}/_search", body=body)["hits"]["hits"]
    hits = [hit for hit in hits if int(hit["_id"]) not in window]
    chosen = {(int(hit["_id"]), key) for hit in hits for key in hit.get("matched_queries", ())}
    assigned = {(int(hit.id), one.key) for one in labeler.cluster(hits, topics=kept).clusters for hit in one.documents}

    usual = {key: mode(categories[at] for at in sorted(own)) for key, own in members.items()}
    return [
        2 * len(chosen & assigned) / max(len(chosen) + len(assigned), 1),
        len({at for at, _ in chosen}) / len(hits),
        mean(categories[at] == usual[key] for key, own in members.items() for at in own),
        sum(categories[at] == usual[key] for at, key in chosen) / max(len(chosen), 1),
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
