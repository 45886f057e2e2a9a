"""Every contender on every list."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from es_topiclabel.base.errors import InputError, PluginError
from es_topiclabel.evaluation.contenders import Contender
from es_topiclabel.evaluation.judge import Judge, Verdict
from es_topiclabel.evaluation.suites import Case, Suite, Topic
from es_topiclabel.pipeline.analysing import analyse_records
from es_topiclabel.result import Result
from es_topiclabel.sources.records import as_records
from es_topiclabel.topic_labeler import TopicLabeler

VISIBLE_CLUSTERS = 15
TRUE_GROUP = "_true_group"


@dataclass
class Trial:
    """One contender on one suite. A plugin's failure ends its trial, and no other."""

    verdicts: list[Verdict] = field(default_factory=list)
    milliseconds: list[float] = field(default_factory=list)
    example: Result | None = None
    fields: set[str] = field(default_factory=set)
    warnings: list[str] = field(default_factory=list)
    error: str | None = None


def run_trials(
    topics: TopicLabeler, suite: Suite, contenders: Sequence[Contender], given: bool, advance: Callable[[int], None]
) -> dict[str, Trial]:
    """By the contender's name. They take turns list by list, so a change in the machine's load hits all alike."""
    if given and not all(case.topics for case in suite.cases):
        raise InputError(f"{suite.name}: --given needs true topics or categories in every list.")
    trials = {contender.name: Trial() for contender in contenders}
    for case in map(_in_true_groups, suite.cases) if given else suite.cases:
        common = {**case.options, "group_by": TRUE_GROUP} if given else dict(case.options)
        judge = judge_of(topics, case, {**common, **contenders[0].options}, suite.name)
        for contender in contenders:
            trial = trials[contender.name]
            try:
                if not trial.error:
                    _run(topics, case, {**common, **contender.options}, judge, trial)
            except PluginError as error:
                trials[contender.name] = Trial(error=str(error))
            advance(1)
    return trials


def judge_of(topics: TopicLabeler, case: Case, options: dict[str, Any], suite: str) -> Judge:
    request = topics.planner.plan(options).start()
    corpus = analyse_records(as_records(case.documents), request).corpus
    if case.documents and not corpus.fields:
        raise InputError(f"{suite}, list {case.id}: {' '.join(request.progress.warnings)}")
    return Judge(case, corpus, request.options.query or "", request.options.labels_per_cluster)


def visible_clusters(options: Mapping[str, Any], *, given: bool) -> int | None:
    """How many of a list's clusters are scored; `None` for all."""
    return None if given else options.get("max_clusters", VISIBLE_CLUSTERS)


def _run(topics: TopicLabeler, case: Case, options: dict[str, Any], judge: Judge, trial: Trial) -> None:
    if trial.example is None:
        # Untimed, as it loads the method's libraries and models.
        trial.example = topics.cluster(case.documents, **options)
    started = time.perf_counter()
    result = topics.cluster(case.documents, **options)
    trial.milliseconds.append(1000 * (time.perf_counter() - started))
    if result.partial:
        # The labels are then another method's.
        raise PluginError(" ".join(result.warnings))
    visible = visible_clusters(options, given="group_by" in options)
    # A labeler that found nothing earns nothing for the default labels that stand in for its own.
    is_own = options.get("labeler") in (None, result.labeler)
    trial.verdicts.append(judge.verdict(result if is_own else Result(), visible))
    trial.fields.update(result.fields)
    trial.warnings += result.warnings


def _in_true_groups(case: Case) -> Case:
    """The judged documents alone, each marked with the numbers of its topics."""
    numbers: dict[int, list[int]] = {}
    for number, topic in enumerate(case.topics):
        for position in topic.positions:
            numbers.setdefault(position, []).append(number)
    places = {position: place for place, position in enumerate(numbers)}
    return replace(
        case,
        documents=[{**case.documents[position], TRUE_GROUP: own} for position, own in numbers.items()],
        keywords=[case.keywords[position] for position in numbers],
        topics=[Topic(topic.name, [places[position] for position in topic.positions]) for topic in case.topics],
    )
