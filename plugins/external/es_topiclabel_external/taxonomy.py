"""A built taxonomy: its concepts, and the knowledge that finds them."""

import os
from collections.abc import Mapping
from dataclasses import field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import InstanceOf
from pydantic.dataclasses import dataclass

from es_topiclabel.plugin import InputError, OptionError, Request
from es_topiclabel_external import storage
from es_topiclabel_external.category_field import CategoryField
from es_topiclabel_external.knowledge import Knowledge

CACHED_TAXONOMIES = 8


class Concept(NamedTuple):
    """A node of the tree."""

    id: str
    """The source's own id, else the path."""
    path: tuple[str, ...]
    description: str
    documents: int
    """How many documents it was learnt from, those of its descendants included."""
    accuracy: float | None
    """The share of its held-out documents that were given to it or to a descendant."""

    @property
    def name(self) -> str:
        return self.path[-1]

    def to_dict(self) -> dict[str, Any]:
        return {"name": self.name, **self._asdict(), "path": list(self.path)}


@dataclass(frozen=True, eq=False)
class Taxonomy:
    """Made by `build_taxonomy` or `Taxonomy.load`. A request names its saved file in the option `taxonomy`."""

    concepts: tuple[Concept, ...] = field(repr=False)
    """Sorted by path, so each stands before its children."""
    accuracy: float | None
    """The share of held-out documents that were given exactly their category; `None` if there are only names."""
    held_out: int
    """How many documents `accuracy` rests on."""
    built_with: Mapping[str, Any]
    """The `embedder` and `languages`; with documents also the `classifier`, `selection` and `features`."""
    knowledge: InstanceOf[Knowledge] = field(repr=False)
    category_field: CategoryField | None = field(default=None, repr=False)
    """Where its documents had their categories; `None` for any other source."""
    notes: tuple[str, ...] = ()
    """Which documents the build left out, and why. They are not saved."""

    def __post_init__(self) -> None:
        paths = self.concept_at
        storage.require(() not in paths and all(len(path) == 1 or path[:-1] in paths for path in paths))
        storage.require("embedder" in self.built_with and isinstance(self.built_with["languages"], list))

    @staticmethod
    def load(path: str | os.PathLike[str]) -> "Taxonomy":
        """Raises `InputError` if the file is missing, damaged, or from a newer release."""
        return storage.load(path, Taxonomy)

    def save(self, path: str | os.PathLike[str]) -> None:
        """A reader sees the old file or the new one, never a part."""
        stored: dict[str, Any] = {"concepts": list(map(tuple, self.concepts))}
        stored["category_field"] = self.category_field and self.category_field.model_dump()
        storage.save(path, self._summary() | stored, self.knowledge)

    def to_dict(self) -> dict[str, Any]:
        """The summary and the concepts, as plain JSON values."""
        return self._summary() | {"concepts": [concept.to_dict() for concept in self.concepts]}

    def _summary(self) -> dict[str, Any]:
        return {"accuracy": self.accuracy, "held_out": self.held_out, "built_with": dict(self.built_with)}

    @cached_property
    def concept_at(self) -> dict[tuple[str, ...], Concept]:
        return {concept.path: concept for concept in self.concepts}


def taxonomy_of(request: Request) -> Taxonomy:
    """The one that a request names, loaded once for as long as its file stays the same."""
    path = request.options.taxonomy
    if not path:
        raise OptionError("Set the option 'taxonomy' to 'general', or to one made by `es-topiclabel taxonomy build`.")
    try:
        status = Path(path).stat()
        return _load(path, (status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    except (OSError, ValueError) as error:
        raise OptionError(f"Cannot read the taxonomy {path}: {getattr(error, 'strerror', error)}.") from None
    except InputError as error:
        raise OptionError(str(error)) from None


@lru_cache(CACHED_TAXONOMIES)
def _load(path: str, signature: tuple[int, ...]) -> Taxonomy:
    return Taxonomy.load(path)
