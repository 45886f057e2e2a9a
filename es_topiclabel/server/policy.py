"""Which options a request may set over HTTP, and which it gets by default."""

from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from typing import Any

from es_topiclabel import Options, TopicLabeler, TopicSet
from es_topiclabel.base.errors import OptionError, unknown
from es_topiclabel.base.json_types import Json, JsonView
from es_topiclabel.contract.subjects import GENERAL
from es_topiclabel.pipeline.plan import chosen_methods, params_by_method
from es_topiclabel.server import operator_sets
from es_topiclabel.server.operator_only import marked_fields, marked_in
from es_topiclabel.server.settings import Settings


class Policy:
    def __init__(self, settings: Settings, topics: TopicLabeler, sets: dict[str, TopicSet] | None = None) -> None:
        """A worker is given the `sets` that the proxy read at its start."""
        self.settings, self.topic_sets = operator_sets.named_sets(settings) if sets is None else (settings, sets)
        self.topics = topics
        self._registry = topics.planner.registry
        taxonomies = {name: str(path.absolute()) for name, path in settings.taxonomies.items()}
        # Where the library takes a path, a request gives a name.
        self._named: dict[str, JsonView] = {
            "taxonomy": {GENERAL: GENERAL} | taxonomies,
            "topics": self.topic_sets,
        }
        self._reserved_options = marked_fields(Options) - self._named.keys()
        self.algorithms = [method.name for method in self._registry.methods() if method.kind == "algorithm"]
        for options in self.configured():
            self.parse(options)

    def admit(self, requested: object, index: str | None = None) -> Json:
        """A request's options on top of the operator's defaults. Raises `OptionError` if it names a file or a model.

        `index` is what a search names, which may be nothing (""). Posted documents have none.
        """
        return self.admit_and_parse(requested, index)[0]

    def admit_and_parse(self, requested: object, index: str | None) -> tuple[Json, Options]:
        if not isinstance(requested, Mapping):
            raise OptionError("The options must be a JSON object.")
        _refuse({name for name in self._reserved_options if requested.get(name) is not None})
        for option, kind in (("taxonomy", "taxonomy"), ("topics", "topic set")):
            if not self._may_be_sent(option, requested.get(option)):
                raise OptionError(unknown(kind, requested[option], self._named[option]))
        own = {name: value for name, value in requested.items() if name not in self._reserved_options}
        if "topics" in own:
            own["topics"] = operator_sets.without_params(operator_sets.name_of(own["topics"], self.topic_sets))
        options = self._resolved(self._layered(*self._for_index(index), own))
        parsed = self.parse(options)
        chosen = chosen_methods(parsed, self._registry)
        # Parameters are filed under a name, where a method of any kind finds them, also one that another one calls.
        for name, params in params_by_method(own.get("params") or {}, chosen, self._registry).items():
            _refuse(self._marked_params(params, name))
        most = self.settings.max_timeout_ms
        budget = parsed.timeout_ms or (most if index is None else self.settings.timeout_ms)
        return options | {"timeout_ms": min(budget, most)}, parsed

    def with_topic_set(self, admitted: JsonView, *, is_search: bool = False) -> Json:
        """Until they are used, admitted options hold the name of an operator's set."""
        if not isinstance(name := admitted.get("topics"), str):
            return {**admitted}
        topic_set = self.topic_sets[name]
        return {**admitted, "topics": topic_set if is_search else operator_sets.without_hits(topic_set)}

    def parse(self, admitted: JsonView) -> Options:
        return Options.parse(self.with_topic_set(admitted, is_search=True))

    def configured(self) -> Iterator[Json]:
        """Each set of options that the settings alone give rise to."""
        by_taxonomy = ({"taxonomy": name} for name in self.settings.taxonomies)
        return (self._resolved(self._layered(layer)) for layer in ({}, *self.settings.indices.values(), *by_taxonomy))

    def defaults(self, index: str | None) -> tuple[Json, list[str]]:
        """The operator's defaults as a request could send them, and the names of those that it could not."""
        options = self._layered(*self._for_index(index))
        withheld = {name for name, value in options.items() if not self._may_be_sent(name, value)}
        shown = {name: value for name, value in options.items() if name not in withheld}
        if params := shown.pop("params", None):
            shown["params"] = self._shown_params(params, None, withheld)
        return shown, sorted(withheld)

    def offer(self) -> Json:
        """The plugins and options that a request can choose from."""
        plugins = self.topics.plugins()
        for method in (method for plugin in plugins for method in plugin["methods"]):
            given = dict.fromkeys(method["params"].get("properties", ()))
            method["params"] = _without(method["params"], self._marked_params(given, method["name"]))
        return {
            "plugins": plugins,
            "options": _without(Options.model_json_schema(), self._reserved_options),
            "taxonomies": sorted(self._named["taxonomy"]),
            "topic_sets": sorted(self._named["topics"]),
        }

    def _may_be_sent(self, option: str, value: object) -> bool:
        if option not in self._named:
            return option not in self._reserved_options
        is_content = option == "topics" and isinstance(value, Mapping)
        return value is None or is_content or (isinstance(value, str) and value in self._named[option])

    def _marked_params(self, params: JsonView, name: str | None) -> set[str]:
        """Those that a method of this name, or without a name any method, takes from the operator alone."""
        methods = [method for method in self._registry.methods() if name in (method.name, None)]
        return {marked for method in methods for marked in marked_in(method, params)}

    def _shown_params(self, params: JsonView, name: str | None, withheld: set[str]) -> Json:
        shown = {}
        for key, value in params.items():
            if not name and isinstance(value, Mapping) and any(key == one.name for one in self._registry.methods()):
                shown[key] = self._shown_params(value, key, withheld)
            elif marked := self._marked_params({key: value}, name):
                withheld |= marked
            else:
                shown[key] = value
        return shown

    def _for_index(self, index: str | None) -> list[Json]:
        names = (index or "").split(",")
        patterns = self.settings.indices.items()
        return [options for pattern, options in patterns if any(fnmatchcase(name, pattern) for name in names)]

    def _layered(self, *layers: JsonView) -> Json:
        options = dict(self.settings.defaults)
        for layer in layers:
            params = {"params": _merged(options.get("params"), layer["params"])} if "params" in layer else {}
            options |= {**layer, **params}
        return options

    def _resolved(self, options: Json) -> Json:
        name = options.get("taxonomy")
        return options | {"taxonomy": self._named["taxonomy"].get(name, name)} if isinstance(name, str) else options


def _refuse(reserved: set[str]) -> None:
    if reserved:
        raise OptionError(f"{min(reserved)!r} names a file or a model, so only the server's settings can set it.")


def _merged(below: Any, above: Any) -> Any:
    """A `null` leaves the operator's table as it is, since their model or endpoint may stand in it."""
    if not isinstance(below, Mapping):
        return above
    if not isinstance(above, Mapping):
        return below if above is None else above
    return {**below, **{key: _merged(below.get(key), value) for key, value in above.items()}}


def _without(schema: Json, names: set[str]) -> Json:
    return schema | {
        "properties": {name: one for name, one in schema.get("properties", {}).items() if name not in names}
    }
