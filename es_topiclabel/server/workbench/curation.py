"""Discovering, checking and editing a topic set for the page. These run in a worker."""

from typing import Any

from es_topiclabel import OptionError, TopicSet
from es_topiclabel.base.json_types import Json, JsonView
from es_topiclabel.collection.discovery import Discoverer
from es_topiclabel.options import Model
from es_topiclabel.pipeline.plan import Plan
from es_topiclabel.server.jobs import with_plan
from es_topiclabel.server.operator_sets import name_of, without_params
from es_topiclabel.server.parsing import encode, parse_object
from es_topiclabel.server.worker import Job
from es_topiclabel.sources.records import as_documents


class _Edit(Model):
    topics: dict[str, Any]
    rename: tuple[str, str] | None = None
    """A key and its new label."""
    merge: tuple[str, str] | None = None
    """The key that stays, and the key that joins it."""
    delete: str | None = None


def discover(job: Job, body: bytes, is_sample: bool, options: JsonView) -> bytes:
    if isinstance(options.get("topics"), str):  # What is discovered goes to the caller whole.
        options = {**options, "topics": None}

    def work(_: Plan) -> Json:
        found = Discoverer(job.policy.topics.planner, options).in_documents(
            as_documents(parse_object(body).get("documents", []))
        )
        # In a saved set, a sample's counts would pass for those of the collection.
        without_counts = {topic.key: {"count": None} for topic in found.topic_set.topics if is_sample}
        return {
            "topics": without_params(found.topic_set.annotated(without_counts).to_dict()),
            "warnings": list(found.result.warnings),
        }

    return encode(with_plan(job, options, work))


def topic_set(job: Job, body: bytes, _: Json) -> bytes:
    return encode(TopicSet.from_dict(parse_object(body)).to_dict())


def edit(job: Job, body: bytes, _: Json) -> bytes:
    edit = _Edit.parse(parse_object(body), "key")
    if isinstance(name := name_of(edit.topics, job.policy.topic_sets), str):
        raise OptionError(f"Only the server's operator can edit the topic set {name}.")
    topics = TopicSet.from_dict(edit.topics)
    if edit.rename:
        topics = topics.rename(*edit.rename)
    if edit.merge:
        topics = topics.merge(*edit.merge)
    if edit.delete:
        topics = topics.delete(edit.delete)
    return encode(topics.to_dict())
