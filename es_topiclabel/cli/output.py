"""Where a result goes: the terminal, JSON, a sheet or a page."""

import csv
import inspect
import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from es_topiclabel import atomic, tables
from es_topiclabel.cli import tree
from es_topiclabel.console.flag_groups import Command, replace_with_flags
from es_topiclabel.console.terminal import print_json, show, warn
from es_topiclabel.errors import InputError, OptionError
from es_topiclabel.sources.records import as_records

# A search survives these as warnings, but at the command line there is nothing else to show.
_MISTAKES = ("unknown_field", "no_text", "clustering_failed")
_FORMULA_START = re.compile(r"^(?=\s*[=+\-@]|[\t\r])")


@dataclass(frozen=True)
class Answer:
    """A result's JSON form with the hits that it is about."""

    result: Mapping[str, Any]
    hits: Sequence[Mapping[str, Any]]
    total: int
    title: str

    def texts(self) -> list[dict[str, str]]:
        """For each hit, the text of each clustered field. No other field leaves through an export."""
        fields = self.result["fields"]
        return [{field: " · ".join(map(str, hit.values(field))) for field in fields} for hit in as_records(self.hits)]


def _flag(name: str, help: str, **settings: Any) -> Any:
    return typer.Option(name, help=help, rich_help_panel="Output", **settings)


@dataclass(frozen=True)
class Output:
    as_json: Annotated[bool, _flag("--json", "Print the result as JSON.")] = False
    examples: Annotated[int, _flag("--examples", "Show so many hits under each topic.", min=0, metavar="N")] = 0
    html: Annotated[Path | None, _flag("--html", "Also write one self-contained page.", metavar="FILE")] = None
    sheet: Annotated[Path | None, _flag("--csv", "Also write each hit with its topics.", metavar="FILE")] = None

    @property
    def needs_hits(self) -> bool:
        return bool(self.examples or self.html or self.sheet)

    def check_targets(self, *inputs: str) -> None:
        if self.html and self.sheet and self.html.resolve() == self.sheet.resolve():
            raise OptionError(f"--html and --csv both name {self.html}. Choose another name for one.")
        for target in filter(None, (self.html, self.sheet)):
            check_target(target, inputs)

    def write(self, answer: Answer) -> None:
        for warning, code in zip(answer.result["warnings"], answer.result["warning_codes"], strict=True):
            if code in _MISTAKES:
                raise InputError(warning.replace("the option 'fields'", "--fields"))
        texts = answer.texts() if self.needs_hits else []
        if self.html:
            _write_page(self.html, answer, texts)
        if self.sheet:
            _write_sheet(self.sheet, answer, texts)
        if self.as_json:
            print_json(answer.result)
            return
        for line in tree.lines(answer.result, answer.total, texts, self.examples):
            show(line, wrap=False)
        for warning in answer.result["warnings"]:
            warn(warning)


def check_target(target: Path, inputs: Sequence[str]) -> None:
    """Refuse a file that cannot or must not be written, before the work is done."""
    if target.is_dir() or not target.parent.is_dir():
        raise OptionError(f"{target} cannot be written: name a file in a folder that exists.")
    if target.exists() and any(Path(file).exists() and target.samefile(file) for file in inputs):
        raise OptionError(f"{target} is an input, and would be overwritten. Choose another name.")


def output_flags(command: Command) -> Command:
    """Give a command the output flags. It receives them as its argument `output`."""
    return replace_with_flags(command, "output", inspect.signature(Output).parameters.values(), Output)


def _write_page(path: Path, answer: Answer, texts: list[dict[str, str]]) -> None:
    from es_topiclabel.server.workbench.pages import report_page

    hits = [{"_id": hit.id, "_source": text} for hit, text in zip(as_records(answer.hits), texts, strict=True)]
    page = report_page(answer.title, {"result": answer.result, "hits": hits, "total": answer.total})
    atomic.write_text(path, page)


def _write_sheet(path: Path, answer: Answer, texts: list[dict[str, str]]) -> None:
    rows: list[Sequence[object]] = [(*tables.Assignment._fields, *answer.result["fields"])]
    rows += [(*row, *texts[row.position].values()) for row in tables.assignments(answer.result)]
    # Without the byte-order mark Excel does not read UTF-8.
    with atomic.replacing(path) as raw, io.TextIOWrapper(raw, "utf-8-sig", "replace", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_never_a_formula, row) for row in rows)


def _never_a_formula(cell: object) -> object:
    return _FORMULA_START.sub("'", cell) if isinstance(cell, str) else cell
