"""What the workers do."""

import json
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from es_topiclabel import EngineError, InputError, OptionError, TopicLabeler, TopicLabelError
from es_topiclabel.analysis.general import GENERAL
from es_topiclabel.base.deadline import Deadline
from es_topiclabel.base.json_types import Json, JsonView
from es_topiclabel.pipeline import run
from es_topiclabel.pipeline.plan import Plan
from es_topiclabel.search.flow import topics_in
from es_topiclabel.server.parsing import encode, parse_object
from es_topiclabel.server.policy import Policy
from es_topiclabel.server.pool.running_job import RunningJob, current_job
from es_topiclabel.server.settings import Settings
from es_topiclabel.sources import sample

log = logging.getLogger("es_topiclabel.server")

_NOT_FOR_THE_SAMPLE = dict.fromkeys(["fields", "group_by", "timeout_ms", "topics", "selected"])


@dataclass(frozen=True)
class _QueuedPlan(Plan):
    """A plan whose `timeout_ms` began to run before it reached the worker."""

    job: RunningJob
    end: float

    def new_deadline(self) -> Deadline:
        return self.job.deadline(self.end)


def warm_up(topics: TopicLabeler, settings: Settings) -> None:
    """Load what the operator's options need before a request has to wait for it, and find their mistakes."""
    documents = [json.loads(line) for line in sample.PATH.read_bytes().splitlines()]
    for options in Policy(settings, topics).configured():
        topics.cluster(documents, **options | _NOT_FOR_THE_SAMPLE)


def needed_fields(topics: TopicLabeler, options: JsonView, deadline: float) -> tuple[str, ...]:
    return _plan(topics, options, deadline).needed_fields


def cluster_window(topics: TopicLabeler, reply: bytes, options: JsonView, deadline: float) -> tuple[Json, bool]:
    """The result, and whether the same hits would give it again. Another service's failure may pass."""
    result = with_plan(topics, options, deadline, lambda plan: topics_in(read_search_reply(reply), plan))
    return result, not (result["partial"] or (result["warnings"] and current_job.get().has_waited))


def cluster_posted(topics: TopicLabeler, body: bytes, options: JsonView, pretty: bool, deadline: float) -> bytes:
    if (documents := parse_object(body).get("documents")) is None:
        raise InputError("The request needs 'documents': a list of strings, objects or hits.")
    return encode(with_plan(topics, options, deadline, lambda plan: run.cluster(documents, plan).to_dict()), pretty)


def read_search_reply(reply: bytes, object_hook: Callable[[Json], Json] | None = None) -> Json:
    """The reply to one search, sent alone or as the only item of a multi-search."""
    try:
        value = json.loads(reply, object_hook=object_hook)
        return dict(value["responses"][0] if "responses" in value else value)
    except (ValueError, RecursionError, LookupError, TypeError) as error:
        reason = "it nests too deep" if isinstance(error, RecursionError) else f"{error!s:.100}"
        raise EngineError(f"the engine's reply is not plain JSON ({reason})") from None


def with_plan(topics: TopicLabeler, options: JsonView, deadline: float, work: Callable[[Plan], Json]) -> Json:
    """The result of `work`, fit to be shown to a caller. It is stopped when the caller leaves."""
    plan = _plan(topics, options, deadline)
    with _hiding_taxonomy(options):
        result = work(plan)
    _check_taxonomy(options, result["warnings"])
    return result


def _plan(topics: TopicLabeler, options: JsonView, deadline: float) -> Plan:
    with _hiding_taxonomy(options):
        return _QueuedPlan(**vars(topics.planner.plan(options)), job=current_job.get(), end=deadline)


@contextmanager
def _hiding_taxonomy(options: JsonView) -> Iterator[None]:
    try:
        yield
    except OptionError as error:
        _check_taxonomy(options, [str(error)])
        raise


def _check_taxonomy(options: JsonView, messages: list[str]) -> None:
    """A file that has gone or is damaged is no mistake of the caller's, and its path is not theirs to know."""
    for message in messages:
        if (path := options.get("taxonomy")) not in (None, GENERAL) and str(path) in message:
            log.error("A taxonomy cannot be read", extra={"reason": message})
            raise TopicLabelError("The taxonomy cannot be read; see the server's log.")
