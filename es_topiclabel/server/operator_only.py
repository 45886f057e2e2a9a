"""Finds the values that only the operator may set: those of the fields marked `OperatorOnly`."""

from collections.abc import Iterator, Mapping
from typing import get_args

from pydantic import AliasChoices, AliasPath, BaseModel
from pydantic.fields import FieldInfo

from es_topiclabel.options import OperatorOnly


def marked_fields(model: type[BaseModel]) -> set[str]:
    return {name for name, field in model.model_fields.items() if _is_marked(field)}


def marked_in(model: type[BaseModel], values: Mapping[str, object]) -> set[str]:
    """The marked fields that `values` would set, in this model or in those inside it."""
    found = marked_fields(model) & values.keys()
    for name in values.keys() & model.model_fields.keys():
        if inner := set(_marked_inside(model.model_fields[name], ())):
            found |= {key for key in _keys(values[name]) if key in inner}
    return found


def _marked_inside(outer: FieldInfo, seen: tuple[type, ...]) -> Iterator[object]:
    for part in _parts(outer.annotation):
        if isinstance(part, type) and issubclass(part, BaseModel) and part not in seen:
            for name, field in part.model_fields.items():
                if _is_marked(field):
                    yield from (name, *_aliases(field.validation_alias))
                yield from _marked_inside(field, (*seen, part))


def _is_marked(field: FieldInfo) -> bool:
    parts = (*field.metadata, *_parts(field.annotation))
    return any(part is OperatorOnly or isinstance(part, OperatorOnly) for part in parts)


def _aliases(alias: str | AliasPath | AliasChoices | None) -> list[object]:
    if isinstance(alias, AliasChoices):
        return [name for choice in alias.choices for name in _aliases(choice)]
    return [alias.path[0] if isinstance(alias, AliasPath) else alias]


def _parts(annotation: object) -> list[object]:
    return [annotation, *(part for argument in get_args(annotation) for part in _parts(argument))]


def _keys(value: object) -> Iterator[str]:
    if isinstance(value, Mapping):
        yield from value
        value = list(value.values())
    if isinstance(value, list):
        for inner in value:
            yield from _keys(inner)
