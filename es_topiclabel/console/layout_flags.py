"""The flags that say where the table is in a file."""

import inspect
from typing import Annotated, Any

import typer

from es_topiclabel.console.flag_groups import Command, replace_with_flags
from es_topiclabel.sources.files import Layout


def layout_flags(command: Command) -> Command:
    """Give a command `--sheet` and `--header-row`. It receives them as its argument `layout`."""
    return replace_with_flags(command, "layout", inspect.signature(_layout).parameters.values(), _layout)


def _flag(name: str, help: str, metavar: str) -> Any:
    return typer.Option(name, help=help, metavar=metavar, rich_help_panel="File")


def _layout(
    sheet_name: Annotated[
        str | None, _flag("--sheet", "A workbook's sheet, by name or number. Default: the one with most text.", "NAME")
    ] = None,
    header_row: Annotated[
        int | None, _flag("--header-row", "The row with the columns' names, or 0 for none. Default: found.", "N")
    ] = None,
) -> Layout:
    return Layout(sheet_name, header_row)
