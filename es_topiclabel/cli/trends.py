"""`es-topiclabel trends`."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer
from rich.cells import cell_len, set_cell_size
from rich.text import Text

from es_topiclabel.base import atomic
from es_topiclabel.cli.option_flags import option_flags
from es_topiclabel.cli.output import Output
from es_topiclabel.cli.source import Source, source_flags
from es_topiclabel.collection.sampling import file_records
from es_topiclabel.console.terminal import print_json, printable, progress, show, warn
from es_topiclabel.options import Options
from es_topiclabel.search.tag_record import DECIDING_OPTIONS
from es_topiclabel.sources.files import write_rows
from es_topiclabel.sources.records import as_records
from es_topiclabel.trends.counting import TrendCounter
from es_topiclabel.trends.dates import INTERVALS
from es_topiclabel.trends.result import Trends

PAGE_DOCUMENTS, PAGE_CHARACTERS = 20_000, 500
MOST_BARS, LABEL_WIDTH = 24, 32
_BARS = "▁▂▃▄▅▆▇█"
_STYLES = {"new": "bold green", "growing": "green", "steady": "dim", "fading": "red"}
_ORDER = typer.Option("--day-first/--month-first", help="How to read 03/02/2025. Default: as the other dates show.")


@source_flags
@option_flags(without=Options.model_fields.keys() - {"topics", "depth", *DECIDING_OPTIONS})
def trends(
    context: typer.Context,
    source: Source,
    time: Annotated[str, typer.Option(help="The field, or the column, with the dates.", metavar="NAME")] = "created",
    interval: Annotated[str, typer.Option(help="The length of a period.", metavar="|".join(INTERVALS))] = "month",
    day_first: Annotated[bool | None, _ORDER] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the trends as JSON.")] = False,
    html: Annotated[Path | None, typer.Option(help="Also write one self-contained page.", metavar="FILE")] = None,
    sheet: Annotated[
        Path | None, typer.Option("--csv", help="Also write a row for each topic.", metavar="FILE")
    ] = None,
    *,
    options: dict[str, Any],
) -> None:
    """Count a set's topics in each period, and say which are new, growing, steady or fading."""
    counter = TrendCounter(context.obj.planner, options, time, interval, day_first, PAGE_DOCUMENTS if html else 0)
    Output(html=html, sheet=sheet).check_targets(context)
    if source.is_engine({"words": source.words}):
        with source.connect(source.location) as client, progress("Counting"):
            found = counter.in_index(client, source.index, source.request(counter.fields))
    else:
        with progress("Counting") as advance:
            found = counter.in_documents(file_records(source.location, source.layout), advance)
    if html:
        atomic.write_text(html, _page(source.title or "Trends", found, counter))
    if sheet:
        with atomic.replacing(sheet) as file:
            rows = [(one.key, one.label, one.trend, one.since, *one.counts) for one in found.topics]
            header, totals = ("key", "label", "trend", "since"), ("_all", "All documents", None, None)
            write_rows(file, [(*header, *found.periods), *rows, (*totals, *found.totals)])
    if as_json:
        print_json(found.to_dict())
        return
    for line in _lines(found):
        show(line, wrap=False)
    for warning in found.warnings.values():
        warn(warning)


def _page(title: str, found: Trends, counter: TrendCounter) -> str:
    from es_topiclabel.server.workbench.pages import saved_page

    def hits(documents: list[Any]) -> Iterator[dict[str, Any]]:
        for one in as_records(documents):
            texts = {name: " · ".join(map(str, one.values(name)))[:PAGE_CHARACTERS] for name in counter.fields}
            yield {"_id": one.id, "_source": texts}

    kept = [[list(hits(counter.examples[one.key, start])) for start in found.edges[:-1]] for one in found.topics]
    return saved_page(title, "trends-report", {"trends": found.to_dict(), "fields": counter.fields, "hits": kept})


def _lines(found: Trends) -> Iterator[Text]:
    tally = ", ".join(f"{count} {trend}" for trend, count in Counter(one.trend for one in found.topics).items())
    span = f"{found.periods[0]} to {found.periods[-1]}"
    yield Text(f"{sum(found.totals):,} documents by {found.interval}, {span}: {tally or 'no topics'}\n")
    width = min(max((cell_len(one.label) for one in found.topics), default=0), LABEL_WIDTH)
    bars = np.arange(0, len(found.periods), -(-len(found.periods) // MOST_BARS))
    totals = np.add.reduceat(found.totals, bars)
    # The share of a handful of documents would dwarf the others, or read as a fall.
    is_shown = totals >= np.median(totals[totals > 0]) / 10
    for topic in found.topics:
        shares = np.add.reduceat(topic.counts, bars) / totals.clip(1) * is_shown
        heights = (shares / (shares.max() or 1) * (len(_BARS) - 1)).round().astype(int)
        line = "".join(_BARS[height] if shown else "·" for height, shown in zip(heights, is_shown, strict=True))
        change = topic.since and f" since {topic.since}: {topic.share_before:.1%} → {topic.share_since:.1%}"
        start = f"{set_cell_size(printable(topic.label), width)}  {line} {sum(topic.counts):>9,}  "
        yield Text.assemble(start, (topic.trend, _STYLES[topic.trend]), change or "")
