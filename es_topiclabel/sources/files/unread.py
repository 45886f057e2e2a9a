"""Structured formats that are not read. Clustering their lines would give nonsense, so they are refused by name."""

import re
from typing import NamedTuple

from es_topiclabel.base.errors import InputError
from es_topiclabel.sources.files.streams import FORMATS


class _Format(NamedTuple):
    name: str
    suffixes: str
    start: str
    """An expression for how such a file starts, after any blank lines and comments."""
    advice: str = f"Save it as {FORMATS}."


_AS_RIS = "Export it as RIS or CSV."
_IN_A_FOLDER = "To cluster whole pages, name the folder that holds them."
_FORMATS = (
    _Format("HTML", ".html .htm .xhtml", r"(?i:<!doctype html|<html[\s>]|<table[\s>])", _IN_A_FOLDER),
    _Format("an RSS or Atom feed", ".rss .atom", r"(<\?.*\?>\s*)*<(rss|feed)[\s>]"),
    _Format(
        "XML, but not Carrot2's",
        ".xml .rdf .owl",
        r"<\?xml|<!DOCTYPE|<(?!(p|div|span|ul)\b)[\w:-]+( [^<>]*)?>\s*<[\w:-]+[\s>]",
    ),
    _Format("BibTeX", ".bib .bibtex", r"(.*\n){0,5}?@\w+\s*\{[^\n]*,\s*\w+\s*=", _AS_RIS),
    _Format("EndNote's tagged format", ".enw", r"%0 \w.*\n%\w ", _AS_RIS),
    _Format("RefWorks' tagged format", "", r"RT [A-Z].*\n[A-Z][A-Z\d] .*\n[A-Z][A-Z\d] ", _AS_RIS),
    _Format("a list of references with unknown tags", ".ris .nbib .ciw", r"TY  -|PMID-", _AS_RIS),
    _Format("YAML", ".yaml .yml", r"%YAML|(---\n)?(\w+:\n)? *- \w+:.*\n +\w+:"),
    _Format("TOML or INI", ".toml .ini", r"\[\[?[\w.-]+\]\]?\n\w+ *="),
    _Format("SQL", ".sql", r"(CREATE|DROP) TABLE |INSERT INTO |(?i:(create table|insert into) [^;]*\);)"),
    _Format("mail", ".mbox .eml", r"From \S+ +\w{3} \w{3} .*\n[\w-]+: |(From|Return-Path|Received): .*@.*\n[\w-]+: "),
    _Format("vCard or iCalendar", ".vcf .ics", r"BEGIN:V(CARD|CALENDAR)\n"),
    _Format("a subtitle file", ".srt .vtt", r"WEBVTT|\d+\n[\d:,]+ --> "),
    _Format("Turtle or N-Triples", ".ttl .nt .n3", r"@prefix \w*: |<\w+://\S+> <\w+://"),
    _Format("ARFF", ".arff", r"(?i:@relation )\S+\n"),
    _Format("RTF", ".rtf", r"\{\\rtf"),
    _Format("LaTeX", ".tex", r"\\documentclass"),
    _Format("PDF", ".pdf", r"%PDF-\d"),
)
_COMMENTS = r"(?:\s*+(?:#|--(?!-)|%(?=\s)|/\*).*+\n)*+\s*+"
_SAMPLE_CHARACTERS = 2_000


def refuse(start: str, suffix: str) -> None:
    """Raise if a file that starts so, or has this suffix, is in one of the formats."""
    for format in _FORMATS:
        if suffix in format.suffixes.split() or re.match(f"{_COMMENTS}(?:{format.start})", start[:_SAMPLE_CHARACTERS]):
            raise InputError(f"it is {format.name}. {format.advice}")
