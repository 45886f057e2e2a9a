"""A user's file: its records, its fields, and the same table with topics. These run in a worker."""

import hashlib
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pydantic import Base64Bytes, Field

from es_topiclabel import Result, tables
from es_topiclabel.base.json_types import Json
from es_topiclabel.options import Model
from es_topiclabel.server.parsing import encode, parse_object
from es_topiclabel.server.worker import Job
from es_topiclabel.sources.fields import prose_fields
from es_topiclabel.sources.files import File, Layout, Original, as_csv, parse_file, write_table
from es_topiclabel.sources.records import as_records


class _Upload(Model):
    data: Base64Bytes = b""
    name: str = "upload"
    sheet: str | None = None
    header_row: int | None = Field(None, ge=0)

    @property
    def layout(self) -> Layout:
        return Layout(sheet=self.sheet, header_row=self.header_row)

    def parsed(self, data: bytes, max_bytes: int, warnings: list[str]) -> File:
        return parse_file(data, self.name, self.layout, max_bytes=max_bytes, warn=warnings.append)


class _Export(Model):
    result: dict[str, Any]
    documents: list[dict[str, Any]] = Field(default_factory=list)
    file: _Upload | None = None


def records(job: Job, data: bytes, parameters: Json) -> bytes:
    warnings: list[str] = []
    file = _Upload.parse(parameters, "parameter").parsed(data, job.policy.settings.max_body_bytes, warnings)
    layout = {
        "sheets": file.sheets,
        "sheet": file.sheet,
        "header_row": file.header_row,
        "row_numbers": file.row_numbers,
    }
    digest = hashlib.sha256(data).hexdigest()[:12]
    return encode({"records": file.records, "warnings": warnings, "digest": digest, **layout})


def fields(job: Job, body: bytes, _: Json) -> bytes:
    """All fields of some documents, and those that would be clustered if none were named."""
    records = as_records(parse_object(body).get("documents", []))
    paths = dict.fromkeys(path for record in records for path, _ in record.paths())
    return encode({"all": list(paths), "prose": prose_fields(records, ())})


def table(job: Job, body: bytes, _: Json) -> bytes:
    """The file, or else the documents, as CSV with the result's topics."""
    export = _Export.parse(parse_object(body), "key")
    result = Result.from_dict(export.result).to_dict()
    if not (file := export.file):
        return as_csv(tables.with_topics(export.documents, result))
    numbers = file.parsed(file.data, job.policy.settings.max_body_bytes, []).row_numbers
    with TemporaryDirectory() as folder:
        write_table(Original(file.name, file.layout, file.data), path := Path(folder, "topics.csv"), result, numbers)
        return path.read_bytes()
