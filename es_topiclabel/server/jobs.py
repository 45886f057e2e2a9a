"""What the workers do."""

import json
import time
from collections.abc import Mapping
from typing import Any

from es_topiclabel import TopicLabeler
from es_topiclabel.search.counting import Json
from es_topiclabel.search.flow import topics_in
from es_topiclabel.server.policy import Policy
from es_topiclabel.server.settings import Settings
from es_topiclabel.sources import sample


def warm_up(topics: TopicLabeler, settings: Settings) -> None:
    """Load what the operator's options need before a request has to wait for it, and find their mistakes."""
    documents = [json.loads(line) for line in sample.PATH.read_bytes().splitlines()]
    for options in Policy(settings, topics).configured():
        topics.cluster(documents, **options | {"fields": (), "group_by": None, "timeout_ms": None})


def cluster_window(topics: TopicLabeler, reply: bytes, options: Mapping[str, Any], deadline: float) -> Json:
    return topics_in(read_search_reply(reply), topics._plan(within(deadline, options)))


def cluster_documents(topics: TopicLabeler, documents: Any, options: Mapping[str, Any], deadline: float) -> Json:
    return topics.cluster(documents, **within(deadline, options)).to_dict()


def read_search_reply(reply: bytes) -> Json:
    """The reply to one search, sent alone or as the only item of a multi-search."""
    value: Json = json.loads(reply)
    return value["responses"][0] if "responses" in value else value


def within(deadline: float, options: Mapping[str, Any]) -> Json:
    """The options with the time that the wait in the queue has left."""
    return {**options, "timeout_ms": max(1, round(1000 * (deadline - time.monotonic())))}
