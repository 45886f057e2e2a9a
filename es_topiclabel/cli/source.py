"""What a command reads: a file or an engine."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from es_topiclabel.base.errors import InputError, OptionError
from es_topiclabel.base.json_types import Json
from es_topiclabel.console.engine_flags import Connect, engine_flags
from es_topiclabel.console.flags import flag, flag_group
from es_topiclabel.console.terminal import progress
from es_topiclabel.sources.files import File, Layout, read_file, read_text

_URL = re.compile(r"\w+://|[\w.-]+:\d+(/|$)")
_WORDS = typer.Argument(help="""Only documents with all these words. '"a phrase" prefix* -word' works.""")
_BODY = typer.Option(help="A request with a query, in place of words.", metavar="JSON|FILE")
_SHEET = flag("File", "--sheet", "A workbook's sheet, by name or number. Default: the one with most text.", "NAME")
_HEADER_ROW = flag("File", "--header-row", "The row with the columns' names, or 0 for none. Default: found.", "N")


def _layout(
    sheet_name: Annotated[str | None, _SHEET] = None, header_row: Annotated[int | None, _HEADER_ROW] = None
) -> Layout:
    return Layout(sheet_name, header_row)


@dataclass(frozen=True)
class Source:
    location: Annotated[str, typer.Argument(help="An engine's URL, or a file of documents.", metavar="source")]
    layout: Layout
    connect: Connect
    words: Annotated[list[str] | None, _WORDS] = None
    index: Annotated[str | None, typer.Option(help="Indices, aliases or patterns. Default: all, except in tag.")] = None
    body: Annotated[str | None, _BODY] = None

    @property
    def title(self) -> str:
        return self.index or (Path(self.location).name.strip("-") if self._is_file else "")

    def is_engine(self, engine_only: dict[str, object]) -> bool:
        """Refuses flags that do not go with this kind of source. `engine_only` has the command's own, with values."""
        flags = {"--index": self.index, "--body": self.body, **engine_only}
        if self._is_file and (given := [flag for flag, value in flags.items() if value]):
            raise OptionError(f"Only an engine takes {' and '.join(given)}, and {self.location!r} is no URL.")
        if not self._is_file and self.layout != Layout():
            raise OptionError("--sheet and --header-row need a file, not a URL.")
        return not self._is_file

    def request(self, fields: Sequence[str] | None, query: str = "") -> Json:
        """The body that the user gave, or that of a search for the words, or else for those of `query`."""
        if self.words and self.body:
            raise OptionError("Give words to search for or --body, not both.")
        if self.body:
            return _given_request(self.body)
        if not (words := self.words or query.split()):
            return {"query": {"match_all": {}}}
        settings = {"default_operator": "and", "lenient": True, **({"fields": list(fields)} if fields else {})}
        return {"query": {"simple_query_string": {"query": " ".join(words), **settings}}}

    @property
    def _is_file(self) -> bool:
        return not _URL.match(self.location) or Path(self.location).exists()


layout_flags = flag_group("layout", _layout)
source_flags = flag_group("source", engine_flags(layout_flags(Source)))


def read_with_progress(file: str, layout: Layout) -> File:
    if file == "-" and typer.get_binary_stream("stdin").isatty():
        raise typer.BadParameter("Name a file, or pipe documents in.")
    with progress("Reading"):
        return read_file(file, layout)


def _given_request(body: str) -> Json:
    try:
        request = json.loads(body if body.lstrip().startswith(("{", "[")) else read_text(body))
    except ValueError as error:
        raise InputError(f"--body is not JSON: {error}.") from None
    if not isinstance(request, dict):
        raise InputError('--body must be a JSON object, such as {"query": {"match_all": {}}}.')
    return request
