"""The one reader of users' files. docs/files.md describes the formats."""

from es_topiclabel.sources.files.reader import Record, parse_records, read_records, read_text

__all__ = ["Record", "parse_records", "read_records", "read_text"]
