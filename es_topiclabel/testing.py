"""The conformance check for plugin authors. It needs no test framework: call `check_method` from any test."""

import json
import random
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from typing import Any

from es_topiclabel.base.errors import OptionError, PluginError, TopicLabelError, unknown
from es_topiclabel.contract.methods import Method
from es_topiclabel.result import Cluster
from es_topiclabel.topic_labeler import TopicLabeler

__all__ = ["check_method"]

Documents = Sequence[dict[str, Any]]

# Model-written: three plain topics of twelve documents.
_SUBJECTS = {
    "Solar panels": ("roof", "inverter", "sunlight", "electricity"),
    "Espresso machine": ("grinder", "beans", "milk", "crema"),
    "Sea kayak": ("paddle", "tide", "harbour", "rudder"),
}
_DOCUMENTS: Documents = [
    {"title": f"{subject} and {word}", "text": f"{subject} {use}: {word}, {words[at - 1]}.", "topic": subject}
    for subject, words in _SUBJECTS.items()
    for (at, word), use in product(enumerate(words), ("for beginners", "on a budget", "in winter"))
]
_BLANKS: Documents = [{"text": text, "topic": "blank"} for text in ("", None, "  ", "the of", "!!!")]


def check_method(method: type[Method] | str, **options: Any) -> None:
    """Put a method class, or each installed method of that name, through the cases that every method must survive.

    `options` go into every request. Raises `PluginError` with the first case that fails.
    """
    topics = TopicLabeler(plugins=[] if isinstance(method, str) else [method])
    methods = [one for one in topics.planner.registry.methods() if method in (one, one.name)]
    if not methods and isinstance(method, str):
        raise OptionError(unknown("method", method, {one.name for one in topics.planner.registry.methods()}))
    if not methods:
        raise PluginError(" ".join(topics.planner.registry.plugins[-1].errors))
    for one in methods:
        trial = _Trial(topics, one, options)
        for name, case in _CASES.items():
            try:
                case(trial)
            except TopicLabelError as error:
                raise PluginError(f"The {one.kind} {one.name!r} fails the case {name!r}. {error}") from error


class _Trial:
    def __init__(self, topics: TopicLabeler, method: type[Method], options: dict[str, Any]) -> None:
        self._topics, self._method = topics, method
        choice = {"measures": [method.name]} if method.kind == "measure" else {method.kind: method.name}
        self._options = {"fields": ["title", "text"], "language": "en", **choice, **options}
        topics.planner.plan(self._options)

    def run(self, documents: Documents, **options: Any) -> dict[str, Any]:
        """What a request finds, in a form that does not depend on the documents' positions."""
        result = self._topics.cluster(documents, **{**options, **self._options})
        blame = f"The {self._method.kind} {self._method.name!r} failed"
        _require(not result.partial and blame not in " ".join(result.warnings), " ".join(result.warnings))

        def outline(cluster: Cluster) -> dict[str, Any]:
            members = sorted((json.dumps(documents[one.position]), one.strength) for one in cluster.documents)
            return {**cluster.to_dict(), "documents": members, "clusters": list(map(outline, cluster.clusters))}

        # The default labels stand in for those of a labeler that finds none.
        is_own = self._options.get("labeler") in (None, result.labeler)
        return {"clusters": list(map(outline, result.clusters if is_own else ())), "measures": result.measures}

    @property
    def forms_groups(self) -> bool:
        return self._method.kind == "algorithm"


def _require(condition: object, complaint: str) -> None:
    if not condition:
        raise PluginError(complaint)


def _plain_topics(trial: _Trial) -> None:
    _require(len(trial.run(_DOCUMENTS)["clusters"]) > 1, "It names fewer than two of three plain topics.")


def _one_hit(trial: _Trial) -> None:
    trial.run(_DOCUMENTS[:1])
    trial.run(_DOCUMENTS[:1], min_cluster_size=1)
    trial.run([{"text": "kayak"}], min_cluster_size=1, query="kayak")


def _blank_text(trial: _Trial) -> None:
    trial.run(_BLANKS)
    trial.run([*_BLANKS, *_DOCUMENTS])


def _duplicates(trial: _Trial) -> None:
    trial.run([_DOCUMENTS[0]] * 12)
    for cluster in trial.run([*_DOCUMENTS, *[_DOCUMENTS[0]] * 5])["clusters"]:
        copies = [document for document, _ in cluster["documents"]].count(json.dumps(_DOCUMENTS[0]))
        _require(copies in (0, 6), "It parts copies of one document.")


def _shapes(trial: _Trial) -> None:
    trial.run(_DOCUMENTS, max_clusters=1, labels_per_cluster=1)
    trial.run(_DOCUMENTS, max_clusters=100, labels_per_cluster=50, min_cluster_size=1)
    trial.run(_DOCUMENTS, depth=2, assign_all=True)


def _any_groups(trial: _Trial) -> None:
    """Groups that overlap, have no text, or are the only one."""
    if not trial.forms_groups:
        overlapping: Documents = [{**document, "topic": [document["topic"], "all"]} for document in _DOCUMENTS]
        for documents in (overlapping, _BLANKS, [*_BLANKS, *_DOCUMENTS], _DOCUMENTS[:12]):
            trial.run(documents, group_by="topic")


def _shuffled_order(trial: _Trial) -> None:
    expected = trial.run(_DOCUMENTS)
    for seed in range(3):
        shuffled = random.Random(seed).sample(_DOCUMENTS, len(_DOCUMENTS))
        _require(trial.run(shuffled) == expected, "The same documents give another result. Is every seed fixed?")


def _threads(trial: _Trial) -> None:
    lists = [_DOCUMENTS[start:] for start in range(0, 16, 4)]
    expected = list(map(trial.run, lists))
    with ThreadPoolExecutor(len(lists)) as pool:
        found = list(pool.map(trial.run, lists * 3))
    _require(found == expected * 3, "Requests that run at once disturb each other. Do they share state?")


_CASES: dict[str, Callable[[_Trial], object]] = {
    "plain topics": _plain_topics,
    "no hits": lambda trial: trial.run([]),
    "one hit": _one_hit,
    "blank text": _blank_text,
    "duplicates": _duplicates,
    "no shared word": lambda trial: trial.run([{"text": words[0]} for words in _SUBJECTS.values()]),
    "shapes": _shapes,
    "any groups": _any_groups,
    "shuffled order": _shuffled_order,
    "threads": _threads,
}
