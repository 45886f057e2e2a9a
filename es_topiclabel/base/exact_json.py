"""JSON that is read in order to be written again. Its numbers keep their digits, which a float would round."""

import json
import math
from typing import Any, Self

_encode = json.JSONEncoder(ensure_ascii=False, default=str).encode


class Spelt(float):
    """A number that remembers how it was written."""

    __slots__ = ("_text",)
    _text: str

    def __new__(cls, text: str) -> Self:
        number = super().__new__(cls, text)
        number._text = text
        return number

    def __repr__(self) -> str:
        return self._text


def _number(text: str) -> float:
    return plain if repr(plain := float(text)) == text else Spelt(text)


DECODER = json.JSONDecoder(strict=False, parse_float=_number, parse_constant=Spelt)


def loads(data: bytes) -> Any:
    return DECODER.decode(data.decode())


def dumps(value: object) -> bytes:
    """One line. Half a surrogate pair stays the escape that it was."""
    return _text(value).encode(errors="backslashreplace")


def _text(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join([f"{_encode(str(key))}: {_text(inner)}" for key, inner in value.items()]) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_text, value)) + "]"
    return (
        repr(value)
        if type(value) in (Spelt, int) or (type(value) is float and math.isfinite(value))
        else _encode(value)
    )
