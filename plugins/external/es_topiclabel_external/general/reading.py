"""The subjects as their files give them."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from es_topiclabel.plugin import Subject

FOLDER = files("es_topiclabel_external.general")


@cache
def subjects_in(language: str) -> tuple[Subject, ...]:
    """The subjects that have a name and cues in this language. There may be none."""
    english = _english()
    if language == "en":
        own = {key: (entry["name"], entry["cues"]) for key, entry in english.items()}
    else:
        file = FOLDER / "translations" / f"{language}.toml"
        own = tomllib.loads(file.read_text(encoding="utf-8")) if file.is_file() else {}

    def ancestors(key: str) -> list[str]:
        """Those that this language has, the broadest first."""
        parent = english[key].get("parent")
        return [*ancestors(parent), *[parent] * (parent in own)] if parent else []

    subjects = []
    for key, (name, cues) in own.items():
        above, listed = ancestors(key), tuple(dict.fromkeys(map(str.strip, cues.split(","))))
        path = (*(own[one][0] for one in above), name)
        subjects.append(Subject(key, above[-1] if above else None, name, english[key]["about"], listed, path))
    return tuple(subjects)


@cache
def _english() -> dict[str, Any]:
    texts = (file.read_text(encoding="utf-8") for file in sorted((FOLDER / "subjects").iterdir(), key=str))
    return {key: entry for text in texts for key, entry in tomllib.loads(text).items()}
