"""The methods to compare, each as the options of its requests."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from es_topiclabel.base.errors import OptionError, TopicLabelError, unknown
from es_topiclabel.contract.methods import Clusterer, Labeler
from es_topiclabel.topic_labeler import TopicLabeler

DEFAULT, DEFAULT_LABELS = "auto", 5


@dataclass(frozen=True)
class Contender:
    name: str
    options: Mapping[str, Any]


def choose_contenders(
    topics: TopicLabeler, names: Sequence[str], options: Mapping[str, Any], *, given: bool = False
) -> list[Contender]:
    """A name is an algorithm, a labeler or `algorithm+labeler`; `options` fill in the other half.

    Without names: the method in `options`, else every algorithm that can run or, for `given` groups, every labeler.
    """
    options = {"labels_per_cluster": DEFAULT_LABELS, **options}
    if not names:
        chosen = [options[kind] for kind in ("algorithm", "labeler")[given:] if kind in options]
        names = ["+".join(chosen)] if chosen else _every_method(topics, options, Labeler if given else Clusterer)
    choices = {name: {**options, **_choice(topics, name, given)} for name in names}
    params = options.get("params", {})
    # Each parameter is for the contenders that take it. One that none takes goes to all, to be refused there.
    takers = {key: [name for name in choices if _takes(topics, choices[name], key)] or names for key in params}
    contenders = []
    for name, choice in choices.items():
        choice["params"] = {key: value for key, value in params.items() if name in takers[key]}
        topics.planner.plan(choice)
        contenders.append(Contender(name, choice))
    return contenders


def _installed(topics: TopicLabeler, kind: type[Clusterer | Labeler]) -> list[str]:
    return [method.name for method in topics.planner.registry.methods() if issubclass(method, kind)]


def _every_method(topics: TopicLabeler, options: Mapping[str, Any], kind: type[Clusterer | Labeler]) -> list[str]:
    probe = {**options, "params": {}, "fields": "text"}
    topics.planner.plan(probe)

    def can_run(name: str) -> bool:
        try:
            topics.cluster(["first probe", "second probe"], **{**probe, kind.kind: name})
        except TopicLabelError as error:
            # An OptionError asks for something that this request lacks, such as a taxonomy. The trials report others.
            return not isinstance(error, OptionError)
        return True

    return list(filter(can_run, _installed(topics, kind)))


def _choice(topics: TopicLabeler, name: str, given: bool) -> dict[str, str]:
    if given:
        return {"labeler": name}
    algorithm, plus, labeler = name.partition("+")
    if plus:
        return {"algorithm": algorithm, "labeler": labeler}
    algorithms, labelers = _installed(topics, Clusterer), _installed(topics, Labeler)
    if name not in algorithms + labelers:
        raise OptionError(unknown("method", name, {*algorithms, *labelers}))
    return {"algorithm" if name in algorithms else "labeler": name}


def _takes(topics: TopicLabeler, choice: Mapping[str, Any], parameter: str) -> bool:
    names = choice.get("algorithm", DEFAULT), choice.get("labeler", DEFAULT)
    return any(
        method.name in names and parameter in method.model_fields for method in topics.planner.registry.methods()
    )
