"""The searches behind one request for topics. Nothing here does I/O.

The user's page is always their own search, unchanged but for `selected`, so it is exactly what the engine would give
them. The window is a second search: widening the first would reorder hybrid results, break scrolls and cursors, and
fetch unwanted fields.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from es_topiclabel.base.errors import OptionError
from es_topiclabel.base.json_types import Json, JsonView
from es_topiclabel.base.lazy import lazy
from es_topiclabel.options import Options
from es_topiclabel.search import kinds
from es_topiclabel.search.facet import Facet
from es_topiclabel.search.kinds import Search
from es_topiclabel.search.query_words import query_words
from es_topiclabel.search.tag_record import Tags
from es_topiclabel.search.window_fields import COMPUTED, SOURCE, WindowFields

__all__ = ["EXTENSION", "Search", "SearchPlan", "take_options"]

EXTENSION = "topiclabel"

# Body keys and URL parameters, by what they do to a search.
_PAGING = {"size", "from", "search_after", "scroll"}
_EXTRAS = {"aggs", "aggregations", "suggest", "profile", "explain", "track_total_hits", "typed_keys", "stats"}
_EXTRAS |= {"suggest_field", "suggest_mode", "suggest_size", "suggest_text", "rest_total_hits_as_int"}
_RENDERING = {"filter_path", "format", "pretty"}
_ORDERING = {"sort", "rescore", "collapse", "track_scores"}

# How the engines name a limit on `size` when they refuse a search.
_SIZE_LIMITS = {
    "the index's max_result_window": re.compile(r"Result window is too large.*?\[(\d{1,9})\]"),
    "the search's rank_window_size": re.compile(r"window_size: (\d{1,9})\] be greater than or equal to \[size"),
    "the rescorer's window_size": re.compile(r"\[window_size\] is too small.*?but was \[(\d{1,9})\]"),
}
# A search pipeline's processors refuse hits that lack their field.
_LACKS_FIELD = re.compile(r"missing field|field \[.*\] is (missing|null)|not found in the source")


def take_options(body: JsonView) -> tuple[Json, Any]:
    """The body as the engine may see it, and the value of `ext.topiclabel`, or `None`."""
    rest = dict(body)
    if not isinstance(ext := body.get("ext"), Mapping) or EXTENSION not in ext:
        return rest, None
    rest["ext"] = {name: value for name, value in ext.items() if name != EXTENSION}
    if not rest["ext"]:
        del rest["ext"]
    return rest, {} if ext[EXTENSION] is True else ext[EXTENSION]


@dataclass(frozen=True)
class SearchPlan:
    page: Search
    options: Options
    needed_fields: tuple[str, ...] = ()
    """The fields that the chosen methods read beside the text."""
    whole_hits: bool = False
    """Whether the caller wants the window's hits with all their source."""
    field_caps: JsonView = field(default_factory=dict)
    """The engine's reply to `TAG_LOOKUP`, if there are topics to run and it gave one."""

    def __post_init__(self) -> None:
        if self.options.diversify:
            given = {*self.page.given, *kinds.retriever_of(self.page.body)[1]}
            if clash := given & {"search_after", "scroll", *self._ignored_order}:
                raise OptionError(f"'diversify' pages through the window by 'from', and cannot follow {min(clash)!r}.")

    @lazy
    def query(self) -> str | None:
        return query_words(self.page.body, self.page.params) if self.options.query is None else self.options.query

    @lazy
    def given_facet(self) -> Facet | None:
        """Of the option `topics`, if the engine is to run them."""
        if not ((topic_set := self.options.topic_set) and self.options.is_facet):
            return None
        return Facet(topic_set, self.options, Tags.find(self.field_caps, topic_set))

    @lazy
    def filtered_page(self) -> Search:
        """What to send as the user's search: `page` itself, unless topics are selected."""
        if not (self.given_facet and self.options.selected):
            return self.page
        return Search(self.page.params, kinds.narrowed(self.page.body, self.given_facet.selection()))

    @lazy
    def early_count(self) -> Search | None:
        """The search that counts the given topics. It need not wait for the window."""
        return self.all_matches(self.given_facet.aggregations()) if self.given_facet else None

    @lazy
    def first_window(self) -> Search:
        """The search for the hits to cluster, with no more of each than is needed. It is `page` if that will do."""
        given, (_, retriever) = self.page.given, kinds.retriever_of(self.page.body)
        unlike_window = SOURCE | COMPUTED | _RENDERING | {"highlight", "search_after"} | self._ignored_order
        starts_at_top = str(given.get("from", 0)) == "0" and not unlike_window & {*given, *retriever}
        if starts_at_top and self.page.size >= self._size and not (self.given_facet or self._fields.are_special):
            return self.page
        return self.hits(self._size)

    def hits(self, size: int) -> Search:
        """The search for so many top hits, with what is needed of each."""
        search = Search(self._top_hits.params, {**self._top_hits.body, "size": size})
        if not self.options.fields:
            return self._fields.shown(search)
        # A pipeline's processors may read any field.
        wants_all = self.whole_hits or "search_pipeline" in self.page.given or "ext" in search.body
        return self._fields.named(search, whole=wants_all)

    @property
    def may_read_all(self) -> bool:
        """Whether more hits cost only their transfer, and may join the topic set."""
        costly = {"search_pipeline", "ext", "retriever", "rank", "rescore"}
        return not self.given_facet and costly.isdisjoint(self.page.given)

    @property
    def cuts(self) -> list[str]:
        """A warning, if the search allows fewer hits than `window`."""
        return [_cut(*self._limit)] if self._limit and self._size < self.options.window else []

    def after_refusal(self, refused: Search, reason: str) -> tuple[Search, list[str]] | None:
        """Another try at a window that the engine refused, with warnings for the user."""
        for setting, pattern in _SIZE_LIMITS.items():
            if 0 < (limit := min(map(int, pattern.findall(reason)), default=0)) < refused.size:
                return Search(refused.params, {**refused.body, "size": limit}), [_cut(limit, setting)]
        if "_source is disabled" in reason:
            wider = self._all_that_is_stored(refused)
        else:
            wider = self._with_whole_source(refused) if _LACKS_FIELD.search(reason) else None
        return (wider, []) if wider else None

    def after_poor_result(self, window: Search, result: JsonView) -> Search | None:
        """Another try at a window that has hits which are new to the given topics, or too narrow a `_source`."""
        if result["partial"]:
            return None
        members = [*result["unassigned"], *(member for one in result["clusters"] for member in one["documents"])]
        if (facet := self.given_facet) and not facet.remembers(members) and not self._is_marked(window):
            return Search(window.params, {**window.body, "post_filter": self._marking})
        if not self.options.fields:
            return None
        if result["unassigned"] and not result["fields"]:
            # The fields may be stored apart from the source, or be misspelt: then the others' names make the warning.
            return self._all_that_is_stored(window)
        # An index's default pipeline leaves one hit if it collapses on a field that the hits lack.
        is_single = {member["position"] for member in members} == {0}
        return self._with_whole_source(window) if is_single and window.size > 1 else None

    def page_by_turns(self, result: JsonView) -> tuple[Search, list[int]] | None:
        """With `diversify`, a search that shows hits as the user's does, and the positions in it of the page's hits."""
        if not self.options.diversify or self.options.selected:
            return None
        order, start, end = by_turns(result), self.page.start, self.page.start + self.page.size
        if order[start:end] == list(range(len(order)))[start:end]:
            return None
        if not start and end >= len(order):
            return self.page, [*order, *range(len(order), end)]
        params, body = self.page.without(_PAGING | _EXTRAS - {"explain"})
        wide = Search(params, kinds.without_side_effects(body) | {"size": max(len(order), end)})
        return wide, [*order, *range(len(order), end)][start:end]

    def all_matches(self, aggregations: JsonView) -> Search:
        """A search for these aggregations alone, over the matches that the page can show."""
        params, body = self._ours.without(SOURCE | COMPUTED | _ORDERING)
        body = kinds.without_in_retriever(body, _ORDERING)
        # Aggregations ignore a post filter, but the hits that were clustered obey it.
        scope = body.pop("post_filter", None) or {"match_all": {}}
        # Elasticsearch refuses to rank no hits.
        size = int("rank" in body or "retriever" in body)
        if kinds.with_fixed_k(self.page, body) != body:
            # Versions differ in how `k` follows from `size`, and the page's own size is right in all.
            size, body = self.page.size, body | {"_source": False}
        return Search(params, {**body, "size": size, "aggs": {EXTENSION: {"filter": scope, "aggs": aggregations}}})

    def _with_whole_source(self, tried: Search) -> Search | None:
        source = kinds.as_list(tried.body.get("_source"))
        if tried is self.page or not self.options.fields or "*" in source or True in source:
            return None
        params, body = self._fields.named(self._top_hits, whole=True)
        return Search(params, {**body, "size": tried.size})

    def _all_that_is_stored(self, tried: Search) -> Search | None:
        if tried.body.get("stored_fields") == ["*"]:
            return None
        params, body = self._fields.everything(self._top_hits)
        return Search(params, {**body, "size": tried.size})

    @lazy
    def _fields(self) -> WindowFields:
        return WindowFields(self.page, self.options, self.needed_fields)

    @property
    def _ignored_order(self) -> set[str]:
        return {"sort"} if self.options.topics_by_relevance else set()

    @lazy
    def _limit(self) -> tuple[int, str] | None:
        candidates = None if self.options.is_facet else kinds.open_knn_limit(self.page.body)
        knn = None if candidates is None else (candidates, "the kNN search's num_candidates")
        return min(filter(None, [kinds.size_limit(self.page), knn]), default=None)

    @property
    def _size(self) -> int:
        return min(self.options.window, self._limit[0]) if self._limit else self.options.window

    @lazy
    def _ours(self) -> Search:
        """What our searches share with the user's: that which decides the matches and their order."""
        dropped = _PAGING | _EXTRAS | _RENDERING | {"highlight"} | self._ignored_order
        params, body = self.page.without(dropped | {"slice"} if "scroll" in self.page.params else dropped)
        body = kinds.without_side_effects(kinds.without_in_retriever(body, {"search_after"} | self._ignored_order))
        if isinstance(collapse := body.get("collapse"), Mapping):
            body["collapse"] = {key: value for key, value in collapse.items() if key != "inner_hits"}
        return Search(params, body | {"track_total_hits": False})

    @lazy
    def _top_hits(self) -> Search:
        body = {**self._ours.body, "size": self._size}
        if self.options.is_facet:
            body = kinds.with_fixed_k(self.page, body)
        # Marking costs the engine as much as counting, and is never cached. Most clicks bring the first window again.
        if self.given_facet and not self.given_facet.is_from_one_search:
            body["post_filter"] = self._marking
        return Search(self._ours.params, body)

    @lazy
    def _marking(self) -> Json | None:
        """The post filter with which the engine names each hit's topics."""
        facet = self.given_facet
        return kinds.with_post_filter(self._ours.body, facet.marker())["post_filter"] if facet else None

    def _is_marked(self, window: Search) -> bool:
        return window.body.get("post_filter") is self._marking


def by_turns(result: JsonView) -> list[int]:
    """The window's positions: the first hit of each topic, then the second, and so on. Those in none are one more."""
    lists = [*(cluster["documents"] for cluster in result["clusters"]), result["unassigned"]]
    topics = {member["position"]: topic for topic, members in reversed([*enumerate(lists)]) for member in members}
    turns = [count() for _ in lists]
    return sorted(sorted(topics), key=lambda position: next(turns[topics[position]]))


def _cut(limit: int, setting: str) -> str:
    return f"The window was cut to {limit:,} hits, {setting}."
