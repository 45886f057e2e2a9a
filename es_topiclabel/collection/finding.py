"""The topics of a sample. What is shown is what their set assigns, since that is what its users will get."""

from dataclasses import replace

from es_topiclabel.base.deadline import Deadline, OutOfTime
from es_topiclabel.base.errors import InputError, OptionError
from es_topiclabel.collection.sampling import Sample
from es_topiclabel.pipeline.analysing import Analysis, analyse_records
from es_topiclabel.pipeline.finding import find_topics
from es_topiclabel.pipeline.kept import assign_topics
from es_topiclabel.pipeline.plan import Plan
from es_topiclabel.pipeline.request import RunningRequest
from es_topiclabel.pipeline.run import result_of
from es_topiclabel.result import Result
from es_topiclabel.sources.records import as_records
from es_topiclabel.topics import TopicSet


def sample_topics(sample: Sample, plan: Plan) -> tuple[TopicSet, Result]:
    request = plan.start()
    try:
        analysis, found = request.deadline.run(lambda: _find(sample, request))
    except OutOfTime:
        raise OptionError(f"No topics were found within timeout_ms, {plan.options.timeout_ms:,} ms.") from None
    if not found.topic_set or not found.clusters:
        raise InputError(" ".join([f"No topics were found in {sample.total:,} documents.", *found.warnings]))

    assigning = replace(request.with_options(topics=found.topic_set), deadline=Deadline())
    # A set reads every document alone, and in the set's language.
    analysis = analyse_records(analysis.records, assigning)
    topic_set = found.topic_set
    result = result_of(analysis, assign_topics(analysis, topic_set, assigning), assigning)
    warnings = {text: code for text, code in request.progress.warnings.items() if code != "stale_topics"}
    result = replace(result, warnings=tuple(warnings), warning_codes=tuple(warnings.values()))
    return topic_set, replace(
        result, algorithm=found.algorithm, labeler=found.labeler, took_ms=request.deadline.elapsed_ms
    )


def without_comparison(plan: Plan) -> Plan:
    """The labelers in `compare` run only for the result that is shown, but their parameters must stay known."""
    return replace(plan, options=plan.options.model_copy(update={"compare": ()}))


def _find(sample: Sample, request: RunningRequest) -> tuple[Analysis, Result]:
    request = request.with_options(keep_topics=True, measures=False, compare=())
    analysis = analyse_records(as_records(sample.documents), request)
    return analysis, result_of(analysis, find_topics(analysis, request), request)
