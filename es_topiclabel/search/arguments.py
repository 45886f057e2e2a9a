"""Tells the keywords of `search` apart: the engine's, and our options."""

from collections.abc import Mapping
from typing import Any

from es_topiclabel.base.errors import OptionError
from es_topiclabel.base.json_types import Json
from es_topiclabel.search.connection import parameter_text
from es_topiclabel.search.kinds import Search, as_list
from es_topiclabel.search.plan import EXTENSION, take_options

# The URL parameters of `_search` on either engine, as the stock clients name them.
_URL_PARAMETERS = """
    _source _source_excludes _source_includes allow_no_indices allow_partial_search_results analyze_wildcard analyzer
    batched_reduce_size cancel_after_time_interval ccs_minimize_roundtrips default_operator df docvalue_fields
    error_trace expand_wildcards explain filter_path force_synthetic_source from_ human ignore_throttled
    ignore_unavailable include_named_queries_score lenient max_concurrent_shard_requests phase_took
    pre_filter_shard_size preference pretty q request_cache rest_total_hits_as_int routing scroll search_pipeline
    search_type seq_no_primary_term size sort source source_exclude_vectors source_excludes source_includes stats
    stored_fields suggest_field suggest_mode suggest_size suggest_text terminate_after timeout track_scores
    track_total_hits typed_keys version
"""
URL_PARAMETERS = frozenset(_URL_PARAMETERS.split())
# Elastic's client takes parts of the body as keywords. Plain values go on; for Query DSL the error shows the way.
_BODY_VALUES = {"min_score", "profile", "project_routing", "search_after"}
_BODY_KEYS = {"aggs", "aggregations", "collapse", "ext", "highlight", "indices_boost", "knn", "pit", "post_filter"}
_BODY_KEYS |= {"query", "rank", "rescore", "retriever", "runtime_mappings", "script_fields", "slice", "suggest"}


def split_arguments(body: Mapping[str, Any] | None, keywords: Mapping[str, Any]) -> tuple[Search, Json]:
    """The user's own search, and our options. Keywords override `ext.topiclabel`."""
    if not isinstance(body, Mapping | None):
        raise OptionError(f"'body' must be a dict, not {type(body).__name__}.")
    rest, in_body = take_options(body or {})
    if not isinstance(in_body, Mapping | None):
        raise OptionError(f"'ext.{EXTENSION}' must be an object of options.")
    params, options = {}, dict(in_body or {})
    for name, value in keywords.items():
        is_dsl = any(isinstance(part, Mapping) for part in as_list(value))
        if name in _BODY_VALUES or (is_dsl and name == "source"):
            rest |= {} if value is None else {_engines_name(name): value}
        elif is_dsl and (name in _BODY_KEYS or name in URL_PARAMETERS):
            raise OptionError(f"Query DSL belongs in the body: body={{{name!r}: ...}}.")
        elif name not in URL_PARAMETERS:
            options[name] = value
        elif value is not None:
            params[_engines_name(name)] = parameter_text(value)
    return Search(params, rest), options


def _engines_name(keyword: str) -> str:
    return f"_{keyword}" if keyword.startswith("source") else keyword.removesuffix("_")
