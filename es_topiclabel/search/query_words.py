"""The words that a search looks for, read from its query."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

_MAX_CHARACTERS = 10_000
# Clauses of the form {field: text} or {field: {"query": text}}.
_ON_ONE_FIELD = {
    "match",
    "match_phrase",
    "match_phrase_prefix",
    "match_bool_prefix",
    "term",
    "span_term",
    "prefix",
    "wildcard",
    "fuzzy",
}
_SYNTAX = {"query_string", "simple_query_string"}
_TEXT_KEYS = {"query", "query_text", "model_text", "inference_text", "like"}
# These narrow a search or exclude from it. They are not what the user asked about.
_NOT_SOUGHT = {"filter", "must_not", "negative", "exclude", "functions", "script", "inner_hits", "unlike", "doc"}
_OPERATORS = re.compile(
    r"""(?:\bNOT\s+|(?<!\S)[-!])(?:[\w.]+:)?(?:"[^"]*"|\([^)]*\)|\S+)  # an excluded word, phrase or group
      | (?<![\w.])[\w.]+:  # a field name
      | \b(?:AND|OR|TO)\b | [~^][\d.]* | (?<!\S)\+ | ["()\[\]{}*?|&\\]""",
    re.VERBOSE,
)


def query_words(body: Mapping[str, Any], params: Mapping[str, str]) -> str | None:
    """The sought text of a search request. As in the engine, `q` in the URL replaces the body's query."""
    query = {"query_string": {"query": params["q"]}} if "q" in params else body.get("query")
    texts = _texts([query, *map(body.get, ("sub_searches", "knn", "retriever"))])
    # A search box that cuts an emoji in two leaves half a surrogate pair, which the engines accept.
    words = " ".join(dict.fromkeys(texts)).encode(errors="ignore").decode().split()
    return " ".join(words)[:_MAX_CHARACTERS] or None


def _texts(node: object) -> Iterator[str]:
    if isinstance(node, list | tuple):
        for item in node:
            yield from _texts(item)
    elif isinstance(node, Mapping):
        for key, value in node.items():
            if key not in _NOT_SOUGHT:
                yield from _clause_texts(key, value)


def _clause_texts(key: str, value: object) -> Iterator[str]:
    if isinstance(value, str):
        if key in _TEXT_KEYS:
            yield value
    elif key == "like" and isinstance(value, list | tuple):
        yield from (text for text in value if isinstance(text, str))
    elif key == "intervals" and isinstance(value, Mapping):
        # Here `match` holds settings, and no field.
        yield from _interval_texts(list(value.values()))
    elif key == "embedding" and isinstance(value, Mapping):
        yield from _input_texts(value.get("input"))
    elif key in _SYNTAX and isinstance(value, Mapping) and isinstance(value.get("query"), str):
        yield _OPERATORS.sub(" ", value["query"][:1_000])
    elif key in _ON_ONE_FIELD and isinstance(value, Mapping):
        for sought in value.values():
            text = sought.get("query", sought.get("value")) if isinstance(sought, Mapping) else sought
            if isinstance(text, str):
                yield text.strip("*?")
    else:
        yield from _texts(value)


def _interval_texts(rule: object) -> Iterator[str]:
    if isinstance(rule, list | tuple):
        for one in rule:
            yield from _interval_texts(one)
    elif isinstance(rule, Mapping):
        for key, value in rule.items():
            if isinstance(value, str) and key in ("query", "prefix", "pattern", "term"):
                yield value.strip("*?")
            elif key != "filter":
                yield from _interval_texts(value)


def _input_texts(given: object) -> Iterator[str]:
    """The input of an embedding is a text, or parts that may also be images."""
    for part in given if isinstance(given, list | tuple) else [given]:
        text = part.get("value") if isinstance(part, Mapping) and part.get("type", "text") == "text" else part
        if isinstance(text, str):
            yield text
