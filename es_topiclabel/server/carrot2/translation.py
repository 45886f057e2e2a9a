"""A Carrot2 request in our options, and our clusters in Carrot2's order."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from es_topiclabel.analysis.languages import find_language
from es_topiclabel.base import limits
from es_topiclabel.base.errors import OptionError
from es_topiclabel.base.json_types import Json
from es_topiclabel.server.carrot2 import attributes, dictionaries


class Algorithm(NamedTuple):
    options: Mapping[str, Any]
    """Carrot2's defaults."""
    kinds: attributes.Kinds = attributes.ANY
    params: Mapping[str, tuple[str, Callable[[Any], Any]]] = {}
    """Attributes that are parameters of the plugin: its name for each, and how to bring a value into its range."""
    by_size: bool = True


def _within(least: float, most: float) -> Callable[[Any], Any]:
    return lambda value: min(max(value, least), most)


def _factorisation(factory: str) -> str:
    return "svd" if "SingularValue" in factory else "nmf"


ALGORITHMS = {
    "Lingo": Algorithm(
        {"algorithm": "lingo", "labels_per_cluster": 1},
        attributes.LINGO,
        {"matrixReducer.factorizationFactory.@type": ("factorisation", _factorisation)},
    ),
    "STC": Algorithm(
        {"algorithm": "stc", "labels_per_cluster": 3, "max_clusters": 15},
        attributes.STC,
        {
            "ignoreWordIfInHigherDocsPercent": ("max_share", _within(0.001, 1)),
            "maxBaseClusters": ("base_clusters", _within(1, 1000)),
            "mergeThreshold": ("merge_overlap", _within(0.001, 0.999)),
        },
    ),
    "Bisecting K-Means": Algorithm(
        {"algorithm": "bisecting_kmeans", "labeler": "wcc", "labels_per_cluster": 3},
        attributes.K_MEANS,
        {"maxIterations": ("iterations", _within(1, 300))},
    ),
}
_OLD_NAMES = {"lingo": "Lingo", "stc": "STC", "kmeans": "Bisecting K-Means"}

_OPTIONS = {
    "queryHint": "query",
    "desiredClusterCount": "max_clusters",
    "maxClusters": "max_clusters",
    "clusterCount": "max_clusters",
    "preprocessing.documentAssigner.minClusterSize": "min_cluster_size",
    "minBaseClusterSize": "min_cluster_size",
    "maxPhrasesPerLabel": "labels_per_cluster",
    "labelCount": "labels_per_cluster",
    attributes.LANGUAGE: "language",
}
# The operator's defaults for these would name fields that are not mapped, or replace the algorithm's labels.
_NO_DEFAULT = ("labeler", "group_by", "vector_field", "language_field")
_AT_MOST = {"max_clusters": limits.MAX_CLUSTERS, "labels_per_cluster": 100}
_LANGUAGES = """
    Arabic Armenian Brazilian Bulgarian Chinese-Simplified Chinese-Traditional Croatian Czech Danish Dutch English
    Estonian Finnish French Galician German Greek Hindi Hungarian Indonesian Irish Italian Japanese Korean Latvian
    Lithuanian Norwegian Polish Portuguese Romanian Russian Spanish Swedish Thai Turkish
"""


def languages() -> list[str]:
    """Those of Carrot2's languages that we have too."""
    return [name for name in _LANGUAGES.split() if find_language(name)]


def language_name(code: str) -> str:
    # From the end, so that "pt" is Portuguese and not Brazilian.
    return next((name for name in reversed(languages()) if find_language(name) == code), code)


def find_algorithm(name: str, ours: Sequence[str]) -> Algorithm | None:
    """One of Carrot2's algorithms by its current or old name, or one of ours."""
    if name.lower() == "lingo3g":
        name = "auto"
    if carrot2 := ALGORITHMS.get(_OLD_NAMES.get(name, name)):
        return carrot2
    return Algorithm({"algorithm": name, "labels_per_cluster": 1}, by_size=False) if name in ours else None


@dataclass
class Translation:
    options: Json
    score_weight: float | None
    boosts: dict[str, float] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def boosted(self, name: str, key: str) -> str:
        """The entry of `fields` for Carrot2's field `name`, which the documents hold under `key`."""
        return f"{key}^{max(self.boosts[name], 0.001):f}" if name in self.boosts else key

    def ordered(self, clusters: list[Json]) -> list[Json]:
        if (weight := self.score_weight) is None:
            return clusters
        return sorted(
            clusters, key=lambda one: (-(one["size"] ** (1 - weight)) * max(one["score"], 0) ** weight, one["label"])
        )


def translate(algorithm: Algorithm, given: object) -> Translation:
    values = attributes.checked(given, algorithm.kinds)
    options = {**dict.fromkeys(_NO_DEFAULT), **algorithm.options}
    for name, option in _OPTIONS.items():
        if name in values:
            options[option] = min(values.pop(name), _AT_MOST[option]) if option in _AT_MOST else values.pop(name)
    if params := {ours: fit(values.pop(name)) for name, (ours, fit) in algorithm.params.items() if name in values}:
        options["params"] = {options["algorithm"]: params}
    translation = Translation(options, values.pop("scoreWeight", 0 if algorithm.by_size else None))
    boosted, weight = values.pop("matrixBuilder.boostFields", []), values.pop("matrixBuilder.boostedFieldWeight", 2)
    if not all(isinstance(name, str) for name in boosted):
        raise OptionError("The attribute 'matrixBuilder.boostFields' must be an array of strings.")
    translation.boosts = dict.fromkeys(boosted, weight)
    if filters := values.pop("dictionaries.labelFilters", None):
        options["banned_labels"] = dictionaries.banned_labels(filters)
    if filters := values.pop("dictionaries.wordFilters", None):
        options["stop_words"], has_patterns = dictionaries.stop_words(filters)
        translation.warnings += ["Patterns in dictionaries.wordFilters have no effect."] if has_patterns else []
    if values:
        translation.warnings.append(f"These attributes have no effect: {', '.join(values)}.")
    return translation


def phrases(cluster: Json) -> list[str]:
    return [label["text"] for label in cluster["labels"]]
