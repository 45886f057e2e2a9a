"""The general taxonomy: broad subjects, each with a description and cue words. It is model-written."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

GENERAL = "general"
"""Its name in the option `taxonomy`."""


class Subject(NamedTuple):
    id: str
    parent: str | None
    """The id of the broader subject. Its name is true of every text on this one."""
    name: str
    description: str
    """In English."""
    cues: tuple[str, ...]
    """Words and pairs of words that point to the subject, the most telling first."""
    language: str = "en"

    @property
    def path(self) -> tuple[str, ...]:
        """The names of its ancestors, and its own."""
        return (*(_by_id(self.language)[self.parent].path if self.parent else ()), self.name)


@cache
def general_subjects(language: str = "en") -> tuple[Subject, ...]:
    """The subjects that have a name and cues in this language. There may be none."""
    if language == "en":
        return tuple(
            Subject(key, entry.get("parent"), entry["name"], entry["about"], _listed(entry["cues"]))
            for file in sorted((files(__name__) / "subjects").iterdir(), key=str)
            for key, entry in tomllib.loads(file.read_text(encoding="utf-8")).items()
        )
    file = files(__name__) / "translations" / f"{language}.toml"
    if not file.is_file():
        return ()
    translated: dict[str, Any] = tomllib.loads(file.read_text(encoding="utf-8"))
    english = {subject.id: subject for subject in general_subjects()}

    def translated_ancestor(subject: Subject) -> str | None:
        parent = subject.parent
        return parent if parent is None or parent in translated else translated_ancestor(english[parent])

    return tuple(
        Subject(key, translated_ancestor(english[key]), name, english[key].description, _listed(cues), language)
        for key, (name, cues) in translated.items()
    )


@cache
def _by_id(language: str) -> dict[str, Subject]:
    return {subject.id: subject for subject in general_subjects(language)}


def _listed(cues: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(cue.strip() for cue in cues.split(",")))
