"""A client that stands in for Elasticsearch where only it has a feature: retrievers, `rank`, top-level `knn`.

It refuses what Elasticsearch's request validation refuses, in its words (SearchSourceBuilder, CompoundRetrieverBuilder,
KnnSearchBuilder and LearningToRankRescorerBuilder), and has a real OpenSearch answer the rest as a plain search. It
fuses nothing, and a kNN search finds the first `k` products of the shop.
"""

from es_topiclabel import EngineError
from es_topiclabel.search.kinds import as_list


class ElasticRules:
    def __init__(self, connection):
        self._connection = connection
        self.bodies = []

    def perform_request(self, method, path, *, params, headers, body):
        self.bodies.append(body)
        body = dict(body)
        size = int(params.get("size", body.get("size", 10)))
        if "retriever" in body:
            _require(
                not body.keys() & {"query", "knn", "sort", "search_after"}, "cannot specify [retriever] and [query]"
            )
            body |= _retrieved(body.pop("retriever"), size)
        if rank := body.pop("rank", None):
            _require(size > 0, "[rank] requires [size] greater than [0]")
            _check_window("rank", rank["rrf"], size)
        for rescorer in as_list(body.pop("rescore", None)):
            window = rescorer["window_size"]
            reason = f"rescorer [window_size] is too small and should be at least the value of [from + size: {size}]"
            _require(window >= size, f"{reason} but was [{window}]")
        queries = [one["query"] for one in (body, *body.pop("sub_searches", ())) if "query" in one]
        queries += [_nearest(knn, size) for knn in as_list(body.pop("knn", None))]
        body.pop("ext", None)
        body["query"] = {"bool": {"should": queries}}
        return self._connection.perform_request(method, path, params=params, headers=headers, body=body)


def _retrieved(retriever, size):
    [(kind, own)] = retriever.items()
    if kind == "standard":
        query, rest = own["query"], {key: own[key] for key in ("sort", "search_after") if key in own}
    else:
        _check_window(kind, own, size)
        children = [one.get("retriever", one) for one in own.get("retrievers") or [own]]
        query, rest = {"bool": {"should": [_retrieved(child, size)["query"] for child in children]}}, {}
    return {"query": {"bool": {"must": query, "filter": as_list(own.get("filter"))}}, **rest}


def _nearest(knn, size):
    k = knn.get("k", size)
    _require(k > 0, "[k] must be greater than 0")
    _require(k <= knn.get("num_candidates", k), "[num_candidates] cannot be less than [k]")
    return {"bool": {"filter": [{"ids": {"values": list(map(str, range(k)))}}, *as_list(knn.get("filter"))]}}


def _check_window(name, settings, size):
    window = settings.get("rank_window_size", 10)
    _require(
        size <= window, f"[{name}] requires [rank_window_size: {window}] be greater than or equal to [size: {size}]"
    )


def _require(condition, reason):
    if not condition:
        raise EngineError(f"Validation Failed: 1: {reason};")
