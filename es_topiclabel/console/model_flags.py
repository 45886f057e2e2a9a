"""One flag for each field of a model."""

import json
from collections.abc import Callable, Collection, Iterator, Mapping
from inspect import Parameter
from types import UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from es_topiclabel.base.errors import OptionError
from es_topiclabel.console.flags import Decorator, flag, flag_group


def _split_at_commas(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


class ListForm(NamedTuple):
    """How a list is written."""

    metavar: str = "A,B"
    help: str = ""
    entries: Callable[[str], list[str]] = _split_at_commas


def model_flags(
    model: type[BaseModel], panel: str, without: Collection[str] = (), lists: Mapping[str, ListForm] = {}
) -> Decorator:
    """Give a command the model's fields as flags. It receives those that the user set as its argument `options`."""
    fields = {name: field for name, field in model.model_fields.items() if name not in without}

    def parameter(name: str, kind: Any, help: str, metavar: str | None = None) -> Parameter:
        annotation = Annotated[kind | None, flag(panel, f"--{name.replace('_', '-')}", help, metavar)]
        return Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)

    def gather(**values: Any) -> dict[str, Any]:
        options: dict[str, Any] = {}
        for name, value in values.items():
            if isinstance(value, list) and dict in _kinds(fields[name].annotation):
                options[name] = _mapping(name, value)
            elif isinstance(value, list):
                options[name] = [entry for text in value for entry in lists.get(name, ListForm()).entries(text)]
            elif value is not None:
                options |= {name: value} if name in fields else {name.removeprefix("no_"): False}
        return options

    flags = (one for name, field in fields.items() for one in _flags(name, field, lists.get(name, ListForm())))
    return flag_group("options", gather, [parameter(*one) for one in flags])


def _flags(name: str, field: FieldInfo, form: ListForm) -> Iterator[tuple[Any, ...]]:
    """Each one's name, type, help and metavar."""
    kinds, help = _kinds(field.annotation), (field.description or "").replace("`", "")
    if tuple in kinds:
        default = ",".join(field.default) if isinstance(field.default, tuple) else ""
        yield name, list[str], f"{help} {form.help}" + f"Default: {default}." * bool(default), form.metavar
        if bool in kinds:
            yield f"no_{name}", bool, f"Leave out the {name}."
    elif dict in kinds:
        yield name, list[str], f"{help} Repeat it, or give one JSON object.", "KEY=VALUE"
    elif bool in kinds:
        yield name, bool, help
    else:
        choices = ", ".join(kind for kind in kinds if isinstance(kind, str))
        default = "" if field.default is None else f" Default: {field.default}."
        yield name, str if choices else kinds[0], help + f" One of: {choices}." * bool(choices) + default


def _kinds(annotation: Any) -> list[Any]:
    """The types of a union, with the strings of a `Literal` among them."""
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    if get_origin(annotation) in (UnionType, Union):
        return [kind for member in get_args(annotation) for kind in _kinds(member)]
    return [get_origin(annotation) or annotation]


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
