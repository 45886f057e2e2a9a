"""Checks a request against the installed methods, before any search or analysis."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from es_topiclabel.analysis.bans import Bans
from es_topiclabel.analysis.languages import require_language
from es_topiclabel.analysis.noun_phrases import pipeline_judge
from es_topiclabel.errors import OptionError, unknown
from es_topiclabel.options import Options
from es_topiclabel.pipeline.guards import blaming
from es_topiclabel.pipeline.naming import DEFAULT_LABELER
from es_topiclabel.plugin.methods import Clusterer, Embedder, Labeler, Measure, Method
from es_topiclabel.plugin.request import NO_EMBEDDER, Request
from es_topiclabel.registry import Registry
from es_topiclabel.wordnet import open_wordnet


@dataclass(frozen=True)
class Plan:
    """Options that are known to be usable."""

    options: Options
    registry: Registry
    params: Mapping[str, Mapping[str, Any]]
    """The user's parameters, by the name of the method that takes them."""

    def start(self) -> Request:
        return Request(self.options, self.registry, self.params)


def make_plan(options: Options, registry: Registry) -> Plan:
    """Raises `OptionError` for anything that the caller got wrong."""
    chosen = _chosen_methods(options, registry)
    plan = Plan(options, registry, _params_by_method(options.params, chosen, registry))
    request = plan.start()
    for kind in chosen:
        method = request._method(kind, kind.name, {})
        with blaming(method):
            method.check(request)
    if options.language:
        require_language(options.language)
    if options.spacy_pipeline:
        pipeline_judge(options.spacy_pipeline)
    if options.wordnet:
        open_wordnet(options.wordnet)
    Bans(options.banned_labels)
    return plan


def _chosen_methods(options: Options, registry: Registry) -> list[type[Method]]:
    names: list[tuple[Any, str]] = [(Clusterer, options.algorithm)]
    names += [(Labeler, name) for name in (options.labeler or DEFAULT_LABELER, *options.compare)]
    names += [(Embedder, options.embedder)] if options.embedder != NO_EMBEDDER else []
    names += [] if isinstance(options.measures, bool) else [(Measure, name) for name in options.measures]
    return [registry.find(kind, name) for kind, name in names]


def _params_by_method(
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
            for method in _takers(key, chosen, registry):
                by_method.setdefault(method.name, {}).setdefault(key, value)
    return by_method


def _takers(parameter: str, methods: list[type[Method]], registry: Registry) -> list[type[Method]]:
    if takers := [method for method in methods if parameter in method.model_fields]:
        return takers
    owners = " or ".join(dict.fromkeys(method.name for method in methods))
    message = unknown(f"parameter of {owners}", parameter, {key for one in methods for key in one.model_fields})
    others = ", ".join(method.name for method in registry.methods() if parameter in method.model_fields)
    raise OptionError(f"{message} It belongs to: {others}." if others else message)
