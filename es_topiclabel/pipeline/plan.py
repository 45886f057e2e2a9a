"""Checks a request against the installed methods, before any search or analysis."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from es_topiclabel.analysis.bans import Bans
from es_topiclabel.analysis.languages import require_language
from es_topiclabel.analysis.noun_phrases import pipeline_judge
from es_topiclabel.analysis.wordnet import open_wordnet
from es_topiclabel.base.deadline import Deadline
from es_topiclabel.base.errors import OptionError, unknown
from es_topiclabel.contract.methods import Clusterer, Embedder, Labeler, Measure, Method
from es_topiclabel.options import NO_EMBEDDER, Options
from es_topiclabel.pipeline.guards import blaming
from es_topiclabel.pipeline.naming import DEFAULT_LABELER
from es_topiclabel.pipeline.registry import Registry
from es_topiclabel.pipeline.request import RunningRequest


@dataclass(frozen=True)
class Plan:
    """Options that are known to be usable."""

    options: Options
    registry: Registry
    params: Mapping[str, Mapping[str, Any]]
    """The user's parameters, by the name of the method that takes them."""
    needed_fields: tuple[str, ...]
    """The fields that the chosen methods read beside the text."""
    clock: Callable[[], Deadline] | None = None
    """Gives the deadline, where `timeout_ms` began to run earlier: in a queue, or while searching."""

    def start(self) -> RunningRequest:
        return RunningRequest(self.options, self.registry, self.params, self.new_deadline())

    def new_deadline(self) -> Deadline:
        return self.clock() if self.clock else Deadline.after(self.options.timeout_ms)


class Planner:
    """The installed methods and the default options of one `TopicLabeler`."""

    def __init__(self, plugins: Iterable[object], defaults: Mapping[str, Any]) -> None:
        self.registry = Registry(plugins)
        self._defaults = defaults
        # Only the names are checked here: a request may bring what a default method still lacks.
        chosen_methods(Options.parse(defaults), self.registry)

    def plan(self, options: Mapping[str, Any]) -> Plan:
        """Raises `OptionError` for anything that the caller got wrong."""
        return _checked_plan(Options.parse({**self._defaults, **options}), self.registry)


def _checked_plan(options: Options, registry: Registry) -> Plan:
    chosen = chosen_methods(options, registry)
    plan = Plan(options, registry, params_by_method(options.params, chosen, registry), ())
    request = plan.start()
    needed = [one.category.field for one in options.topic_set.entries if one.category] if options.topic_set else []
    for kind in chosen:
        method = request.method(kind, kind.name)
        with blaming(method):
            method.check(request)
            needed += map(str, method.needed_fields(request))
    if options.language:
        require_language(options.language)
    if options.spacy_pipeline:
        pipeline_judge(options.spacy_pipeline)
    if options.wordnet:
        open_wordnet(options.wordnet)
    Bans(options.banned_labels)
    return replace(plan, needed_fields=tuple(dict.fromkeys(needed)))


def chosen_methods(options: Options, registry: Registry) -> list[type[Method]]:
    names: list[tuple[Any, str]] = [(Clusterer, options.algorithm)]
    names += [(Labeler, name) for name in (options.labeler or DEFAULT_LABELER, *options.compare)]
    names += [(Embedder, options.embedder)] if options.embedder != NO_EMBEDDER else []
    names += [] if isinstance(options.measures, bool) else [(Measure, name) for name in options.measures]
    return [registry.find(kind, name) for kind, name in names]


def params_by_method(
    params: Mapping[str, Any], chosen: list[type[Method]], registry: Registry
) -> dict[str, dict[str, Any]]:
    """A bare parameter goes to each chosen method that has it; one under a method's name goes there alone."""
    by_method: dict[str, dict[str, Any]] = {}
    for key, value in params.items():
        namesakes = [method for method in registry.methods() if method.name == key]
        if namesakes and isinstance(value, Mapping):
            for inner in value:
                _takers(inner, namesakes, registry)
            by_method.setdefault(key, {}).update(value)
        else:
            takers = _takers(key, chosen, registry)
            # Every request has an embedder, chosen or not, so a labeler's `model` must not reach it.
            for method in [one for one in takers if not issubclass(one, Embedder)] or takers:
                by_method.setdefault(method.name, {}).setdefault(key, value)
    return by_method


def _takers(parameter: str, methods: list[type[Method]], registry: Registry) -> list[type[Method]]:
    if takers := [method for method in methods if parameter in method.model_fields]:
        return takers
    owners = " or ".join(dict.fromkeys(method.name for method in methods))
    message = unknown(f"parameter of {owners}", parameter, {key for one in methods for key in one.model_fields})
    others = ", ".join(method.name for method in registry.methods() if parameter in method.model_fields)
    raise OptionError(f"{message} It belongs to: {others}." if others else message)
