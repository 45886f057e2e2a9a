"""The sentences that go with an evaluation's tables, in the terminal and on the page."""

from collections.abc import Iterator

from es_topiclabel.evaluation.summary import Summary

MEANINGS = {
    "quality": "The facet as a whole, from 0 to 1: good names that differ, narrow the list down and cover it.",
    "confidence": "The mean chance that a reader finds a label sound and true of its documents.",
    "grouping": "B-cubed F of the clusters against the true topics, from 0 to 1. One giant cluster can score well.",
    "ARI": "Adjusted Rand index: 1 for the true topics, and 0 for chance or for one giant cluster.",
    "naming": "How well each topic is matched by a cluster that bears its name, from 0 to 1. Synonyms earn nothing.",
    "MRR": "Mean reciprocal rank: 1 if a cluster's first label names its topic, 0.5 if the second does, and so on.",
    "clusters": "How many were scored in a list.",
    "covered": "The share of the documents that are in one of them.",
    "largest": "The share of the documents in the largest one.",
    "ms": "The median time for one list.",
}
"""Of the overview's columns."""


def conditions(summary: Summary) -> Iterator[str]:
    """What was read and what was scored."""
    for suite in summary["suites"]:
        lists, fields = suite["lists"], suite["fields"]
        read = f", read from the field{'s' * (len(fields) > 1)} {', '.join(fields)}" if fields else ""
        yield f"{suite['name']}: {suite['documents']:,} documents in {lists:,} list{'s' * (lists > 1)}{read}."
    scored = "The groups are the true ones"
    if not summary["given"]:
        scored = f"Only the first {summary['visible_clusters']} clusters of a list are scored (--max-clusters)"
    yield f"{scored}, with up to {summary['labels_per_cluster']} labels each."
    for method in summary["methods"]:
        if method["lumps_together"]:
            share = method["figures"]["largest"]
            yield f"{method['name']} lumps {share:.0%} of the documents into one cluster, so its figures flatter it."
