"""A query's tree, as the page parsed it, run over the records of a file."""

from functools import cache
from typing import Any, Self

from pydantic import Field

from es_topiclabel.base.json_types import Json
from es_topiclabel.options import Model, Options
from es_topiclabel.server.parsing import encode, parse_object
from es_topiclabel.server.worker import Job
from es_topiclabel.sources.embedded import EmbeddedIndex
from es_topiclabel.sources.fields import resolve_field
from es_topiclabel.sources.records import as_records

Scores = dict[int, float]


class _Node(Model):
    text: str = ""
    field: str | None = None
    all: tuple[Self, ...] = Field((), max_length=100)
    any: tuple[Self, ...] = Field((), max_length=100)
    excluded: Self | None = Field(None, alias="not")


class _Search(Model):
    documents: list[dict[str, Any]]
    query: _Node
    fields: tuple[str, ...]


def search(job: Job, body: bytes, _: Json) -> bytes:
    """The positions of the matching records, best first."""
    request = _Search.parse(parse_object(body), "key")
    # One by one, since a file may be longer than a request to cluster.
    records = [record for document in request.documents for record in as_records([document])]
    chosen = tuple(Options.parse({"fields": request.fields}).boosts()) or ("*",)

    @cache
    def index_of(paths: tuple[str, ...]) -> EmbeddedIndex:
        fields = [field for path in paths for field in resolve_field(records, path, lambda *_: None)]
        return EmbeddedIndex(
            [{"text": [str(value) for field in fields for value in one.values(field)]} for one in records]
        )

    def scores(node: _Node) -> Scores:
        if node.excluded:
            return dict.fromkeys(range(len(records)) - scores(node.excluded).keys(), 0.0)
        if parts := [scores(part) for part in node.all or node.any]:
            matching = (set.intersection if node.all else set.union)(*map(set, parts))
            return {position: sum(part.get(position, 0) for part in parts) for position in matching}
        return index_of((node.field,) if node.field else chosen).matches(node.text)

    found = scores(request.query)
    return encode({"positions": sorted(found, key=lambda position: (-found[position], position))})
