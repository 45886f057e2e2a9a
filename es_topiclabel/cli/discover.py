"""`es-topiclabel discover`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from es_topiclabel.base import limits
from es_topiclabel.base.atomic import check_target
from es_topiclabel.base.errors import OptionError
from es_topiclabel.cli.option_flags import SEARCH_OPTIONS, option_flags
from es_topiclabel.cli.output import Answer, Output, inputs_of, output_flags
from es_topiclabel.cli.source import Source, source_flags
from es_topiclabel.collection.discovery import Discoverer
from es_topiclabel.collection.sampling import file_records
from es_topiclabel.console.terminal import progress
from es_topiclabel.topics import TopicSet


@source_flags
@output_flags
@option_flags(without=(*SEARCH_OPTIONS, "keep_topics", "overview"))
def discover(
    context: typer.Context,
    source: Source,
    out: Annotated[Path | None, typer.Option(help="Save the topics, for --topics and tag.", metavar="FILE")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file that --out names.")] = False,
    sample_size: Annotated[
        int, typer.Option(help="The most documents to learn from.", metavar="N")
    ] = limits.MAX_DOCUMENTS,
    *,
    options: dict[str, Any],
    output: Output,
) -> None:
    """Find the topics of a whole index, or of a file of any length, and keep them. --topics refreshes a set."""
    discoverer = Discoverer(context.obj.planner, options, sample_size)
    _check_targets(context, out, output)
    if out and out.is_file() and out.stat().st_size and not force:
        raise OptionError(f"{out} exists, and would be replaced. Choose another name, or add --force.")
    if source.is_engine({"words": source.words}):
        request = source.request(options.get("fields"))
        with source.connect(source.location) as client, progress("Discovering"):
            found = discoverer.in_index(client, source.index, request)
    else:
        with progress("Discovering") as advance:
            found = discoverer.in_documents(file_records(source.location, source.layout), advance)
    if out:
        found.topic_set.save(out)
    step = f"es-topiclabel tag SOURCE --topics {out} --field topic" if out else "add --out my.topics to keep them"
    about = found.result.to_dict(), found.sample, found.total, source.title or "Topics"
    output.write(Answer(*about, is_sample=True, next_step=step, remarks=_changes(found.topic_set)))


def _changes(topic_set: TopicSet) -> list[str]:
    if not (changes := topic_set.changes):
        return []
    new, faded = (", ".join(topic_set[key].label for key in keys) or "none" for keys in (changes.new, changes.faded))
    return [f"New: {new}", f"Faded: {faded}", f"Documents moved: {changes.moved:,}"]


def _check_targets(context: typer.Context, out: Path | None, output: Output) -> None:
    if output.table:
        raise OptionError("'discover' reads a sample. For your whole table with topics, use --out and then 'tag'.")
    output.check_targets(context)
    if out:
        check_target(out, inputs_of(context, but="topics"))
        if out.resolve() in [target.resolve() for target in (output.html, output.sheet) if target]:
            raise OptionError(f"--out and another flag both name {out}. Choose another name for one.")
