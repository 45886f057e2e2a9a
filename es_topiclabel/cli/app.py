"""Puts the commands together, and turns every failure into one message."""

import io
import logging
import os
import sys
from typing import Annotated

import typer

from es_topiclabel import __version__
from es_topiclabel.base.compiled import uncompiled
from es_topiclabel.base.errors import TopicLabelError
from es_topiclabel.cli.cluster import cluster
from es_topiclabel.cli.demo import demo
from es_topiclabel.cli.discover import discover
from es_topiclabel.cli.evaluate import evaluate
from es_topiclabel.cli.plugins import plugins
from es_topiclabel.cli.search import search
from es_topiclabel.cli.serve import serve
from es_topiclabel.cli.tag import tag
from es_topiclabel.cli.trends import trends
from es_topiclabel.console.terminal import report_error, show, warn
from es_topiclabel.topic_labeler import TopicLabeler

DEBUG_VARIABLE = "ES_TOPICLABEL_DEBUG"


def run() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    logging.lastResort = _LogsAsWarnings(logging.WARNING)
    try:
        topics = TopicLabeler()
        _build_app(topics)(prog_name="es-topiclabel", obj=topics)
    except Exception as error:
        if os.environ.get(DEBUG_VARIABLE):
            raise
        report_error(_message(error))
        sys.exit(1)


def _build_app(topics: TopicLabeler) -> typer.Typer:
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_root)
    for command in (demo, cluster, search, discover, tag, trends, serve, evaluate, plugins):
        # The engine may take minutes to count hundreds of topics over a whole index.
        defaults = {"request_timeout": 900} if command in (discover, tag, trends) else {}
        app.command(context_settings={"default_map": defaults})(command)
    topics.planner.registry.register_commands(app)
    return app


def _print_version(asked: bool) -> None:
    if asked:
        show(f"es-topiclabel {__version__} ({'plain Python' if uncompiled else 'compiled'})")
        raise typer.Exit


def _root(
    _: Annotated[bool, typer.Option("--version", help="Print the version.", callback=_print_version)] = False,
) -> None:
    """Turn search hits into a few well-named topics, and measure each name."""


def _message(error: Exception) -> str:
    if isinstance(error, TopicLabelError):
        return str(error)
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return f"Unexpected {type(error).__name__}: {error}. Set {DEBUG_VARIABLE}=1 to see where."


class _LogsAsWarnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        warn(record.getMessage())
