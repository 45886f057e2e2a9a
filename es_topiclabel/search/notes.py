"""Warnings about an engine's reply, in a result that is already plain JSON."""

from es_topiclabel.base.json_types import Json, JsonView
from es_topiclabel.search.connection import reason_of


def gaps(reply: JsonView, what: str, *, may_end_early: bool = True) -> list[str]:
    """Why the engine's reply may be incomplete."""
    causes = ["the search timed out"] if reply.get("timed_out") else []
    causes += ["the search ended early"] if reply.get("terminated_early") and may_end_early else []
    if failed := (shards := reply.get("_shards", {})).get("failed"):
        reason = reason_of({"error": (shards.get("failures") or [{}])[0].get("reason")})
        causes.append(f"{failed} of {shards.get('total')} shards failed ({reason})")
    elif (missing := shards.get("total", 0) - shards.get("successful", 0)) > 0:
        causes.append(f"{missing} of {shards['total']} shards did not answer")
    if (clusters := reply.get("_clusters", {})).get("successful", 0) < clusters.get("total", 0):
        causes.append("a remote cluster did not answer in full")
    return [f"The engine's {what} are incomplete: {cause}." for cause in causes]


def mark_partial(result: Json, warnings: list[str], code: str) -> None:
    if warnings:
        result["partial"] = True
        result["warnings"] = [*result["warnings"], *warnings]
        result["warning_codes"] = [*result["warning_codes"], *[code] * len(warnings)]
