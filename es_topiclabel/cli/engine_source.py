"""What the commands that take a file or an engine share."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from es_topiclabel.base.errors import InputError, OptionError
from es_topiclabel.base.json_types import Json
from es_topiclabel.sources.files import Layout, read_text

Source = Annotated[str, typer.Argument(help="An engine's URL, or a file of documents.")]
Words = Annotated[
    list[str] | None, typer.Argument(help="""Only documents with all these words. '"a phrase" prefix* -word' works.""")
]
Body = Annotated[str | None, typer.Option(help="A request with a query, in place of words.", metavar="JSON|FILE")]

_URL = re.compile(r"\w+://|[\w.-]+:\d+(/|$)")


def is_engine(source: str, layout: Layout, engine_only: dict[str, object]) -> bool:
    """Refuses flags that do not go with this kind of source. `engine_only` has those for engines, with their values."""
    if not _URL.match(source) or Path(source).exists():
        if given := [flag for flag, value in engine_only.items() if value]:
            raise OptionError(f"Only an engine takes {' and '.join(given)}, and {source!r} is no URL.")
        return False
    if layout != Layout():
        raise OptionError("--sheet and --header-row need a file, not a URL.")
    return True


def request_of(words: Sequence[str] | None, body: str | None, fields: Sequence[str] | None) -> Json:
    """The body of a search for the words, or the one that the user gave."""
    if words and body:
        raise OptionError("Give words to search for or --body, not both.")
    if body:
        return _given_request(body)
    if not words:
        return {"query": {"match_all": {}}}
    settings = {"default_operator": "and", "lenient": True, **({"fields": list(fields)} if fields else {})}
    return {"query": {"simple_query_string": {"query": " ".join(words), **settings}}}


def _given_request(body: str) -> Json:
    try:
        request = json.loads(body if body.lstrip().startswith(("{", "[")) else read_text(body))
    except ValueError as error:
        raise InputError(f"--body is not JSON: {error}.") from None
    if not isinstance(request, dict):
        raise InputError('--body must be a JSON object, such as {"query": {"match_all": {}}}.')
    return request
