"""External topic identification: names from a taxonomy. docs/taxonomies.md is the guide."""

from typing import TYPE_CHECKING, Any

from es_topiclabel.plugin import GeneralTaxonomy, Register, hookimpl
from es_topiclabel_external.clusterer import ByCategory
from es_topiclabel_external.general.shares import General
from es_topiclabel_external.labeler import External
from es_topiclabel_external.taxonomy import Concept, Taxonomy

if TYPE_CHECKING:
    from typer import Typer

__all__ = ["Concept", "Taxonomy", "build_taxonomy"]


def build_taxonomy(source: Any, *, progress: bool = False, **settings: Any) -> Taxonomy:
    """Learn a taxonomy from a file or folder, from dicts, or from an engine's client or URL with `index`.

    The settings are those of `es-topiclabel taxonomy build`. `progress` shows a bar if there is a terminal.
    """
    # Building loads scikit-learn, which no request needs.
    from es_topiclabel_external.building import build
    from es_topiclabel_external.settings import Settings

    return build(source, Settings.parse(settings, "setting"), progress)


@hookimpl
def register_methods(register: Register) -> None:
    register(External)
    register(ByCategory)


@hookimpl
def general_taxonomy() -> GeneralTaxonomy:
    return General()


@hookimpl
def register_commands(cli: "Typer") -> None:
    from es_topiclabel_external.commands import commands

    cli.add_typer(commands, name="taxonomy")
