"""The searches behind one request for topics. Nothing here does I/O.

The user's page is always their own search, unchanged, so it is exactly what the engine would give them. The window is
a second search: widening the first would reorder hybrid results, break scrolls and cursors, and fetch unwanted fields.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from es_topiclabel.options import Options
from es_topiclabel.search.query_words import query_words
from es_topiclabel.sources.records import HIT_SECTIONS

EXTENSION = "topiclabel"

# Body keys and URL parameters, by what they do to a search.
_PAGING = {"size", "from", "search_after", "scroll"}
_EXTRAS = {"aggs", "aggregations", "suggest", "profile", "explain", "track_total_hits", "typed_keys"}
_EXTRAS |= {"suggest_field", "suggest_mode", "suggest_size", "suggest_text", "rest_total_hits_as_int"}
_RENDERING = {"filter_path", "format", "pretty"}
_SOURCE = {"_source", "_source_includes", "_source_excludes", "stored_fields"}
_COMPUTED = {"fields", "docvalue_fields", "script_fields"}
_ORDERING = {"sort", "rescore", "collapse", "track_scores"}

_RESULT_WINDOW = re.compile(r"Result window is too large.*?\[(\d+)\]")


class Search(NamedTuple):
    params: Mapping[str, str]
    body: Mapping[str, Any]


def take_options(body: Mapping[str, Any]) -> tuple[dict[str, Any], Any]:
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

    @property
    def query(self) -> str | None:
        return query_words(self.page.body, self.page.params) if self.options.query is None else self.options.query

    def window(self) -> Search:
        """The search for the hits to cluster, with no more of each than is needed. It is `page` if that will do."""
        given = {**self.page.body, **self.page.params}
        size = str(given.get("size", 10))
        needs_more = self.options.vector_field or any("." in path for path in self._paths())
        unlike_window = _SOURCE | _COMPUTED | _RENDERING | {"highlight", "search_after"}
        starts_at_top = str(given.get("from", 0)) == "0" and not unlike_window & given.keys()
        if starts_at_top and not needs_more and size.isdecimal() and int(size) >= self.options.window:
            return self.page
        return self._with_named_fields() if self.options.fields else self._with_shown_fields()

    def whole_window(self) -> Search:
        """The window with all that is stored of each hit. It works where `_source` is disabled."""
        params, body = self._top_hits(without=_SOURCE | {"fields"})
        return Search(params, {**body, "_source": True, "stored_fields": ["*"], **self._highlight(everything=True)})

    def after_refusal(self, refused: Search, reason: str) -> tuple[Search, list[str]] | None:
        """Another try at a window that the engine refused, with warnings for the user."""
        if (limit := _RESULT_WINDOW.search(reason)) and int(limit[1]) < refused.body.get("size", 0):
            warning = f"The window was cut to {int(limit[1]):,} hits, the index's max_result_window."
            return Search(refused.params, {**refused.body, "size": int(limit[1])}), [warning]
        if "_source is disabled" in reason and refused.body.get("stored_fields") != ["*"]:
            return self.whole_window(), []
        return None

    def all_matches(self, aggregations: Mapping[str, Any]) -> Search:
        """A search for no hits, only for these aggregations."""
        params, body = self._top_hits(without=_SOURCE | _COMPUTED | _ORDERING)
        return Search(params, {**body, "size": 0, "aggs": aggregations})

    def _with_named_fields(self) -> Search:
        params, body = self._top_hits(without=_SOURCE)
        plain = [path for path in self._paths() if path.partition(".")[0] not in HIT_SECTIONS]
        body["_source"] = [*plain, *self._paths_in("_source")] or False
        # A dotted path may be a multi-field, such as `tag.keyword`, which no `_source` holds.
        dotted = [path for path in plain if "." in path and path != self.options.vector_field]
        if computed := [*self._paths_in("fields"), *dotted]:
            body["fields"] = [*_as_list(body.get("fields")), *computed]
        return Search(params, body | self._highlight(everything=False))

    def _with_shown_fields(self) -> Search:
        """Without `fields`, the text is sought in what the user's own hits show, or in the source if they show none."""
        given = {**self.page.body, **self.page.params}
        hidden = str(given.get("_source", "stored_fields" not in given)).lower() == "false"
        is_bare = "_none_" in _as_list(given.get("stored_fields"))
        other_text = not is_bare and (_COMPUTED | {"highlight", "stored_fields"}) & given.keys()
        params, body = self._top_hits(without=_SOURCE if hidden and not other_text else set())
        is_filtered, paths = _SOURCE & {*params, *body}, self._paths()
        if self.options.vector_field and not is_filtered:
            # From 9.2 on, Elasticsearch leaves vectors out of the source unless they are named.
            body["_source"] = ["*", paths.pop()]
        # Fields that the options name must come even if the user's filter hides them.
        if computed := [path for path in paths if "." in path or is_filtered]:
            body["fields"] = [*_as_list(body.get("fields")), *computed]
        return Search(params, body | self._highlight(everything=hidden))

    def _top_hits(self, without: set[str]) -> tuple[dict[str, str], dict[str, Any]]:
        dropped = _PAGING | _EXTRAS | _RENDERING | {"highlight"} | without
        if "scroll" in self.page.params:
            dropped |= {"slice"}
        params = {name: value for name, value in self.page.params.items() if name not in dropped}
        body = {key: value for key, value in self.page.body.items() if key not in dropped}
        if isinstance(collapse := body.get("collapse"), Mapping):
            body["collapse"] = {key: value for key, value in collapse.items() if key != "inner_hits"}
        return params, body | {"size": self.options.window, "track_total_hits": False}

    def _highlight(self, *, everything: bool) -> dict[str, Any]:
        """The user's highlighting without its tags: for the fields that `fields` names, or for all."""
        given = self.page.body.get("highlight")
        settings = dict(given) if isinstance(given, Mapping) else {}
        theirs = {
            name: {key: value for key, value in own.items() if key not in ("pre_tags", "post_tags")}
            for entry in _as_list(settings.get("fields"))
            if isinstance(entry, Mapping)
            for name, own in entry.items()
            if isinstance(own, Mapping)
        }
        named = {name: theirs.get(name, {}) for name in self._paths_in("highlight")}
        if not (fields := theirs | named if everything else named):
            return {}
        settings.pop("tags_schema", None)
        return {"highlight": settings | {"fields": fields, "pre_tags": [""], "post_tags": [""]}}

    def _paths(self) -> list[str]:
        """Every field that the options name; `vector_field` comes last."""
        options = self.options
        single = (options.group_by, options.language_field, options.vector_field)
        return [*options.boosts(), *options.ignore_values_of, *self.needed_fields, *filter(None, single)]

    def _paths_in(self, section: str) -> list[str]:
        return [path.removeprefix(f"{section}.") for path in self._paths() if path.startswith(f"{section}.")]


def _as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [] if value is None else [value]
