"""Finds the compiled form of a package of loops. The build reads this file too, so it imports nothing of ours."""

import os
from hashlib import sha256
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.util import find_spec
from pathlib import Path

BUILDS = "es_topiclabel_compiled"
PLAIN_VARIABLE = "ES_TOPICLABEL_PLAIN_PYTHON"

uncompiled: list[str] = []
"""The modules of loops that run as plain Python."""


def build_of(source: Path) -> Path:
    """Its place among the builds. The folder is named for the source's content, so a stale build is never found."""
    return Path(sha256(source.read_bytes()).hexdigest()[:16], source.stem + EXTENSION_SUFFIXES[0])


def prefer_compiled(package_path: list[str]) -> None:
    """Put the builds of a package's modules before their source on its `__path__`."""
    builds = None if os.environ.get(PLAIN_VARIABLE) else find_spec(BUILDS)
    folders = list(builds.submodule_search_locations or ()) if builds else []
    for source in Path(package_path[0]).glob("[a-z]*.py"):
        if found := next(filter(Path.is_file, (folder / build_of(source) for folder in map(Path, folders))), None):
            package_path.insert(0, str(found.parent))
        else:
            uncompiled.append(source.stem)
