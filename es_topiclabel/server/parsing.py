"""JSON as the server reads and writes it."""

import json
from typing import Any, Self

import orjson

from es_topiclabel.base.errors import InputError, OptionError
from es_topiclabel.base.json_types import Json
from es_topiclabel.server import splicing
from es_topiclabel.server.refusals import RefusalError, too_large

MAX_NESTING = 200
# What the proxy's own process parses at most. No other request moves while the parser runs.
MAX_PARSED_BYTES = 8 * 2**20
MAX_PARSED_VALUES = 200_000
THREAD_FROM_BYTES = 256 * 1024
"""Less data than this is searched, joined or compressed in place."""


class _Spelled(float):
    """A number that is written back as it came. To a `query_string`, `1.10` is not `1.1`."""

    text: str

    def __new__(cls, text: str) -> Self:
        number = super().__new__(cls, text)
        number.text = text
        return number


def check_size(what: str, *texts: bytes) -> None:
    """Refuse texts that together would take long to parse."""
    if sum(map(len, texts)) > MAX_PARSED_BYTES:
        raise too_large(what, MAX_PARSED_BYTES)
    if sum(text.count(mark) for text in texts for mark in (b",", b"[", b"{")) > MAX_PARSED_VALUES:
        reason = f"{what} exceeds the limit of {MAX_PARSED_VALUES:,} JSON values."
        raise RefusalError(reason, 413, "content_too_long_exception")


def parse(data: bytes, *, comments: bool = False, keep_spelling: bool = False) -> Any:
    """A request's JSON. Outside a worker, `check_size` comes first."""
    too_deep = OptionError(f"The request nests deeper than {MAX_NESTING} levels.")
    text = splicing.without_comments(data) if comments and (b"/*" in data or b"//" in data) else data
    try:
        value = json.loads(text, parse_float=_Spelled, parse_int=_integer) if keep_spelling else json.loads(text)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise InputError(f"The request body is not JSON: {error}.") from None
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(MAX_NESTING):
        members = (node.values() if isinstance(node, dict) else node for node in level)
        if not (level := [member for each in members for member in each if isinstance(member, dict | list)]):
            return value
    raise too_deep


def parse_object(data: bytes, *, comments: bool = False, keep_spelling: bool = False) -> Json:
    if not isinstance(value := parse(data, comments=comments, keep_spelling=keep_spelling), dict):
        raise InputError("The request body must be a JSON object.")
    return value


def parse_search(data: bytes) -> Json:
    # The engines take some faulty UTF-8 that Python refuses.
    return parse_object(data.decode(errors="replace").encode(), comments=True, keep_spelling=True)


def beside_documents(data: bytes, *, comments: bool = False) -> Json:
    """A posted object without its `documents`, which only a worker may parse."""
    try:
        rest = splicing.without(data, member) if (member := splicing.find(data, "documents")) else data
    except ValueError:
        rest = data  # The parser says better what is wrong.
    check_size("Apart from its documents, the request", rest)
    return {key: value for key, value in parse_object(rest, comments=comments).items() if key != "documents"}


def encode(value: Any, pretty: bool = False) -> bytes:
    try:
        return orjson.dumps(value, _as_spelled, orjson.OPT_INDENT_2 if pretty else 0)
    except TypeError:  # Half a surrogate pair or a huge integer, both of which engines allow.
        return json.dumps(value, indent=2 if pretty else None).encode()


def _integer(text: str) -> int | _Spelled:
    return _Spelled(text) if text == "-0" else int(text)


def _as_spelled(value: object) -> orjson.Fragment:
    if not isinstance(value, _Spelled):
        raise TypeError
    return orjson.Fragment(value.text)
