"""An evaluation as plain JSON values, from which the tables and the page are made."""

from collections.abc import Callable, Mapping, Sequence
from statistics import median
from typing import Any

import numpy as np

from es_topiclabel.evaluation.advice import advice, lumps_together, ranking
from es_topiclabel.evaluation.contenders import Contender
from es_topiclabel.evaluation.judge import Figures, averaged
from es_topiclabel.evaluation.suites import Suite
from es_topiclabel.evaluation.trials import VISIBLE_CLUSTERS, Trial, run_trials, visible_clusters
from es_topiclabel.measures.reference import correlation
from es_topiclabel.pipeline.guards import figure
from es_topiclabel.topic_labeler import TopicLabeler

FORMAT_VERSION = 1
MOST_WARNINGS = 5

Summary = dict[str, Any]


def summarise(
    topics: TopicLabeler,
    suites: Sequence[Suite],
    contenders: Sequence[Contender],
    *,
    given: bool = False,
    advance: Callable[[int], None] = lambda steps: None,
) -> Summary:
    """Run the contenders. Each list weighs alike in its suite, and each suite in the whole."""
    ranks = contenders[0].options["labels_per_cluster"]
    trials = [run_trials(topics, suite, contenders, given, advance) for suite in suites]
    methods = [_method(one.name, [own[one.name] for own in trials], ranks) for one in contenders]
    figures = {method["name"]: method["figures"] for method in methods}
    return {
        "version": FORMAT_VERSION,
        "given": given,
        "labels_per_cluster": ranks,
        "visible_clusters": visible_clusters(contenders[0].options, given=given),
        "advice": advice(contenders, figures, given=given),
        "ranking": ranking(figures),
        "methods": methods,
        "correlation": _correlations(list(figures.values()), ranks),
        "suites": [_suite(suite, own) for suite, own in zip(suites, trials, strict=True)],
    }


def _method(name: str, trials: Sequence[Trial], ranks: int) -> Summary:
    error = next((trial.error for trial in trials if trial.error), None)
    trials = [] if error else trials
    figures = _rounded(averaged(map(_figures, trials)))
    return {
        "name": name,
        "figures": figures,
        "lumps_together": lumps_together(figures),
        "correlation": _correlations([row for one in trials for case in one.verdicts for row in case.topics], ranks),
        "warnings": list(dict.fromkeys(warning for trial in trials for warning in trial.warnings))[:MOST_WARNINGS],
        "error": error,
    }


def _suite(suite: Suite, trials: Mapping[str, Trial]) -> Summary:
    first = suite.cases[0]
    largest = sorted(first.topics, key=lambda topic: -len(topic.positions))[:VISIBLE_CLUSTERS]
    labels = {
        name: [{"label": cluster.label, "size": cluster.size} for cluster in trial.example.clusters[:VISIBLE_CLUSTERS]]
        for name, trial in trials.items()
        if trial.example
    }
    return {
        "name": suite.name,
        "lists": len(suite.cases),
        "documents": sum(len(case.documents) for case in suite.cases),
        "fields": sorted({field for trial in trials.values() for field in trial.fields}),
        "methods": [{"name": name, "figures": _rounded(_figures(trial))} for name, trial in trials.items()],
        "example": {
            "id": first.id,
            "query": first.options.get("query"),
            "topics": [{"label": topic.name, "size": len(topic.positions)} for topic in largest],
            "clusters": labels,
        },
    }


def _figures(trial: Trial) -> Figures:
    if not trial.verdicts:
        return {}
    return averaged(verdict.figures for verdict in trial.verdicts) | {"ms": median(trial.milliseconds)}


def _correlations(rows: Sequence[Mapping[str, float | None]], ranks: int) -> list[Summary]:
    """Of Precision@N with NDCG@N, for each N."""

    def column(name: str) -> list[float]:
        return [np.nan if (value := row.get(name)) is None else value for row in rows]

    tests = {n: correlation(column(f"precision@{n}"), column(f"ndcg@{n}")) for n in range(1, ranks + 1)}
    return [{"n": n, **_rounded(test._asdict()), "pairs": test.pairs} for n, test in tests.items()]


def _rounded(figures: Mapping[str, float]) -> dict[str, float | None]:
    return {name: figure(value) for name, value in figures.items()}
