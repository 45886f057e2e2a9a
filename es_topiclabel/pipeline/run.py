"""One request from records to result. Each stage is a function of the one before."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from es_topiclabel.analysis.analyse import analyse
from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.deadline import OutOfTime
from es_topiclabel.errors import InputError, PluginError, TopicLabelError
from es_topiclabel.pipeline.given import groups_by_field, groups_of_labeling
from es_topiclabel.pipeline.grouping import form_groups, with_children, with_leftovers
from es_topiclabel.pipeline.measuring import measure_groups
from es_topiclabel.pipeline.naming import DEFAULT_LABELER, name_groups, only_named
from es_topiclabel.pipeline.plan import Plan
from es_topiclabel.pipeline.report import Report, unassigned
from es_topiclabel.pipeline.vectors import corpus_vectors
from es_topiclabel.plugin.methods import Group
from es_topiclabel.plugin.request import Request
from es_topiclabel.result import Label, Labeling, Result
from es_topiclabel.sources.documents import Documents, read_documents
from es_topiclabel.sources.records import Record, as_records

LABELER_TIME_SHARE = 0.7
"""Of the time that is left; the rest is kept for the default labels and the measures."""

logger = logging.getLogger("es_topiclabel")


def cluster(documents: Iterable[Any], plan: Plan) -> Result:
    request = plan.start()
    records = as_records(documents)
    try:
        return request._deadline.run(lambda: _cluster(records, request))
    except OutOfTime:
        return _nothing_found(records, request, f"Clustering was given up after {plan.options.timeout_ms} ms.")


def cluster_or_warn(documents: Sequence[Any], plan: Plan) -> Result:
    """For searches, which a failure to cluster must not cost: every hit is then unassigned, with a warning."""
    try:
        return cluster(documents, plan)
    except Exception as error:
        if not isinstance(error, TopicLabelError):
            logger.exception("Clustering failed")
        return _nothing_found(as_records(documents), plan.start(), f"Clustering failed: {error}")


def measure(documents: Iterable[Any], clusters: Iterable[Any], plan: Plan) -> Result:
    request = replace(plan, options=plan.options.model_copy(update={"timeout_ms": None})).start()
    records = as_records(documents)
    read, corpus = read_corpus(records, request)
    return _result(records, read, corpus, groups_of_labeling(clusters, read.positions), request)


def read_corpus(records: Sequence[Record], request: Request) -> tuple[Documents, Corpus]:
    try:
        documents = read_documents(records, request.options, request.warn)
    except RecursionError:
        raise InputError("A document is nested too deeply, or contains itself.") from None
    return documents, analyse(documents, request.options, request.warn, partial(corpus_vectors, records, request))


def _cluster(records: Sequence[Record], request: Request) -> Result:
    options = request.options
    documents, corpus = read_corpus(records, request)
    given = groups_by_field(documents.records, options.group_by, request) if options.group_by else None
    groups = form_groups(corpus, request) if given is None else list(given.values())
    if given is None and not groups and options.assign_all and corpus.has_text.any():
        groups = [Group(np.flatnonzero(corpus.has_text))]
    labeler, groups = _named(corpus, with_children(corpus, groups, request, options.depth), request)
    # Groups that the caller's field or vectors made stay even if their text offers no name.
    if given:
        groups = _with_stand_ins(groups, given)
    elif options.vector_field and corpus.vectors is not None:
        groups = _with_stand_ins(groups, [f"Group {at + 1}" for at in range(len(groups))])
    groups = only_named(groups)
    if groups and options.assign_all:
        groups = with_leftovers(corpus, groups)

    result = _result(records, documents, corpus, groups, request)
    if given:
        clusters = tuple(replace(one, group=value) for value, one in zip(given, result.clusters, strict=True))
        result = replace(result, clusters=clusters)
    return replace(result, algorithm=options.algorithm if given is None else None, labeler=labeler)


def _with_stand_ins(groups: Sequence[Group], names: Iterable[str]) -> list[Group]:
    return [
        replace(group, labels=group.labels or [Label(name, 0.0)]) for group, name in zip(groups, names, strict=True)
    ]


def _named(corpus: Corpus, groups: list[Group], request: Request) -> tuple[str, list[Group]]:
    """The chosen labeler's names or, if it fails, the default ones; with whose they are."""
    chosen = request.options.labeler
    if chosen == DEFAULT_LABELER:
        return chosen, name_groups(corpus, groups, chosen, request)
    if chosen and (named := _attempt(corpus, groups, chosen, request)) is not None:
        if not groups or any(group.labels for group in named):
            return chosen, named
        request.warn(f"The labeler {chosen!r} found no label, so the default ones are shown.")
    own = request.options.algorithm if any(group.labels for group in groups) else DEFAULT_LABELER
    return own, name_groups(corpus, groups, None, request)


def _attempt(corpus: Corpus, groups: list[Group], labeler: str, request: Request) -> list[Group] | None:
    try:
        return request._deadline.run(lambda: name_groups(corpus, groups, labeler, request), LABELER_TIME_SHARE)
    except PluginError as error:
        request.warn(str(error))
    except OutOfTime:
        request.warn(f"The labeler {labeler!r} ran out of time.")
    request._is_partial = True
    return None


def _result(
    records: Sequence[Record], documents: Documents, corpus: Corpus, groups: list[Group], request: Request
) -> Result:
    measured = measure_groups(corpus, groups, request)
    compare = {}
    for labeler in request.options.compare:
        if (named := _attempt(corpus, groups, labeler, request)) is not None:
            other = measure_groups(corpus, named, request)
            compare[labeler] = Labeling(other.labels, other.overall)
    clusters = Report(corpus, records, np.array(documents.positions), measured).clusters(groups)
    return Result(
        clusters=clusters,
        unassigned=unassigned(records, clusters),
        measures=measured.overall,
        compare=compare,
        language=corpus.language,
        fields=corpus.fields,
        noun_phrases=request.options.spacy_pipeline or "rule",
        took_ms=request._deadline.elapsed_ms,
        partial=request._is_partial,
        warnings=tuple(request._warnings),
    )


def _nothing_found(records: Sequence[Record], request: Request, reason: str) -> Result:
    return Result(
        unassigned=unassigned(records, ()),
        algorithm=request.options.algorithm,
        labeler=request.options.labeler,
        took_ms=request._deadline.elapsed_ms,
        partial=True,
        warnings=(*request._warnings, reason),
    )
