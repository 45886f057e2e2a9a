"""The hooks. They only register things; a request then picks them by name."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import pluggy

from es_topiclabel.contract.methods import Method
from es_topiclabel.contract.subjects import GeneralTaxonomy

if TYPE_CHECKING:
    from typer import Typer

PROJECT = "es_topiclabel"
hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)

Register = Callable[[type[Method]], None]


@hookspec
def register_methods(register: Register) -> None:
    """Call `register` with each clusterer, labeler, measure and embedder class of the plugin."""


@hookspec
def general_taxonomy() -> GeneralTaxonomy:  # type: ignore[empty-body]
    """The broad subjects that all methods may draw on. The plugin that loads last and has this hook gives them."""


@hookspec
def register_commands(cli: "Typer") -> None:
    """Add commands to `es-topiclabel`. Called only by the command line."""
