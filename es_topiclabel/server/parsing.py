"""JSON as the server reads and writes it."""

import json
from contextlib import suppress
from typing import Any

import msgspec

from es_topiclabel.base.errors import InputError, OptionError
from es_topiclabel.base.json_types import Json
from es_topiclabel.server import splicing
from es_topiclabel.server.refusals import RefusalError, too_large

MAX_NESTING = 200
TOO_DEEP = f"The request nests deeper than {MAX_NESTING} levels."
# What the proxy's own process parses at most. No other request moves while the parser runs.
MAX_PARSED_BYTES = 8 * 2**20
MAX_PARSED_VALUES = 200_000
THREAD_FROM_BYTES = 256 * 1024
"""Less data than this is searched or compressed in place."""


def check_size(what: str, *texts: bytes) -> None:
    """Refuse texts that together would take long to parse."""
    if sum(map(len, texts)) > MAX_PARSED_BYTES:
        raise too_large(what, MAX_PARSED_BYTES)
    if sum(text.count(mark) for text in texts for mark in (b",", b"[", b"{")) > MAX_PARSED_VALUES:
        reason = f"{what} exceeds the limit of {MAX_PARSED_VALUES:,} JSON values."
        raise RefusalError(reason, 413, "content_too_long_exception")


def parse_object(data: bytes | str, **hooks: Any) -> Json:
    """A request's JSON. Outside a worker, `check_size` comes first."""
    try:
        value = json.loads(data, **hooks)
    except RecursionError:
        raise OptionError(TOO_DEEP) from None
    except ValueError as error:
        raise InputError(f"The request body is not JSON: {error}.") from None
    if not isinstance(value, dict):
        raise InputError("The request body must be a JSON object.")
    level: list[Any] = [value]
    for _ in range(MAX_NESTING):
        members = (node.values() if isinstance(node, dict) else node for node in level)
        if not (level := [member for each in members for member in each if isinstance(member, dict | list)]):
            return value
    raise OptionError(TOO_DEEP)


def as_engines_read(data: bytes) -> str:
    """They take comments, and some faulty UTF-8."""
    return splicing.without_comments(data).decode(errors="replace")


def parse_search(data: bytes) -> Json:
    """Its numbers are written back as they came. To a `query_string`, `1.10` is not `1.1`."""
    return parse_object(as_engines_read(data), parse_float=msgspec.Raw, parse_int=_integer)


def _integer(text: str) -> int | msgspec.Raw:
    return msgspec.Raw(text) if text == "-0" else int(text)


def beside_documents(data: bytes) -> Json:
    """A posted object without its `documents`, which only a worker may parse."""
    with suppress(ValueError, RecursionError):  # The parser says better what is wrong.
        data = splicing.without(data, "documents")
    check_size("Apart from its documents, the request", data)
    return {key: value for key, value in parse_object(data).items() if key != "documents"}


def encode(value: Any, pretty: bool = False) -> bytes:
    try:
        text = msgspec.json.encode(value)
    except (TypeError, UnicodeEncodeError):  # A NumPy float, or half a surrogate pair, which engines allow.
        return json.dumps(value, indent=2 if pretty else None, default=msgspec.json.decode).encode()
    return msgspec.json.format(text) if pretty else text
