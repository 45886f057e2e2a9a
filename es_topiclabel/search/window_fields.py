"""What the window's search asks for of each hit."""

from collections.abc import Mapping
from dataclasses import dataclass

from es_topiclabel.base.json_types import Json
from es_topiclabel.options import Options
from es_topiclabel.search.kinds import Search, as_list
from es_topiclabel.sources.records import HIT_SECTIONS

SOURCE = {"_source", "_source_includes", "_source_excludes", "stored_fields"}
COMPUTED = {"fields", "docvalue_fields", "script_fields"}


@dataclass(frozen=True)
class WindowFields:
    page: Search
    options: Options
    needed_fields: tuple[str, ...]

    @property
    def are_special(self) -> bool:
        """Whether a hit's plain `_source` may lack some of them."""
        return bool(self.options.vector_field) or any("." in path for path in self._paths())

    def named(self, window: Search, *, whole: bool) -> Search:
        """The fields that the options name; with `whole`, the rest of the source too."""
        params, body = window.without(SOURCE)
        plain = [path for path in self._paths() if path.partition(".")[0] not in HIT_SECTIONS]
        body["_source"] = [*(["*"] if whole else []), *plain, *self._paths_in("_source")] or False
        # A dotted path may be a multi-field, such as `tag.keyword`, which no `_source` holds.
        dotted = [path for path in plain if "." in path and path != self.options.vector_field]
        if computed := [*self._paths_in("fields"), *dotted]:
            body["fields"] = [*as_list(body.get("fields")), *computed]
        return Search(params, body | self._highlight(everything=False))

    def shown(self, window: Search) -> Search:
        """Without `fields`, the text is sought in what the user's own hits show, or in the source if they show none."""
        given = self.page.given
        hidden = str(given.get("_source", "stored_fields" not in given)).lower() == "false"
        is_bare = "_none_" in as_list(given.get("stored_fields"))
        other_text = not is_bare and (COMPUTED | {"highlight", "stored_fields"}) & given.keys()
        params, body = window.without(SOURCE if hidden and not other_text else set())
        is_filtered, paths = SOURCE & {*params, *body}, self._paths()
        if self.options.vector_field and not is_filtered:
            # From 9.2 on, Elasticsearch leaves vectors out of the source unless they are named.
            body["_source"] = ["*", paths.pop()]
        # Fields that the options name must come even if the user's filter hides them.
        if computed := [path for path in paths if "." in path or is_filtered]:
            body["fields"] = [*as_list(body.get("fields")), *computed]
        return Search(params, body | self._highlight(everything=hidden))

    def everything(self, window: Search) -> Search:
        """All that is stored of each hit. It works where `_source` is disabled."""
        params, body = window.without(SOURCE | {"fields"})
        return Search(params, {**body, "_source": True, "stored_fields": ["*"], **self._highlight(everything=True)})

    def _highlight(self, *, everything: bool) -> Json:
        """The user's highlighting without its tags: for the fields that `fields` names, or for all."""
        given = self.page.body.get("highlight")
        settings = dict(given) if isinstance(given, Mapping) else {}
        theirs = {
            name: {key: value for key, value in own.items() if key not in ("pre_tags", "post_tags")}
            for entry in as_list(settings.get("fields"))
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
