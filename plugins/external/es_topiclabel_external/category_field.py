"""The field that a taxonomy was learnt from, so that a search can filter on it."""

from collections.abc import Mapping, Set
from typing import Any, Self

from pydantic import BaseModel

from es_topiclabel_external.material import MAX_FILTER_VALUES, Path
from es_topiclabel_external.settings import Settings

LONGEST_KEYWORD = 256
"""The keyword fields that an engine maps by itself cannot find a longer value."""


class CategoryField(BaseModel, frozen=True):
    name: str
    list_is_path: bool
    values: list[tuple[Path, list[tuple[str, ...]]]]
    """For each category, what its documents hold: single values, or with `list_is_path` the steps of a path."""

    @classmethod
    def of(cls, stored: Mapping[Path, Set[tuple[str, ...]]], settings: Settings) -> Self:
        values = [(path, sorted(stored[path])) for path in sorted(stored)]
        name = settings.category_field.removesuffix(".keyword")
        return cls(name=name, list_is_path=settings.list_is_path, values=values)

    def filter_for(self, concept: Path) -> dict[str, Any] | None:
        """The values that the documents of a concept have `any` or `all` of; `None` if a filter would miss some."""
        held = [one for path, values in self.values if path[: len(concept)] == concept for one in values]
        if self.list_is_path:
            spellings = {steps[: len(concept)] for steps in held}
            rule, wanted = "all", list(spellings.pop()) if len(spellings) == 1 else []
        else:
            rule, wanted = "any", [value for values in held for value in values]
        if not wanted or len(held) > MAX_FILTER_VALUES or max(map(len, wanted)) > LONGEST_KEYWORD:
            return None
        return {"field": self.name, rule: wanted}
