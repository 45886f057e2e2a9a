"""What the workers do."""

import json
import logging
from collections.abc import Callable, Mapping
from typing import Any

from es_topiclabel import OptionError, TopicLabeler, TopicLabelError
from es_topiclabel.json_types import Json
from es_topiclabel.pipeline import run
from es_topiclabel.pipeline.plan import Plan
from es_topiclabel.search.flow import topics_in
from es_topiclabel.server.budgets import QueuedPlan
from es_topiclabel.server.policy import Policy
from es_topiclabel.server.settings import Settings
from es_topiclabel.sources import sample

log = logging.getLogger("es_topiclabel.server")


def warm_up(topics: TopicLabeler, settings: Settings) -> None:
    """Load what the operator's options need before a request has to wait for it, and find their mistakes."""
    documents = [json.loads(line) for line in sample.PATH.read_bytes().splitlines()]
    for options in Policy(settings, topics).configured():
        topics.cluster(documents, **options | {"fields": (), "group_by": None, "timeout_ms": None})


def cluster_window(topics: TopicLabeler, reply: bytes, options: Mapping[str, Any], deadline: float) -> Json:
    return with_plan(topics, options, deadline, lambda plan: topics_in(read_search_reply(reply), plan))


def cluster_documents(topics: TopicLabeler, documents: Any, options: Mapping[str, Any], deadline: float) -> Json:
    return with_plan(topics, options, deadline, lambda plan: run.cluster(documents, plan).to_dict())


def read_search_reply(reply: bytes) -> Json:
    """The reply to one search, sent alone or as the only item of a multi-search."""
    value: Json = json.loads(reply)
    return value["responses"][0] if "responses" in value else value


def with_plan(topics: TopicLabeler, options: Mapping[str, Any], deadline: float, work: Callable[[Plan], Json]) -> Json:
    """The result of `work`, fit to be shown to a caller."""
    try:
        result = work(QueuedPlan(**vars(topics.planner.plan(options)), deadline=deadline))
    except OptionError as error:
        _check_taxonomy(options, [str(error)])
        raise
    _check_taxonomy(options, result["warnings"])
    return result


def _check_taxonomy(options: Mapping[str, Any], messages: list[str]) -> None:
    """A file that has gone or is damaged is no mistake of the caller's, and its path is not theirs to know."""
    for message in messages:
        if (path := options.get("taxonomy")) and str(path) in message:
            log.error("A taxonomy cannot be read", extra={"reason": message})
            raise TopicLabelError("The taxonomy cannot be read; see the server's log.")
