"""`es-topiclabel demo`."""

import json
import sys
from dataclasses import replace
from typing import Annotated, Any
from urllib.parse import urlencode

import typer

from es_topiclabel.base.errors import OptionError
from es_topiclabel.cli.option_flags import ENGINE_OPTIONS, option_flags
from es_topiclabel.cli.output import Output, output_flags
from es_topiclabel.cli.search import search_file
from es_topiclabel.console.terminal import show
from es_topiclabel.options import OperatorOnly, Options
from es_topiclabel.sources import sample
from es_topiclabel.sources.files import Layout


@output_flags
@option_flags(without=ENGINE_OPTIONS)
def demo(
    context: typer.Context,
    words: Annotated[
        list[str] | None, typer.Argument(help=f"What to search for. Try: {', '.join(sample.QUERIES)}.")
    ] = None,
    web: Annotated[bool, typer.Option("--web", help="Open the workbench, where you can also drop in a file.")] = False,
    port: Annotated[int, typer.Option(help="The workbench's port.", min=0, max=65535)] = 8080,
    *,
    options: dict[str, Any],
    output: Output,
) -> None:
    """Search a small built-in sample. Needs no engine and no download."""
    query = " ".join(words) if words else options.get("query", sample.QUERIES[0])
    if web:
        context.obj.planner.plan(options)
        _serve_workbench(port, query, options)
        return
    output.check_targets(context)
    answer = search_file(context.obj, str(sample.PATH), Layout(), query, options)
    if not answer.hits:
        raise OptionError(f"The sample has nothing on {query!r}. Try: {', '.join(sample.QUERIES)}.")
    output.write(replace(answer, next_step="es-topiclabel cluster YOUR_FILE, or es-topiclabel demo --web"))


def _serve_workbench(port: int, query: str, options: dict[str, Any]) -> None:
    from es_topiclabel.server.running import run
    from es_topiclabel.server.settings import Settings

    # A page cannot name a file or a model, so such options become the server's defaults.
    local = {name: options.pop(name) for name in list(options) if OperatorOnly in Options.model_fields[name].metadata}
    state = {"source": "sample", "q": query} | ({"options": json.dumps(options)} if options else {})

    def announce(server: str) -> None:
        url = f"{server}/_topiclabel/?{urlencode(state)}"
        show(f"The workbench is at {url}\nPress Ctrl+C to stop it.", wrap=False)
        if sys.stdout.isatty():
            typer.launch(url)

    run(Settings(port=port, workers=1, log_level="warning", defaults=local), announce)
