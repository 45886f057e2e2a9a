"""From a planned search to its result: the one flow behind `search`, `asearch` and the proxy."""

from collections.abc import Mapping
from typing import Any, Protocol, TypeVar

from es_topiclabel.errors import EngineError
from es_topiclabel.json_types import Json
from es_topiclabel.pipeline.plan import Plan
from es_topiclabel.pipeline.run import cluster_or_warn
from es_topiclabel.search.connection import reason_of
from es_topiclabel.search.counting import add_counts, counting_search
from es_topiclabel.search.plan import Search, SearchPlan

Reply = TypeVar("Reply")


class Backend(Protocol[Reply]):
    """Does the flow's I/O and CPU work. A reply stays opaque, so the proxy can leave parsing to a worker."""

    async def fetch(self, search: Search) -> Reply:
        """The engine's reply, or `EngineError` with its reason. The plan's `page` is sent only once."""

    async def cluster(self, reply: Reply) -> Json:
        """What `topics_in` makes of the reply."""

    def read(self, reply: Reply) -> Mapping[str, Any]: ...


async def find_topics(plan: SearchPlan, backend: Backend[Reply]) -> Json:
    """The result object. What goes wrong on the way becomes a warning: it must not cost the user their page."""
    window = plan.window()
    result = await _cluster_window(plan, window, backend)
    if result["unassigned"] and not (result["fields"] or result["partial"]) and plan.options.fields:
        # The fields may be stored apart from the source, or be misspelt: then the others' names make the warning.
        result = await _cluster_window(plan, plan.whole_window(), backend)
    if plan.options.count_all and result["clusters"]:
        try:
            reply = backend.read(await backend.fetch(counting_search(plan, result)))
            add_counts(result, reply)
            _mark_partial(result, _gaps(reply, "counts"), "incomplete_counts")
        except EngineError as error:
            _mark_partial(result, [f"The topics could not be counted: {str(error).rstrip('.')}."], "counting_failed")
    return result


def topics_in(reply: Mapping[str, Any], plan: Plan) -> Json:
    """The result for the top hits of an engine's reply."""
    result = cluster_or_warn(top_hits(reply, plan.options.window), plan).to_dict()
    _mark_partial(result, _gaps(reply, "hits"), "incomplete_hits")
    return result


def top_hits(reply: Mapping[str, Any], window: int) -> list[Any]:
    return list(reply.get("hits", {}).get("hits", [])[:window])


async def _cluster_window(plan: SearchPlan, window: Search, backend: Backend[Reply]) -> Json:
    warnings: list[str] = []
    while True:
        try:
            reply = await backend.fetch(window)
            break
        except EngineError as error:
            if window is plan.page:
                raise
            fallback = f"Only the page's own hits were clustered, as the window failed: {str(error).rstrip('.')}."
            window, more = plan.after_refusal(window, str(error)) or (plan.page, [fallback])
            warnings += more
    result = await backend.cluster(reply)
    _mark_partial(result, warnings, "window_cut")
    return result


def _gaps(reply: Mapping[str, Any], what: str) -> list[str]:
    """Why the engine's reply may be incomplete."""
    gaps = ["the search timed out"] if reply.get("timed_out") else []
    gaps += ["the search ended early"] if reply.get("terminated_early") and what == "hits" else []
    if failed := (shards := reply.get("_shards", {})).get("failed"):
        reason = reason_of({"error": (shards.get("failures") or [{}])[0].get("reason")})
        gaps.append(f"{failed} of {shards.get('total')} shards failed ({reason})")
    if (clusters := reply.get("_clusters", {})).get("successful", 0) < clusters.get("total", 0):
        gaps.append("a remote cluster did not answer in full")
    return [f"The engine's {what} are incomplete: {gap}." for gap in gaps]


def _mark_partial(result: Json, warnings: list[str], code: str) -> None:
    if warnings:
        result["partial"] = True
        result["warnings"] += warnings
        result["warning_codes"] += [code] * len(warnings)
