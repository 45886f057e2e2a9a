"""`es-topiclabel plugins`."""

from collections.abc import Mapping
from typing import Annotated, Any

import typer
from rich.table import Column, Table
from rich.text import Text

from es_topiclabel.console.terminal import print_json, printable, show


def plugins(
    context: typer.Context,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with each method's parameter schema.")] = False,
) -> None:
    """List the installed plugins and their methods."""
    installed = context.obj.plugins()
    if as_json:
        print_json(installed)
        return
    for plugin in installed:
        show(Text.assemble((printable(plugin["name"]), "bold"), (f" {printable(plugin['version'] or '')}", "dim")))
        if plugin["error"]:
            show(Text(f" Failed: {printable(plugin['error'])}", "red"))
        table = Table(Column(width=9), Column(min_width=18), "", box=None, show_header=False)
        for method in plugin["methods"]:
            table.add_row(Text(method["kind"], "dim"), Text(printable(method["name"]), "cyan"), _description(method))
        if plugin["methods"]:
            show(table)


def _description(method: Mapping[str, Any]) -> Text:
    text = Text(printable(method["description"]).replace("`", ""))
    if parameters := method["params"].get("properties"):
        defaults = (
            f"{name}={schema['default']}" if "default" in schema else name for name, schema in parameters.items()
        )
        text.append(f" ({printable(', '.join(defaults))})", "dim")
    return text
