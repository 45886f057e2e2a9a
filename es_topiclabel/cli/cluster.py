"""`es-topiclabel cluster`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from es_topiclabel.cli.option_flags import option_flags
from es_topiclabel.cli.output import Answer, Output, output_flags
from es_topiclabel.console.terminal import progress
from es_topiclabel.sources.files import Record, read_records
from es_topiclabel.topic_labeler import TopicLabeler

SEARCH_OPTIONS = ("window", "count_all")


@output_flags
@option_flags(without=SEARCH_OPTIONS)
def cluster(
    context: typer.Context,
    file: Annotated[
        str, typer.Argument(help="JSON, JSON Lines, a saved search response, CSV, TSV, xlsx, lines or a folder.")
    ] = "-",
    *,
    options: dict[str, Any],
    output: Output,
) -> None:
    """Find the topics in a file, or in standard input."""
    topics: TopicLabeler = context.obj
    topics.planner.plan(options)  # A mistake is reported before a large file is read.
    output.check_targets(file)
    documents = read_with_progress(file)
    with progress(f"Clustering {len(documents):,} documents"):
        result = topics.cluster(documents, **options)
    output.write(Answer(result.to_dict(), documents, len(documents), title=Path(file).name.strip("-") or "Topics"))


def read_with_progress(file: str) -> list[Record]:
    if file == "-" and typer.get_binary_stream("stdin").isatty():
        raise typer.BadParameter("Name a file, or pipe documents in.")
    with progress("Reading"):
        return read_records(file)
