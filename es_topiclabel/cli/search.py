"""`es-topiclabel search`."""

import json
import re
from pathlib import Path
from typing import Annotated, Any

import typer

from es_topiclabel.cli.cluster import read_with_progress
from es_topiclabel.cli.option_flags import ENGINE_OPTIONS, option_flags
from es_topiclabel.cli.output import Answer, Output, output_flags
from es_topiclabel.console.engine_flags import Connect, engine_flags
from es_topiclabel.console.layout_flags import layout_flags
from es_topiclabel.console.terminal import progress
from es_topiclabel.errors import InputError, OptionError
from es_topiclabel.search.plan import take_options
from es_topiclabel.sources.embedded import EmbeddedIndex
from es_topiclabel.sources.files import Layout, read_text
from es_topiclabel.topic_labeler import TopicLabeler

_URL = re.compile(r"\w+://|[\w.-]+:\d+(/|$)")


@engine_flags
@layout_flags
@output_flags
@option_flags()
def search(
    context: typer.Context,
    source: Annotated[str, typer.Argument(help="An engine's URL, or a file of documents.")],
    words: Annotated[
        list[str] | None, typer.Argument(help="""All must match. '"a phrase" prefix* -word' works too.""")
    ] = None,
    index: Annotated[str | None, typer.Option(help="Indices, aliases or patterns. Default: all.")] = None,
    body: Annotated[
        str | None, typer.Option(help="A search request to send in place of words.", metavar="JSON|FILE")
    ] = None,
    *,
    options: dict[str, Any],
    output: Output,
    layout: Layout,
    connect: Connect,
) -> None:
    """Search Elasticsearch, OpenSearch or a file, and find the topics in the top hits."""
    topics: TopicLabeler = context.obj
    topics.planner.plan(options)  # A mistake is reported before a large file is read.
    output.check_targets(source)
    if words and body:
        raise OptionError("Give words to search for or --body, not both.")
    query = " ".join(words) if words else options.get("query", "")
    if not _URL.match(source) or Path(source).exists():
        if index or body or options.keys() & ENGINE_OPTIONS:
            flags = ", ".join(f"--{name.replace('_', '-')}" for name in ENGINE_OPTIONS)
            raise OptionError(f"--index, --body, {flags} need an engine, and {source!r} is no URL.")
        output.write(search_file(topics, source, layout, query, options))
        return
    if layout != Layout():
        raise OptionError(f"--sheet and --header-row need a file, and {source!r} is a URL.")
    request: dict[str, Any] = _given_request(body) if body else {"query": _match(query, options.get("fields"))}
    request.setdefault("track_total_hits", True)
    request, in_body = take_options(request)
    options = in_body | options if isinstance(in_body, dict) else options
    request["size"] = topics.planner.plan(options).options.window if output.needs_hits else 0
    with connect(source) as client, progress("Searching"):
        reply = topics.search(client, index=index, body=request, **options)
    total = reply["hits"].get("total", {}).get("value", 0)
    output.write(Answer(reply["ext"]["topiclabel"], reply["hits"]["hits"], total, title=query or index or "Topics"))


def search_file(topics: TopicLabeler, file: str, layout: Layout, query: str, options: dict[str, Any]) -> Answer:
    read = read_with_progress(file, layout)
    with progress("Searching"):
        index = EmbeddedIndex(read.records)
        hits = index.search(query, topics.planner.plan(options).options.window)["hits"]
        result = topics.cluster(hits["hits"], **{"query": query, **options})
    places = list(index.matches(query))[: len(hits["hits"])]
    records, rows = [read.records[at] for at in places], [read.row_numbers[at] for at in places]
    return Answer(result.to_dict(), hits["hits"], hits["total"]["value"], query or Path(file).name, rows, records)


def _match(query: str, fields: list[str] | None) -> dict[str, Any]:
    if not query:
        return {"match_all": {}}
    searched = {"fields": fields} if fields else {}
    return {"simple_query_string": {"query": query, "default_operator": "and", "lenient": True, **searched}}


def _given_request(body: str) -> dict[str, Any]:
    try:
        request = json.loads(body if body.lstrip().startswith(("{", "[")) else read_text(body))
    except ValueError as error:
        raise InputError(f"--body is not JSON: {error}.") from None
    if not isinstance(request, dict):
        raise InputError('--body must be a JSON object, such as {"query": {"match_all": {}}}.')
    request.pop("from", None)  # The window always starts at the best hit.
    return request
