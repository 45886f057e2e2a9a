"""One request from records to result. Each stage is a function of the one before."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from es_topiclabel.base.deadline import Deadline, OutOfTime
from es_topiclabel.base.errors import TopicLabelError
from es_topiclabel.pipeline.analysing import Analysis, analyse_records
from es_topiclabel.pipeline.casing import in_label_case
from es_topiclabel.pipeline.finding import Found, find_topics, warn_of_low_confidence
from es_topiclabel.pipeline.given import groups_of_labeling
from es_topiclabel.pipeline.kept import assign_topics
from es_topiclabel.pipeline.measuring import Measured, compare_labelers, measure_groups, numbered
from es_topiclabel.pipeline.overview import overview, typical_texts
from es_topiclabel.pipeline.plan import Plan
from es_topiclabel.pipeline.report import Report, unassigned, without_weak_topics
from es_topiclabel.pipeline.request import RunningRequest
from es_topiclabel.result import Result
from es_topiclabel.sources.records import Record, as_records
from es_topiclabel.topics.keeping import keep_topics

logger = logging.getLogger("es_topiclabel")


def cluster(documents: Iterable[Any], plan: Plan, *, is_search: bool = False) -> Result:
    """A search's facet always gets a topic set, which remembers the hits."""
    request = plan.start()
    records = as_records(documents)
    try:
        return request.deadline.run(lambda: _cluster(records, request, is_search))
    except OutOfTime:
        request.warn(f"Clustering was given up after {plan.options.timeout_ms} ms.", "timeout")
        return _nothing_found(records, request)


def cluster_or_warn(documents: Sequence[Any], plan: Plan) -> Result:
    """For searches, which a failure to cluster must not cost: every hit is then unassigned, with a warning."""
    try:
        return cluster(documents, plan, is_search=True)
    except Exception as error:
        if not isinstance(error, TopicLabelError):
            logger.exception("Clustering failed")
        request = plan.start()
        request.warn(f"Clustering failed: {error}", "clustering_failed")
        return _nothing_found(as_records(documents), request)


def measure(documents: Iterable[Any], clusters: Iterable[Any], plan: Plan) -> Result:
    request = replace(plan.start(), deadline=Deadline())
    analysis = analyse_records(as_records(documents), request)
    groups = groups_of_labeling(clusters, analysis.positions)
    return result_of(analysis, Found(in_label_case(analysis.corpus, groups, request)), request)


def _cluster(records: Sequence[Record], request: RunningRequest, is_search: bool) -> Result:
    analysis, topic_set = analyse_records(records, request), request.options.topic_set
    found = assign_topics(analysis, topic_set, request) if topic_set else find_topics(analysis, request)
    return result_of(analysis, found, request, is_search=is_search)


def result_of(analysis: Analysis, found: Found, request: RunningRequest, *, is_search: bool = False) -> Result:
    corpus, options = analysis.corpus, request.options
    if found.kept and options.measures is False:
        # Kept topics bring their confidence.
        measured = Measured({cluster: tuple(group.labels) for cluster, group in numbered(found.groups)}, {}, {})
    else:
        measured = measure_groups(corpus, found.groups, request)
    compare = compare_labelers(corpus, found, request)
    report = Report(corpus, analysis.records, np.array(analysis.positions), measured, found.kept)
    clusters = report.clusters(found.groups)
    if found.values:
        clusters = tuple(replace(one, group=value) for value, one in zip(found.values, clusters, strict=True))
    topic_set = None
    if options.keep_topics or (is_search and options.is_facet and not options.topic_set):
        hits = analysis.records_by_row if is_search else ()
        topic_set = options.topic_set or keep_topics(corpus, found.groups, clusters, request, hits)
    result = Result(clusters=clusters, topic_set=topic_set, measures=measured.overall, compare=compare)
    if options.min_confidence and found.kept:
        result = replace(without_weak_topics(result, options.min_confidence), topic_set=topic_set)
    elif options.min_confidence and clusters and not options.assign_all:  # With `assign_all` they are gone.
        result = without_weak_topics(result, options.min_confidence)
        if not result.clusters:
            warn_of_low_confidence(request)
    if options.overview:
        shown = [cluster.to_dict() for cluster in result.clusters]
        examples = typical_texts(shown, analysis.records, corpus.fields)
        result = replace(result, overview=overview(shown, examples, options.overview))
    return replace(
        result,
        unassigned=unassigned(analysis.records, result.clusters),
        algorithm=found.algorithm,
        labeler=found.labeler,
        language=corpus.language,
        fields=corpus.fields,
        noun_phrases=request.options.spacy_pipeline or "rule",
        usage=dict(request.progress.usage),
        took_ms=request.deadline.elapsed_ms,
        partial=request.progress.is_partial,
        warnings=tuple(request.progress.warnings),
        warning_codes=tuple(request.progress.warnings.values()),
    )


def _nothing_found(records: Sequence[Record], request: RunningRequest) -> Result:
    # Abandoned work may still add warnings.
    warnings = request.progress.warnings.copy()
    return Result(
        unassigned=unassigned(records, ()),
        algorithm=request.options.algorithm,
        labeler=request.options.labeler,
        took_ms=request.deadline.elapsed_ms,
        partial=True,
        warnings=tuple(warnings),
        warning_codes=tuple(warnings.values()),
    )
