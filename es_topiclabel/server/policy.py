"""Which options a request may set over HTTP, and which it gets by default."""

import time
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from typing import Any, get_args

from pydantic import BaseModel

from es_topiclabel import Options, TopicLabeler
from es_topiclabel.errors import OptionError, unknown
from es_topiclabel.json_types import Json
from es_topiclabel.options import OperatorOnly
from es_topiclabel.server.settings import Settings


class Policy:
    def __init__(self, settings: Settings, topics: TopicLabeler) -> None:
        self._settings = settings
        self._topics = topics
        self._reserved_options = set(_operator_only(Options)) - {"taxonomy"}
        self._reserved_params = {
            name for method in topics.planner.registry.methods() for name in _operator_only(method)
        }
        self.algorithms = [method.name for method in topics.planner.registry.methods() if method.kind == "algorithm"]
        for options in self.configured():
            Options.parse(options)

    def admit(self, requested: object, index: str | None = None) -> Json:
        """A request's options on top of the operator's defaults. Raises `OptionError` if it names a file or a model.

        `index` is what a search names, which may be nothing (""). Posted documents have none.
        """
        if not isinstance(requested, Mapping):
            raise OptionError("The options must be a JSON object.")
        given = {name for name, value in requested.items() if value is not None}
        reserved = given & self._reserved_options | set(_keys(requested.get("params"))) & self._reserved_params
        if reserved:
            raise OptionError(f"{min(reserved)!r} names a file or a model, so only the server's settings can set it.")
        if (name := requested.get("taxonomy")) is not None and str(name) not in self._settings.taxonomies:
            raise OptionError(unknown("taxonomy", name, self._settings.taxonomies))
        by_index = [
            options
            for pattern, options in self._settings.indices.items()
            if any(fnmatchcase(name, pattern) for name in (index or "").split(","))
        ]
        options = self._layered(*by_index, requested)
        most = self._settings.max_timeout_ms
        budget = Options.parse(options).timeout_ms or (most if index is None else self._settings.timeout_ms)
        return options | {"timeout_ms": min(budget, most)}

    def configured(self) -> Iterator[Json]:
        """Each set of options that the settings alone give rise to."""
        yield self._layered()
        yield from (self._layered(options) for options in self._settings.indices.values())
        yield from (self._layered({"taxonomy": name}) for name in self._settings.taxonomies)

    def offer(self) -> Json:
        """The plugins and options that a request can choose from."""
        plugins = self._topics.plugins()
        for method in (method for plugin in plugins for method in plugin["methods"]):
            method["params"] = _without(method["params"], self._reserved_params)
        taxonomies = sorted(self._settings.taxonomies)
        options = _without(Options.model_json_schema(), self._reserved_options)
        return {"plugins": plugins, "options": options, "taxonomies": taxonomies}

    def _layered(self, *layers: Mapping[str, Any]) -> Json:
        options = dict(self._settings.defaults)
        for layer in layers:
            params = {"params": _merged(options.get("params"), layer["params"])} if "params" in layer else {}
            options |= {**layer, **params}
        if path := self._settings.taxonomies.get(str(options.get("taxonomy"))):
            options["taxonomy"] = str(path.absolute())
        return options


def deadline_of(admitted: Mapping[str, Any]) -> float:
    """When clustering that is asked for now must end, by `time.monotonic`."""
    return time.monotonic() + float(admitted["timeout_ms"]) / 1000


def _merged(below: Any, above: Any) -> Any:
    if not (isinstance(below, Mapping) and isinstance(above, Mapping)):
        return above
    return {**below, **{key: _merged(below.get(key), value) for key, value in above.items()}}


def _operator_only(model: type[BaseModel], outer: tuple[type, ...] = ()) -> Iterator[str]:
    """The names of the marked fields of a model, and of the models inside it."""
    for name, field in model.model_fields.items():
        for part in (*field.metadata, *_parts(field.annotation)):
            if part is OperatorOnly or isinstance(part, OperatorOnly):
                yield from {name, field.alias or name}
            elif isinstance(part, type) and issubclass(part, BaseModel) and part not in outer:
                yield from _operator_only(part, (*outer, model))


def _parts(annotation: object) -> list[object]:
    return [annotation, *(part for argument in get_args(annotation) for part in _parts(argument))]


def _keys(value: object) -> Iterator[str]:
    if isinstance(value, Mapping):
        yield from value
        value = list(value.values())
    if isinstance(value, list):
        for inner in value:
            yield from _keys(inner)


def _without(schema: Json, names: set[str]) -> Json:
    return schema | {
        "properties": {name: one for name, one in schema.get("properties", {}).items() if name not in names}
    }
