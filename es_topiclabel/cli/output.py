"""Where a result goes: the terminal, JSON, a sheet or a page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.text import Text

from es_topiclabel import tables
from es_topiclabel.base import atomic
from es_topiclabel.base.atomic import check_target
from es_topiclabel.base.errors import InputError, OptionError
from es_topiclabel.cli import tree
from es_topiclabel.console.flags import flag, flag_group
from es_topiclabel.console.terminal import print_json, printable, show, warn
from es_topiclabel.sources.files import Original, write_records, write_rows, write_table, writer_for
from es_topiclabel.sources.records import as_records

# A search survives these as warnings, but at the command line there is nothing else to show.
_MISTAKES = ("unknown_field", "no_text", "clustering_failed")
_NO_INPUTS = ("out", "html", "sheet", "table", "words")
_BROWSE = "add --examples 3 to read some hits, or --html topics.html to browse them all"
_KEEP = "es-topiclabel discover SOURCE --out my.topics, for topics to keep and to tag with"


@dataclass(frozen=True)
class Answer:
    """A result's JSON form with the hits that it is about."""

    result: Mapping[str, Any]
    hits: Sequence[Mapping[str, Any]]
    total: int
    title: str
    row_numbers: Sequence[int] | None = None
    """Each hit's row in the user's file."""
    file: Original | None = None
    is_sample: bool = False
    """Whether the hits were drawn from a collection, and not ranked by a search."""
    next_step: str | None = None
    remarks: Sequence[str] = ()

    def texts(self) -> list[dict[str, str]]:
        """For each hit, the text of each clustered field."""
        fields = self.result["fields"]
        return [{field: " · ".join(map(str, hit.values(field))) for field in fields} for hit in as_records(self.hits)]


_flag = partial(flag, "Output")


@dataclass(frozen=True)
class Output:
    as_json: Annotated[bool, _flag("--json", "Print the result as JSON.")] = False
    examples: Annotated[int, _flag("--examples", "Show so many hits under each topic.", min=0, metavar="N")] = 0
    show_measures: Annotated[bool, _flag("--show-measures", "Also show the table of all measures.")] = False
    html: Annotated[Path | None, _flag("--html", "Also write one self-contained page.", metavar="FILE")] = None
    sheet: Annotated[Path | None, _flag("--csv", "Also write a row for each hit in each topic.", metavar="FILE")] = None
    table: Annotated[
        Path | None,
        _flag("--table", "Also write your own table with topics, as .csv, .xlsx or .jsonl.", metavar="FILE"),
    ] = None

    @property
    def needs_hits(self) -> bool:
        return bool(self.examples or self.html or self.sheet or self.table)

    def check_targets(self, context: typer.Context) -> None:
        named = (("--html", self.html), ("--csv", self.sheet), ("--table", self.table))
        targets = {flag: target for flag, target in named if target}
        for one, other in combinations(targets, 2):
            if targets[one].resolve() == targets[other].resolve():
                raise OptionError(f"{one} and {other} both name {targets[one]}. Choose another name for one.")
        for target in targets.values():
            check_target(target, inputs_of(context))
        if self.table:
            writer_for(self.table)

    def write(self, answer: Answer) -> None:
        for warning, code in zip(answer.result["warnings"], answer.result["warning_codes"], strict=True):
            if code in _MISTAKES:
                raise InputError(warning.replace("the option 'fields'", "--fields"))
        texts = answer.texts() if self.needs_hits else []
        if self.html:
            _write_page(self.html, answer, texts)
        if self.sheet:
            _write_sheet(self.sheet, answer, texts)
        if self.table:
            _write_table(self.table, answer)
        if self.as_json:
            print_json(answer.result)
            return
        lines = [*tree.lines(answer.result, answer.total, texts, self.examples, answer.is_sample)]
        lines += [Text(printable(remark)) for remark in answer.remarks]
        if answer.result["clusters"]:
            step = answer.next_step or (_KEEP if self.needs_hits else _BROWSE)
            lines += [*tree.measure_lines(answer.result, self.show_measures), Text(f"\nNext: {printable(step)}", "dim")]
        show(Text("\n").join(lines), wrap=False)
        for warning in answer.result["warnings"]:
            warn(warning)


output_flags = flag_group("output", Output)


def inputs_of(context: typer.Context, but: str = "") -> list[str]:
    """Whatever may name a file that is read. Many flags do: a topic set, synonyms, a request, a certificate."""
    given = [value for name, value in context.params.items() if name not in (*_NO_INPUTS, but)]
    return [str(one) for value in given for one in (value if isinstance(value, list | tuple) else [value]) if one]


def _write_page(path: Path, answer: Answer, texts: list[dict[str, str]]) -> None:
    from es_topiclabel.server.workbench.pages import saved_page

    hits = [{"_id": hit.id, "_source": text} for hit, text in zip(as_records(answer.hits), texts, strict=True)]
    about = {"total": answer.total, "row_numbers": answer.row_numbers, "is_sample": answer.is_sample}
    atomic.write_text(path, saved_page(answer.title, "report", {"result": answer.result, "hits": hits, **about}))


def _write_sheet(path: Path, answer: Answer, texts: list[dict[str, str]]) -> None:
    columns = list(tables.Assignment._fields)
    for field in answer.result["fields"]:
        columns.append(tables.unused_name(field, columns))
    rows = [(*row, *texts[row.position].values()) for row in tables.assignments(answer.result)]
    with atomic.replacing(path) as file:
        write_rows(file, [columns, *rows])


def _write_table(path: Path, answer: Answer) -> None:
    if answer.file:
        write_table(answer.file, path, answer.result, answer.row_numbers or ())
    else:
        write_records(path, tables.with_topics(answer.hits, answer.result))
    if answer.total > len(answer.hits):
        part, more = ("a sample of", "use 'es-topiclabel tag'") if answer.is_sample else ("the top", "raise --window")
        warn(f"{path} has {part} {len(answer.hits):,} of {answer.total:,} hits. To get more, {more}.")
