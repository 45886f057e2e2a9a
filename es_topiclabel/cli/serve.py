"""`es-topiclabel serve`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from es_topiclabel.base.errors import OptionError


def _flag(help: str, metavar: str | None = None) -> Any:
    return typer.Option(help=help, metavar=metavar, show_default=False)


def serve(
    upstream: Annotated[str | None, _flag("The engine. Without one, only posted documents are served.", "URL")] = None,
    host: Annotated[str | None, _flag("Where to listen; 127.0.0.1 by default.", "ADDRESS")] = None,
    port: Annotated[int | None, _flag("8080 by default.", "N")] = None,
    config: Annotated[
        Path | None, typer.Option(help="Settings in TOML.", metavar="FILE", envvar="ES_TOPICLABEL_CONFIG")
    ] = None,
    workers: Annotated[int | None, _flag("Clustering processes; one a core by default, up to 4.", "N")] = None,
    queue_size: Annotated[int | None, _flag("Requests that may wait for a worker; 64 by default.", "N")] = None,
    timeout_ms: Annotated[int | None, _flag("The default time for a search's topics; 5000.", "MS")] = None,
    max_timeout_ms: Annotated[int | None, _flag("The most that a request may ask for; 60000.", "MS")] = None,
    max_body_mb: Annotated[float | None, _flag("The largest search or upload, after gzip; 100.", "MB")] = None,
    body_timeout_ms: Annotated[int | None, _flag("How long an upload may stall; 20000.", "MS")] = None,
    cache_mb: Annotated[float | None, _flag("Memory for the topics of recent windows; 64. 0 is none.", "MB")] = None,
    taxonomy: Annotated[list[str] | None, _flag("A taxonomy that requests may name. Repeatable.", "NAME=FILE")] = None,
    topic_set: Annotated[list[str] | None, _flag("Topics that requests may name. Repeatable.", "NAME=FILE")] = None,
    templates: Annotated[Path | None, _flag("Carrot2 DCS templates.", "FOLDER")] = None,
    ca_certs: Annotated[Path | None, _flag("The authorities to trust for the engine, as PEM.", "FILE")] = None,
    insecure: Annotated[bool, typer.Option("--insecure", help="Do not verify the engine's certificate.")] = False,
    client_cert: Annotated[Path | None, _flag("A certificate to show the engine, for every caller.", "FILE")] = None,
    client_key: Annotated[Path | None, _flag("Its key.", "FILE")] = None,
    tls_cert: Annotated[Path | None, _flag("Serve HTTPS with this certificate.", "FILE")] = None,
    tls_key: Annotated[Path | None, _flag("Its key.", "FILE")] = None,
    log_level: Annotated[str | None, _flag("debug, info (the default), warning or error.", "LEVEL")] = None,
) -> None:
    """Stand in front of an engine, and add topics to the searches that ask for them.

    Each setting may also come from a variable, such as ES_TOPICLABEL_UPSTREAM, or from the TOML file.
    """
    given = {name: value for name, value in locals().items() if value is not None}
    from es_topiclabel.server.running import run
    from es_topiclabel.server.settings import Settings

    if given.pop("insecure"):
        given["verify_certs"] = False
    for flag, setting in (("taxonomy", "taxonomies"), ("topic_set", "topic_sets")):
        if named := given.pop(flag, None):
            given[setting] = dict(_name_and_file(flag, value) for value in named)
    run(Settings.load(given.pop("config", None), **given), _announce)


def _announce(url: str) -> None:
    """On standard output, since the log on standard error is all JSON."""
    typer.echo(f"Serving on {url}. The workbench is at {url}/_topiclabel/")


def _name_and_file(flag: str, value: str) -> tuple[str, str]:
    name, _, file = value.partition("=")
    if not (name and file):
        raise OptionError(f"--{flag.replace('_', '-')} takes NAME=FILE, not {value!r}.")
    return name, file
