"""Search requests, and the parts of them that differ from one kind of search to another."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from es_topiclabel.base.json_types import Json, JsonView

DEFAULT_SIZE = 10
# These retrievers rank a window of their children's hits.
_COMPOUND = {"rrf", "linear", "text_similarity_reranker", "rule", "pinned", "diversify"}
# The keys of `ext` that a pipeline needs to find and rank the hits. Others log the query, or talk to a model.
_RANKING_EXTENSIONS = {"rerank", "ml_inference"}


class Search(NamedTuple):
    params: Mapping[str, str]
    body: Mapping[str, Any]

    @property
    def given(self) -> Json:
        """As in the engine, the URL wins over the body."""
        return {**self.body, **self.params}

    @property
    def size(self) -> int:
        return _number(self.given.get("size"), DEFAULT_SIZE)

    @property
    def start(self) -> int:
        return _number(self.given.get("from"), 0)

    def without(self, keys: set[str]) -> tuple[dict[str, str], Json]:
        params = {name: value for name, value in self.params.items() if name not in keys}
        return params, {key: value for key, value in self.body.items() if key not in keys}


def as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [] if value is None else [value]


def retriever_of(body: JsonView) -> tuple[str | None, JsonView]:
    """The kind and the settings of the top retriever."""
    return next(
        ((kind, own) for kind, own in _object(body.get("retriever")).items() if isinstance(own, Mapping)), (None, {})
    )


def size_limit(page: Search) -> tuple[int, str] | None:
    """The most hits that Elasticsearch will rank for this search, and the setting that says so."""
    kind, retriever = retriever_of(page.body)
    rankers = [*([retriever] if kind in _COMPOUND else []), *_object(page.body.get("rank")).values()]
    # Where the default is not 10, it is the page's size.
    default = max(DEFAULT_SIZE, page.size)
    limits = [
        (_number(ranker.get("rank_window_size", ranker.get("window_size")), default), "the search's rank_window_size")
        for ranker in map(_object, rankers)
    ]
    rescorers = [_object(one) for one in as_list(page.body.get("rescore"))]
    rescorers = [retriever] if kind == "rescorer" else [one for one in rescorers if "learning_to_rank" in one]
    limits += [
        (_number(_object(one).get("window_size"), default), "the rescorer's window_size")
        for rescorer in rescorers
        for one in as_list(rescorer.get("rescore", rescorer))
    ]
    return min(limits, default=None)


def open_knn_limit(body: JsonView) -> int | None:
    """The least `num_candidates` of the top-level kNN searches that take their `k` from `size`."""
    open_ones = [one for one in map(_object, as_list(body.get("knn"))) if "k" not in one and "num_candidates" in one]
    return min((_number(one["num_candidates"], DEFAULT_SIZE) for one in open_ones), default=None)


def with_fixed_k(page: Search, part: Any, key: str = "") -> Any:
    """A kNN search or query without `k` takes it from `size`. In a search of another size it must find the same."""
    if isinstance(part, list | tuple):
        return type(part)(with_fixed_k(page, one, key) for one in part)
    if not isinstance(part, Mapping):
        return part
    # OpenSearch's kNN query has no key `field`.
    default = {"k": page.size} if key == "knn" and isinstance(part.get("field"), str) else {}
    return default | {name: with_fixed_k(page, one, name) for name, one in part.items()}


def without_in_retriever(body: Json, keys: set[str]) -> Json:
    """A `standard` retriever holds the `sort` and `search_after` that otherwise stand in the body."""
    kind, retriever = retriever_of(body)
    if kind != "standard":
        return body
    return body | {"retriever": {kind: {key: value for key, value in retriever.items() if key not in keys}}}


def without_side_effects(body: Json) -> Json:
    """What would log the search once more, or answer its question again, is left out."""
    kept = {key: value for key, value in body.items() if key != "ext"}
    if ranking := {name: own for name, own in _object(body.get("ext")).items() if name in _RANKING_EXTENSIONS}:
        kept["ext"] = ranking
    if processors := as_list(_object(body.get("search_pipeline")).get("response_processors")):
        silent = [one for one in processors if "retrieval_augmented_generation" not in _object(one)]
        kept["search_pipeline"] = {**body["search_pipeline"], "response_processors": silent}
    return kept


def with_post_filter(body: JsonView, query: Json) -> Json:
    theirs = body.get("post_filter")
    return {**body, "post_filter": {"bool": {"filter": [theirs, query]}} if theirs else query}


def narrowed(body: JsonView, query: Json) -> Json:
    """The search with only the hits that `query` selects.

    A post filter suits plain, kNN and hybrid searches, and leaves their scores and aggregations alone. A fusion or a
    reranker sees only the top of each list, so there the lists themselves are filtered.
    """
    kind, retriever = retriever_of(body)
    if kind in _COMPOUND or kind == "rescorer":
        return {**body, "retriever": {kind: _with_filter(retriever, query)}}
    if "rank" not in body:
        return with_post_filter(body, query)

    def with_query(search: JsonView) -> Json:
        return (
            {**search, "query": {"bool": {"must": search["query"], "filter": query}}}
            if "query" in search
            else {**search}
        )

    changed = with_query(body)
    if "sub_searches" in body:
        changed["sub_searches"] = [with_query(_object(one)) for one in as_list(body["sub_searches"])]
    if "knn" in body:
        changed["knn"] = [_with_filter(_object(one), query) for one in as_list(body["knn"])]
    return changed


def _with_filter(settings: JsonView, query: Json) -> Json:
    return {**settings, "filter": [*as_list(settings.get("filter")), query]}


def _object(value: object) -> JsonView:
    """The engine judges the user's search. Here, a part of the wrong type counts as empty."""
    return value if isinstance(value, Mapping) else {}


def _number(value: object, default: int) -> int:
    text = str(value) if isinstance(value, str | int) else ""
    return int(text) if text.isdecimal() and len(text) < 12 else default
