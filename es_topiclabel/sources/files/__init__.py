"""The one reader of users' files. docs/files.md describes the formats."""

from es_topiclabel.sources.files.contents import File, Layout, Record
from es_topiclabel.sources.files.copies import Original, write_copy, write_table
from es_topiclabel.sources.files.reader import parse_file, read_file, read_records, stream_records
from es_topiclabel.sources.files.streams import read_text
from es_topiclabel.sources.files.writer import as_csv, write_records, write_rows, writer_for

__all__ = [
    "File",
    "Layout",
    "Original",
    "Record",
    "as_csv",
    "parse_file",
    "read_file",
    "read_records",
    "read_text",
    "stream_records",
    "write_copy",
    "write_records",
    "write_rows",
    "write_table",
    "writer_for",
]
