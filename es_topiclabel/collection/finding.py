"""The topics of a sample. What is shown is what their set assigns, since that is what its users will get."""

from collections.abc import Sequence
from dataclasses import replace
from operator import ne

from es_topiclabel.base import limits
from es_topiclabel.base.deadline import Deadline, OutOfTime
from es_topiclabel.base.errors import InputError, OptionError
from es_topiclabel.base.json_types import Json
from es_topiclabel.collection.assigning import lineages_of
from es_topiclabel.collection.refreshing import refreshed
from es_topiclabel.collection.sampling import Sample
from es_topiclabel.collection.word_counts import word_counts
from es_topiclabel.pipeline.analysing import analyse_records
from es_topiclabel.pipeline.finding import find_topics
from es_topiclabel.pipeline.kept import assign_topics
from es_topiclabel.pipeline.plan import Plan
from es_topiclabel.pipeline.request import RunningRequest
from es_topiclabel.pipeline.run import result_of
from es_topiclabel.result import Result
from es_topiclabel.sources.records import Record, as_records
from es_topiclabel.topics import TopicSet
from es_topiclabel.topics.keeping import with_new_rules
from es_topiclabel.topics.parts import Changes

WHOLE_SET = {"depth": limits.MAX_DEPTH, "min_confidence": 0}
"""These options shape the topics that are found. They must not hide any that a set has already."""


def sample_topics(sample: Sample, plan: Plan) -> tuple[TopicSet, Result]:
    """With the option `topics`, that set is refreshed."""
    request, old, records = plan.start(), plan.options.topic_set, as_records(sample.documents)
    bare = request.with_options(measures=False, compare=())
    before = analyse_records(records, request) if old and old.entries and records else None
    try:
        found = request.deadline.run(lambda: refreshed(old, before, bare) if old and before else _find(records, bare))
    except OutOfTime:
        raise OptionError(f"No topics were found within timeout_ms, {plan.options.timeout_ms:,} ms.") from None
    if not found.topic_set or not (before.corpus.has_text.any() if before else found.clusters):
        raise InputError(" ".join([f"No topics were found in {sample.total:,} documents.", *found.warnings]))

    topic_set = found.topic_set
    assigning = replace(request.with_options(topics=topic_set, **WHOLE_SET), deadline=Deadline())
    # A set reads every document alone, and in the set's language.
    is_read = assigning.options.stop_words == request.options.stop_words
    analysis = before if before and is_read else analyse_records(records, assigning)
    result = result_of(analysis, assign_topics(analysis, topic_set, assigning), assigning)
    notes: Json = {"word_counts": word_counts(analysis.corpus)}
    if old and before:
        if topic_set.entries != old.entries or any(entry.learnt_bands() is None for entry in old.entries):
            topic_set = with_new_rules(topic_set, analysis.corpus, analysis.records_by_row, assigning)
        quietly = replace(bare.with_options(**WHOLE_SET), deadline=Deadline())
        earlier = result_of(before, assign_topics(before, old, quietly), quietly)
        moved = sum(map(ne, lineages_of(earlier, len(records)), lineages_of(result, len(records))))
        new = tuple(topic.key for topic in topic_set.entries[len(old.entries) :])
        # Beside the counts of the day before, a theme that comes slowly would never look new.
        notes = notes if new or not old.word_counts else {}
        notes["changes"] = Changes(new=new, faded=(), moved=round(moved * sample.total / len(records)))
    warnings = {text: code for text, code in request.progress.warnings.items() if code != "stale_topics"}
    result = replace(result, warnings=tuple(warnings), warning_codes=tuple(warnings.values()))
    return topic_set.model_copy(update=notes), replace(
        result, algorithm=found.algorithm, labeler=found.labeler, took_ms=request.deadline.elapsed_ms
    )


def without_comparison(plan: Plan) -> Plan:
    """The labelers in `compare` run only for the result that is shown, but their parameters must stay known."""
    return replace(plan, options=plan.options.model_copy(update={"compare": ()}))


def _find(records: Sequence[Record], request: RunningRequest) -> Result:
    analysis = analyse_records(records, request := request.with_options(topics=None, keep_topics=True))
    return result_of(analysis, find_topics(analysis, request), request)
