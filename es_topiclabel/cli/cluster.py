"""`es-topiclabel cluster`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from es_topiclabel.base import limits
from es_topiclabel.base.errors import InputError
from es_topiclabel.cli.option_flags import SEARCH_OPTIONS, option_flags
from es_topiclabel.cli.output import Answer, Output, output_flags
from es_topiclabel.cli.source import layout_flags, read_with_progress
from es_topiclabel.console.terminal import note, progress
from es_topiclabel.sources.files import Layout, Original
from es_topiclabel.topic_labeler import TopicLabeler


@layout_flags
@output_flags
@option_flags(without=SEARCH_OPTIONS)
def cluster(
    context: typer.Context,
    file: Annotated[
        str, typer.Argument(help="CSV, xlsx, JSON, Parquet, references, a saved search, lines or a folder.")
    ] = "-",
    *,
    options: dict[str, Any],
    output: Output,
    layout: Layout,
) -> None:
    """Find the topics in a file, or in standard input."""
    topics: TopicLabeler = context.obj
    topics.planner.plan(options)  # A mistake is reported before a large file is read.
    output.check_targets(context)
    read = read_with_progress(file, layout)
    if len(documents := read.records) > limits.MAX_DOCUMENTS:
        too_many = f"{len(documents):,} documents, and the limit is {limits.MAX_DOCUMENTS:,}"
        raise InputError(f"Too many documents: {file} has {too_many}. 'es-topiclabel discover' takes any number.")
    with progress(f"Clustering {len(documents):,} documents"):
        result = topics.cluster(documents, **options)
    title, original = Path(file).name.strip("-") or "Topics", Original(file, layout, read.piped)
    output.write(Answer(result.to_dict(), documents, len(documents), title, read.row_numbers, original))
    if not options.get("fields") and not output.as_json and len(next(iter(documents), {})) > 1:
        note(f"The text was taken from {', '.join(map(repr, result.fields))}. To choose other columns, use --fields.")
