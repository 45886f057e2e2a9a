"""`count_all`: the engine counts each topic's label, as a phrase, over all matches."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from es_topiclabel.errors import EngineError
from es_topiclabel.json_types import Json
from es_topiclabel.search.plan import EXTENSION, Search, SearchPlan
from es_topiclabel.sources.records import HIT_SECTIONS


def counting_search(plan: SearchPlan, result: Json) -> Search:
    """One aggregation with a bucket for each cluster."""
    queries = {cluster["id"]: query for cluster, query in _with_queries(result["clusters"], result["fields"])}
    # Aggregations ignore a post filter, but the hits that were clustered obey it.
    scope = plan.page.body.get("post_filter") or {"match_all": {}}
    return plan.all_matches({EXTENSION: {"filter": scope, "aggs": {"topics": {"filters": {"filters": queries}}}}})


def add_counts(result: Json, reply: Mapping[str, Any]) -> None:
    if EXTENSION not in reply.get("aggregations", {}):
        raise EngineError("the engine returned no aggregation")
    buckets = reply["aggregations"][EXTENSION]["topics"]["buckets"]
    for cluster, query in _with_queries(result["clusters"], result["fields"]):
        cluster.update(count=buckets[cluster["id"]]["doc_count"], query=query)


def _with_queries(
    clusters: Sequence[Json], paths: Sequence[str], above: Sequence[Json] = ()
) -> Iterator[tuple[Json, Json]]:
    """Each cluster with its query. A sub-cluster's query includes its ancestors'."""
    fields = list(dict.fromkeys(map(_indexed_name, paths)))
    for cluster in clusters:
        phrase = {"multi_match": {"query": cluster["label"], "type": "phrase", "fields": fields, "lenient": True}}
        yield cluster, {"bool": {"filter": [*above, phrase]}} if above else phrase
        yield from _with_queries(cluster["clusters"], paths, [*above, phrase])


def _indexed_name(path: str) -> str:
    section, _, rest = path.partition(".")
    return rest if section in HIT_SECTIONS and rest else path
