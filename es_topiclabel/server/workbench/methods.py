"""Which algorithms and labelers the page can offer, given the operator's settings. This runs in a worker."""

from es_topiclabel import OptionError
from es_topiclabel.base.json_types import Json, JsonView
from es_topiclabel.server.worker import Job

_REMEDY = {"taxonomy": "general"}


def readiness(job: Job, defaults: JsonView) -> Json:
    """By `kind:name`, the options that a method `needs`, and the methods that are `unusable` all the same."""

    def runs(options: JsonView) -> bool:
        try:
            job.policy.topics.planner.plan(job.policy.with_topic_set({**defaults, **options}))
        except OptionError:
            return False
        return True

    needs, unusable = {}, []
    for method in (method for plugin in job.policy.offer()["plugins"] for method in plugin["methods"]):
        choice, key = {method["kind"]: method["name"]}, f"{method['kind']}:{method['name']}"
        schema = method["params"]
        # The user can give a required parameter in the page.
        asks_the_user = schema["properties"].keys() & set(schema.get("required", ()))
        if method["kind"] not in ("algorithm", "labeler") or asks_the_user or runs(choice):
            continue
        if runs(choice | _REMEDY):
            needs[key] = _REMEDY
        else:
            unusable.append(key)
    return {"needs": needs, "unusable": unusable}
