"""`es-topiclabel tag`."""

from collections import deque
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from es_topiclabel.base.atomic import check_target
from es_topiclabel.base.errors import OptionError
from es_topiclabel.cli.option_flags import option_flags
from es_topiclabel.cli.output import inputs_of
from es_topiclabel.cli.source import Source, source_flags
from es_topiclabel.collection.engine import Engine
from es_topiclabel.collection.tagging import PAGE_SIZE, IndexTagging, Slice
from es_topiclabel.collection.tags import Tagger
from es_topiclabel.console.terminal import print_json, printable, progress, report_error, show, warn
from es_topiclabel.options import Options
from es_topiclabel.search.tag_record import DECIDING_OPTIONS
from es_topiclabel.sources.files import stream_records, write_copy, writer_for
from es_topiclabel.topics import OTHER_KEY

MOST_TAGS_SHOWN = 15


@source_flags
@option_flags(without=Options.model_fields.keys() - {"topics", "depth", *DECIDING_OPTIONS})
def tag(
    context: typer.Context,
    source: Source,
    field: Annotated[str, typer.Option(help="The keyword field, or the column, to write.", metavar="NAME")],
    out: Annotated[Path | None, typer.Option(help="For a file, its copy with the tags.", metavar="FILE")] = None,
    keys: Annotated[bool, typer.Option("--keys", help="Write the topics' keys in place of their labels.")] = False,
    retag: Annotated[bool, typer.Option("--retag", help="Also check documents that have a tag of this set.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace values that are not known to be tags.")] = False,
    share: Annotated[str | None, typer.Option("--slice", help="Tag one of several parts.", metavar="2/8")] = None,
    batch_size: Annotated[int, typer.Option(help="Documents in one request.", min=1, max=9_000)] = PAGE_SIZE,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only report what would be written.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
    *,
    options: dict[str, Any],
) -> None:
    """Write each document's topic into a field of an index, or into a copy of a file. Run it again to resume."""
    plan = context.obj.planner.plan(options | {"measures": False})
    tagger = Tagger(plan, field, keys=keys, retag=retag, force=force)
    if source.is_engine({"words": source.words, "--slice": share}):
        if out or not source.index:
            raise OptionError("An engine's documents are tagged in place: give --index, and no --out.")
        if set(request := source.request(tagger.text_fields)) != {"query"}:
            raise OptionError("The body of 'tag' takes a 'query', and nothing else.")
        with source.connect(source.location) as client:
            job = IndexTagging(Engine(client), source.index, tagger, dry_run=dry_run)
            job.run(request["query"], _slice(share), batch_size, partial(progress, "Tagging"))
    else:
        _tag_file(context, source, tagger, out, dry_run)
    _report(tagger, dry_run, as_json)


def _tag_file(context: typer.Context, source: Source, tagger: Tagger, out: Path | None, dry_run: bool) -> None:
    if out:
        check_target(out, inputs_of(context))
        writer_for(out)
    elif not dry_run:
        raise OptionError("A file is tagged in a copy: name it with --out.")
    with progress("Tagging") as advance:
        if out and not dry_run:
            write_copy(source.location, source.layout, out, partial(tagger.tagged_records, advance=advance))
        else:
            deque(tagger.tagged_records(enumerate(stream_records(source.location, source.layout)), advance), maxlen=0)


def _slice(text: str | None) -> Slice:
    number, _, parts = (text or "1/1").partition("/")
    if not (number.isdecimal() and parts.isdecimal() and 1 <= int(number) <= int(parts)):
        raise OptionError(f"Invalid --slice {text!r}: write 2/8 for the second of eight parts.")
    return Slice(int(number), int(parts))


def _report(tagger: Tagger, dry_run: bool, as_json: bool) -> None:
    tally, assigner = tagger.tally, tagger.assigner
    if as_json:
        print_json(vars(tally) | {"tags": dict(tally.tags.most_common()), "stale": assigner.is_stale})
    else:
        others = {"had their tag already": tally.skipped, "were deleted": tally.deleted, "failed": tally.failed}
        rest = "".join(f"; {count:,} {what}" for what, count in others.items() if count)
        show(f"{'Would tag' if dry_run else 'Tagged'} {tally.tagged:,} documents{rest}.", wrap=False)
        for name, count in tally.tags.most_common(MOST_TAGS_SHOWN):
            show(f"{count:>12,}  {printable(name)}", wrap=False)
        if len(tally.tags) > MOST_TAGS_SHOWN:
            show(f"{'':12}  and {len(tally.tags) - MOST_TAGS_SHOWN:,} more")
    for code, warning in assigner.warnings.items():
        # These are about one batch.
        if code not in ("stale_topics", "unknown_field", "text_cut"):
            warn(warning)
    if assigner.is_stale:
        left, total = assigner.counts[()], assigner.counts.total()
        warn(f"{left:,} of {total:,} documents fit no topic ({OTHER_KEY}). The set may be out of date.")
    for failure in tally.failures:
        report_error(f"Document {failure['id']} of {failure['index']} was not tagged: {failure['reason']}.")
    if tally.failed:
        raise typer.Exit(1)
