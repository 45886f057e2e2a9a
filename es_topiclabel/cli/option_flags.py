"""One flag for each field of the options model."""

import inspect
import json
import os
from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import Annotated, Any, Literal, get_args, get_origin

import typer
from pydantic.fields import FieldInfo

from es_topiclabel.base.errors import OptionError
from es_topiclabel.console.flag_groups import Command, replace_with_flags
from es_topiclabel.options import Options
from es_topiclabel.sources.files import read_text

SEARCH_OPTIONS = ("window", "count_all", "selected", "topic_aggs", "topics_by_relevance")
"""The options that mean nothing without a search."""
ENGINE_OPTIONS = SEARCH_OPTIONS[1:]
"""Those of them that also need an engine."""


def option_flags(without: Collection[str] = ()) -> Callable[[Command], Command]:
    """Give a command the options as flags. It receives those that the user set as its argument `options`."""
    fields = {name: field for name, field in Options.model_fields.items() if name not in without}
    flags = [flag for name, field in fields.items() for flag in _flags(name, field)]
    return partial(replace_with_flags, argument="options", flags=flags, gather=_options)


def _flags(name: str, field: FieldInfo) -> Iterator[inspect.Parameter]:
    kinds = _kinds(field)
    help = (field.description or "").replace("`", "")
    if tuple in kinds:
        form, explanation, _ = _LISTS.get(name, _NAMES)
        yield _flag(name, list[str] | None, f"{help} {explanation}", form)
        if bool in kinds:
            yield _flag(f"no_{name}", bool, f"Leave out the {name}.")
    elif dict in kinds:
        yield _flag(name, list[str] | None, f"{help} Repeat it, or give one JSON object.", "KEY=VALUE")
    elif bool in kinds:
        yield _flag(name, bool, help)
    else:
        default = "" if field.default is None else f" Default: {field.default}."
        choices = get_args(field.annotation) if get_origin(field.annotation) is Literal else ()
        yield _flag(name, kinds[0] | None, help + (f" One of: {', '.join(choices)}." if choices else "") + default)


def _kinds(field: FieldInfo) -> list[Any]:
    if get_origin(field.annotation) is Literal:
        return [str]
    members = get_args(field.annotation) if get_origin(field.annotation) not in (tuple, dict) else ()
    return [get_origin(member) or member for member in members or [field.annotation]]


def _flag(name: str, kind: Any, help: str, form: str | None = None) -> inspect.Parameter:
    option = typer.Option(f"--{name.replace('_', '-')}", help=help, metavar=form, rich_help_panel="Topics")
    default = False if kind is bool else None
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, option])


def _options(**flags: Any) -> dict[str, Any]:
    options: dict[str, Any] = {}
    for name, value in flags.items():
        if value is None or value is False or value == []:
            continue
        if name not in Options.model_fields:
            options[name.removeprefix("no_")] = False
        elif not isinstance(value, list):
            options[name] = value
        elif dict in _kinds(Options.model_fields[name]):
            options[name] = _mapping(name, value)
        else:
            *_, entries = _LISTS.get(name, _NAMES)
            options[name] = [entry for text in value for entry in entries(text)]
    return options


def _mapping(name: str, settings: list[str]) -> dict[str, Any]:
    """`k=2`, `wcc.k=2` and `{"k": 2}` as one dictionary."""
    mapping: dict[str, Any] = {}
    for setting in settings:
        key, equals, value = setting.partition("=")
        owner, dot, inner = key.partition(".")
        if isinstance(whole := _json_or_text(setting), dict):
            mapping |= whole
        elif not equals:
            raise OptionError(f"Invalid --{name} {setting!r}: write KEY=VALUE or a JSON object.")
        elif dot and isinstance(mapping.setdefault(owner, {}), dict):
            mapping[owner][inner] = _json_or_text(value)
        else:
            mapping[key] = _json_or_text(value)
    return mapping


def _json_or_text(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text


def _split_at_commas(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def _synonym_rules(text: str) -> list[str]:
    if ("," in text or "=>" in text) and not os.path.isfile(text):  # noqa: PTH113 - Path raises for a long rule.
        return [text]
    return [line for line in read_text(text).splitlines() if line.strip() and not line.lstrip().startswith("#")]


_NAMES = ("A,B", "", _split_at_commas)
_LISTS: dict[str, tuple[str, str, Callable[[str], list[str]]]] = {
    "banned_labels": ("LABEL", "Repeat it for more.", lambda label: [label]),
    "synonyms": ("RULE|FILE", "Give one rule, or a file of them.", _synonym_rules),
}
