"""A model-written shop with three plainly separate topics."""

import random

TOPICS = {
    "espresso": ("Espresso machine", "grinder crema portafilter barista beans roast boiler tamper"),
    "kayak": ("Sea kayak", "paddle hull rudder cockpit waves coast tide spraydeck"),
    "violin": ("Violin strings", "bow rosin orchestra sonata bridge tuning concerto fingerboard"),
}
MAPPINGS = {"properties": {"topic": {"type": "keyword"}, "number": {"type": "long"}}}
QUERY = {"match": {"body": "offer"}}


def products(count=240):
    """Product `n` is on topic `n % 3`, and every one matches QUERY."""
    rng = random.Random(0)
    documents = []
    for number in range(count):
        topic, (name, words) = list(TOPICS.items())[number % 3]
        body = f"Offer. {name} with {' and '.join(rng.sample(words.split(), 5))}."
        documents.append({"title": f"{name} {number}", "body": body, "topic": topic, "number": 2**62 + number})
    return documents


def members(result):
    """The positions of a result, in clusters or not."""
    lists = [result["unassigned"], *(cluster["documents"] for cluster in result["clusters"])]
    return {member["position"] for documents in lists for member in documents}


def topics_found(result):
    """The topics that have a cluster to themselves."""
    found = [{int(member["id"]) % 3 for member in cluster["documents"]} for cluster in result["clusters"]]
    return {list(TOPICS)[topics.pop()] for topics in found if len(topics) == 1}


def engine_part(reply):
    """A reply without our key, and without what differs between two runs of one search."""
    rest = {key: value for key, value in reply.items() if key not in ("took", "_scroll_id", "pit_id", "ext")}
    ext = {key: value for key, value in reply.get("ext", {}).items() if key != "topiclabel"}
    return rest | ({"ext": ext} if ext else {})


# Pairs of a body and URL parameters.
VARIED_SEARCHES = {
    "plain": ({"query": QUERY}, {}),
    "empty": ({}, {}),
    "large page": ({"query": QUERY, "size": 150}, {}),
    "no page": ({"query": QUERY, "size": 0, "track_total_hits": False}, {}),
    "deep page": ({"query": QUERY, "from": 200, "size": 5, "sort": ["number"]}, {}),
    "url beats body": ({"size": 50, "_source": True}, {"size": "3", "from": "2", "q": "offer", "_source": "title"}),
    "sort": ({"query": QUERY, "sort": [{"number": "desc"}], "track_scores": True}, {}),
    "search_after": ({"query": QUERY, "sort": ["number"], "search_after": [2**62 + 7]}, {}),
    "collapse": ({"query": QUERY, "collapse": {"field": "number", "inner_hits": {"name": "more", "size": 1}}}, {}),
    "aggregations": ({"aggs": {"by": {"terms": {"field": "topic"}}}, "post_filter": QUERY}, {"typed_keys": "true"}),
    "source filter": ({"query": QUERY, "_source": {"includes": ["t*"], "excludes": ["topic"]}}, {}),
    "no source": ({"query": QUERY, "_source": False}, {"rest_total_hits_as_int": "true"}),
    "no stored fields": ({"query": QUERY, "stored_fields": "_none_"}, {}),
    "fields": ({"query": QUERY, "_source": False, "fields": ["body"], "docvalue_fields": ["number"]}, {}),
    "highlight": ({"query": QUERY, "highlight": {"pre_tags": ["["], "post_tags": ["]"], "fields": {"body": {}}}}, {}),
    "rescore": ({"query": QUERY, "rescore": {"window_size": 5, "query": {"rescore_query": QUERY}}}, {}),
    "suggest": ({"suggest": {"s": {"text": "kayac", "term": {"field": "title"}}}, "explain": True, "size": 1}, {}),
    "scroll": ({"query": QUERY, "size": 7, "sort": ["number"]}, {"scroll": "5s"}),
    "filter_path": ({"query": QUERY}, {"filter_path": "hits.hits._id,ext"}),
    "excluding filter_path": ({"query": QUERY}, {"filter_path": "-hits.hits._source,-_shards"}),
    "timeout": ({"query": QUERY}, {"timeout": "30s", "preference": "_local"}),
}
