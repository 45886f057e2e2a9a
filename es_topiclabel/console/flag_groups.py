"""Flags that several commands share."""

import functools
import inspect
from collections.abc import Callable, Iterable
from typing import Any

Command = Callable[..., None]


def replace_with_flags(
    command: Command, argument: str, flags: Iterable[inspect.Parameter], gather: Callable[..., object]
) -> Command:
    """`command` as typer should see it: with `flags` in place of `argument`, which gets `gather(**their values)`."""
    signature = inspect.signature(command, eval_str=True)
    own = [parameter for parameter in signature.parameters.values() if parameter.name != argument]
    added = [flag for flag in flags if flag.name not in signature.parameters]

    @functools.wraps(command)
    def with_flags(**values: Any) -> None:
        gathered = gather(**{flag.name: values.pop(flag.name) for flag in added})
        command(**values, **{argument: gathered})

    parameters = [parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY) for parameter in (*own, *added)]
    with_flags.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_flags.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return with_flags
