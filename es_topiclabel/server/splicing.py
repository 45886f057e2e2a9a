"""Adds to an engine's JSON reply while every value of its own keeps its spelling (`19.90`, 64-bit numbers)."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping

_GAP = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


def items(container: str) -> Iterator[str]:
    """The text of each element of an array, or of each key and value of an object."""
    end = len(container) - len(container.lstrip()) + 1
    while container[start := _GAP.match(container, end).end()] not in "]}":  # type: ignore[union-attr]
        end = _DECODER.raw_decode(container, start)[1]
        yield container[start:end]


def members(text: str) -> dict[str, str]:
    """The text of each value of an object."""
    parts = items(text)
    return {json.loads(key): value for key, value in zip(parts, parts, strict=True)}


def as_object(values: Mapping[str, str]) -> str:
    return "{" + ",".join(f"{json.dumps(key)}:{value}" for key, value in values.items()) + "}"


def as_array(values: Iterable[str]) -> str:
    return f"[{','.join(values)}]"


def with_topics(reply: str, topics: str) -> str:
    """A search reply with `ext.topiclabel`, beside anything that the engine put into `ext`."""
    if '"ext"' not in reply:
        head = reply.rstrip()[:-1].rstrip()
        return f'{head}{"" if head.endswith("{") else ","}"ext":{{"topiclabel":{topics}}}}}'
    top = members(reply)
    return as_object(top | {"ext": as_object(members(top.get("ext", "{}")) | {"topiclabel": topics})})
