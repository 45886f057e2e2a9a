"""Flags that several commands share."""

import functools
import inspect
from collections.abc import Callable, Iterable
from typing import Any

import typer

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]


def flag(panel: str, name: str, help: str, metavar: str | None = None, **settings: Any) -> Any:
    return typer.Option(name, help=help, metavar=metavar, rich_help_panel=panel, **settings)


def flag_group(argument: str, gather: Callable[..., object], flags: Iterable[inspect.Parameter] = ()) -> Decorator:
    """Put flags in the place of a command's `argument`, which gets `gather(**their values)`.

    They are the parameters of `gather`, unless given.
    """
    group = list(flags or inspect.signature(gather).parameters.values())

    def decorate(command: Command) -> Command:
        own = inspect.signature(command, eval_str=True).parameters
        added = [one for one in group if one.name not in own]

        @functools.wraps(command, updated=())
        def with_flags(**values: Any) -> Any:
            gathered = gather(**{one.name: values.pop(one.name) for one in added})
            return command(**values, **{argument: gathered})

        parameters = [one.replace(kind=one.KEYWORD_ONLY) for one in (*own.values(), *added) if one.name != argument]
        with_flags.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        with_flags.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return with_flags

    return decorate
