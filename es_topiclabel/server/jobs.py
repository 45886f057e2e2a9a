"""What the workers do."""

import json
import logging
from collections.abc import Callable
from dataclasses import replace

from es_topiclabel import EngineError, InputError, OptionError, TopicLabelError
from es_topiclabel.base.json_types import Json, JsonView
from es_topiclabel.contract.subjects import GENERAL
from es_topiclabel.pipeline import run
from es_topiclabel.pipeline.plan import Plan
from es_topiclabel.server.operator_sets import shown_result, without_params
from es_topiclabel.server.parsing import as_engines_read, encode, parse_object
from es_topiclabel.server.worker import Job

log = logging.getLogger("es_topiclabel.server")


def cluster_posted(job: Job, body: bytes, options: JsonView, pretty: bool) -> bytes:
    if (documents := parse_object(body).get("documents")) is None:
        raise InputError("The request needs 'documents': a list of strings, objects or hits.")
    return encode(with_plan(job, options, lambda plan: run.cluster(documents, plan).to_dict()), pretty)


def read_search_reply(reply: bytes, object_hook: Callable[[Json], Json] | None = None) -> Json:
    """The reply to one search, sent alone or as the only item of a multi-search."""
    try:
        value = json.loads(as_engines_read(reply), object_hook=object_hook)
        return dict(value["responses"][0] if "responses" in value else value)
    except (ValueError, RecursionError, LookupError, TypeError) as error:
        reason = "it nests too deep" if isinstance(error, RecursionError) else f"{error!s:.100}"
        raise EngineError(f"the engine's reply is not plain JSON ({reason})") from None


def with_plan(job: Job, options: JsonView, work: Callable[[Plan], Json], *, is_search: bool = False) -> Json:
    """The result of `work`, fit to be shown to a caller. It is stopped when the caller leaves."""
    try:
        plan = job.policy.topics.planner.plan(job.policy.with_topic_set(options, is_search=is_search))
        result = work(replace(plan, clock=job.deadline))
    except OptionError as error:
        _check_taxonomy(options, [str(error)])
        raise
    _check_taxonomy(options, result["warnings"])
    if isinstance(name := options.get("topics"), str):
        return shown_result(result, name, job.policy.topic_sets[name])
    return result | ({"topic_set": without_params(result["topic_set"])} if "topic_set" in result else {})


def _check_taxonomy(options: JsonView, messages: list[str]) -> None:
    """A file that has gone or is damaged is no mistake of the caller's, and its path is not theirs to know."""
    for message in messages:
        if (path := options.get("taxonomy")) not in (None, GENERAL) and str(path) in message:
            log.error("A taxonomy cannot be read", extra={"reason": message})
            raise TopicLabelError("The taxonomy cannot be read; see the server's log.")
