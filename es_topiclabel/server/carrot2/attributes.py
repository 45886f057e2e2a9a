"""Carrot2's attribute names, types and ranges, and the check of a request against them."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from es_topiclabel.base.errors import OptionError, unknown


class Number(NamedTuple):
    least: float
    most: float = math.inf
    whole: bool = False


def _count(least: int, most: float = math.inf) -> Number:
    return Number(least, most, whole=True)


_SHARE, _BOOST = Number(0, 1), Number(0, 10)
_LABEL_FILTERS = ("query", "stopWord", "stop", "numeric", "genitive", "minLength", "complete")

Kinds = Mapping[str, Number | type]
COMMON: Kinds = {
    "queryHint": str,
    "dictionaries.wordFilters": list,
    "dictionaries.labelFilters": list,
    "preprocessing.wordDfThreshold": _count(1, 100),
}
_MATRIX: Kinds = {
    "matrixBuilder.maxWordDf": _SHARE,
    "matrixBuilder.boostFields": list,
    "matrixBuilder.boostedFieldWeight": _BOOST,
    "matrixBuilder.maximumMatrixSize": _count(5000),
    "matrixBuilder.termWeighting.@type": str,
    "matrixReducer.factorizationFactory.@type": str,
    "matrixReducer.factorizationFactory.factorizationQuality": str,
}
LINGO: Kinds = {
    **COMMON,
    **_MATRIX,
    "desiredClusterCount": _count(2, 100),
    "scoreWeight": _SHARE,
    "clusterBuilder.clusterMergingThreshold": _SHARE,
    "clusterBuilder.phraseLabelBoost": _BOOST,
    "clusterBuilder.phraseLengthPenaltyStart": _count(2, 8),
    "clusterBuilder.phraseLengthPenaltyStop": _count(2, 8),
    "clusterBuilder.labelAssigner.@type": str,
    "preprocessing.phraseDfThreshold": _count(1, 100),
    "preprocessing.documentAssigner.minClusterSize": _count(1, 100),
    "preprocessing.documentAssigner.exactPhraseAssignment": bool,
    **{f"preprocessing.labelFilters.{name}LabelFilter.enabled": bool for name in _LABEL_FILTERS},
    "preprocessing.labelFilters.minLengthLabelFilter.minLength": _count(0),
    "preprocessing.labelFilters.completeLabelFilter.labelOverrideThreshold": _SHARE,
}
STC: Kinds = {
    **COMMON,
    "maxClusters": _count(1),
    "maxBaseClusters": _count(2),
    "minBaseClusterSize": _count(2, 20),
    "minBaseClusterScore": _BOOST,
    "ignoreWordIfInHigherDocsPercent": _SHARE,
    "mergeThreshold": _SHARE,
    "mergeStemEquivalentBaseClusters": bool,
    "scoreWeight": _SHARE,
    "maxPhrasesPerLabel": _count(1),
    "maxWordsPerLabel": _count(1),
    "maxPhraseOverlap": _SHARE,
    "mostGeneralPhraseCoverage": _SHARE,
    "singleTermBoost": Number(0),
    "optimalPhraseLength": _count(1),
    "optimalPhraseLengthDev": Number(0.5),
    "documentCountBoost": Number(0),
}
K_MEANS: Kinds = {
    **COMMON,
    **_MATRIX,
    "clusterCount": _count(2),
    "labelCount": _count(1, 10),
    "maxIterations": _count(1),
    "partitionCount": _count(2, 10),
    "useDimensionalityReduction": bool,
}
ANY: Kinds = {**LINGO, **STC, **K_MEANS}

# Carrot2 3 wrote `Class.name`. Most names have survived as the last step of a path.
_RENAMED = {"desiredClusterCountBase": "desiredClusterCount", "titleWordsBoost": "boostedFieldWeight"}
_BY_LAST_STEP = {path.rpartition(".")[2]: path for path in ANY if not path.endswith(("@type", "enabled"))}
LANGUAGE = "MultilingualClustering.defaultLanguage"
_OLD_CLASSES = (
    "LingoClusteringAlgorithm.",
    "STCClusteringAlgorithm.",
    "BisectingKMeansClusteringAlgorithm.",
    "TermDocumentMatrixBuilder.",
    "DocumentAssigner.",
)
_WITHOUT_SUCCESSOR = ("MultilingualClustering.languageAggregationStrategy",)


def checked(attributes: object, kinds: Kinds) -> dict[str, Any]:
    """The attributes by their dotted Carrot2 4 paths, with values of the right type."""
    if not isinstance(attributes, Mapping):
        raise OptionError("The attributes must be a JSON object.")
    values = {}
    given = dict(_flat(attributes))
    for name, value in given.items():
        path = _current_name(name)
        if path in kinds:
            values[path] = _typed(name, value, kinds[path])
        elif path in (LANGUAGE, *_WITHOUT_SUCCESSOR) or (path != name and path in ANY):
            # Carrot2 3 let one request hold the attributes of every algorithm.
            values[name] = value
        if name.endswith(".titleWordsBoost"):
            values["matrixBuilder.boostFields"] = ["title"]
    if extra := [name for name in given if name not in values and _current_name(name) not in values]:
        hint = unknown("attribute", extra[0], kinds)
        raise OptionError(f"Unrecognized extra attributes with keys: {', '.join(extra[:20])}. {hint}")
    return values


def _flat(attributes: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in attributes.items():
        if isinstance(value, Mapping) and prefix + key not in ANY:
            yield from _flat(value, f"{prefix}{key}.")
        # On any other object, `@type` names the one class that it can have.
        elif value is not None and (key != "@type" or prefix + key in ANY):
            yield prefix + key, value


def _current_name(name: str) -> str:
    step = name.rpartition(".")[2]
    return _BY_LAST_STEP.get(_RENAMED.get(step, step), name) if name.startswith(_OLD_CLASSES) else name


def _typed(name: str, value: Any, kind: Number | type) -> Any:
    if isinstance(kind, Number):
        with suppress(ValueError, TypeError, OverflowError):
            number = math.nan if isinstance(value, bool) else float(value)
            if kind.least <= number <= kind.most and math.isfinite(number) and (number % 1 == 0 or not kind.whole):
                return int(number) if kind.whole else number
        bounds = f"of at least {kind.least}" if kind.most == math.inf else f"from {kind.least} to {kind.most}"
        expected = f"a {'whole ' if kind.whole else ''}number {bounds}"
    elif kind is bool and value in ("true", "false"):
        return value == "true"
    elif isinstance(value, kind):
        return value
    else:
        expected = {bool: "true or false", list: "an array", str: "a string"}[kind]
    raise OptionError(f"The attribute {name!r} must be {expected}, not {value!r:.60}.")
