"""Result lists, from a file of such lists or from single documents. Judgments are optional."""

import random
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from es_topiclabel.base import limits
from es_topiclabel.base.errors import InputError, unknown
from es_topiclabel.sources.files import read_records
from es_topiclabel.sources.records import HIT_SECTIONS, Record, as_records

CATEGORY_FIELD, KEYWORDS_FIELD = "category", "keywords"
_KEYWORD_BREAK = re.compile(r"[,;|\n]")

Document = dict[str, Any]


@dataclass(frozen=True)
class Topic:
    name: str
    positions: Sequence[int]


@dataclass(frozen=True)
class Case:
    """One result list. Its documents no longer hold the judgments, so no method can read the answers."""

    id: str
    documents: Sequence[Document]
    topics: Sequence[Topic]
    keywords: Sequence[Sequence[str]]
    """For each document."""
    options: Mapping[str, str]
    """The list's own query and language."""


@dataclass(frozen=True)
class Suite:
    name: str
    cases: Sequence[Case]


@dataclass(frozen=True)
class Reading:
    """Where a file's judgments stand, and how lists are drawn from a file of single documents."""

    category_field: str | None = None
    keywords_field: str | None = None
    sample: int | None = None
    draws: int = 10
    seed: int = 0


class _JudgedTopic(BaseModel, coerce_numbers_to_str=True, defer_build=True):
    name: str
    documents: list[str]


class _JudgedList(BaseModel, coerce_numbers_to_str=True, defer_build=True):
    id: str | None = None
    query: str | None = None
    language: str | None = None
    documents: list[Document | str]
    topics: tuple[_JudgedTopic, ...] = ()


def read_suite(path: str, reading: Reading) -> Suite:
    records = read_records(path, unwrap=False)
    if len(records) == 1 and not _is_list(records[0]) and path != "-":
        records = read_records(path)
    has_lists = any(map(_is_list, records))
    try:
        if has_lists and reading.sample:
            raise InputError("it already holds lists. --sample draws them from a file of single documents.")
        if has_lists:
            cases = [_judged_list(record, number, reading) for number, record in enumerate(records, 1)]
        else:
            cases = _drawn_lists(records, reading)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return Suite(Path(path.removesuffix(".gz")).stem or path, cases)


def _is_list(record: Document) -> bool:
    return "documents" in record and ("topics" in record or "query" in record)


def _judged_list(record: Document, number: int, reading: Reading) -> Case:
    try:
        given = _JudgedList.model_validate(record)
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(f"list {number}, at {'.'.join(map(str, problem['loc']))}: {problem['msg']}.") from None
    records = as_records(given.documents)
    positions: dict[str, list[int]] = {}
    for position, document in enumerate(records):
        positions.setdefault(document.id or str(position), []).append(position)
    topics = []
    for topic in given.topics:
        if strangers := [name for name in topic.documents if name not in positions]:
            raise InputError(f"list {number}: the topic {topic.name!r} names {strangers[0]!r}, which no document is.")
        if topic.documents:
            topics.append(Topic(topic.name, sorted({at for name in topic.documents for at in positions[name]})))
    category, keywords = _judgment_fields(records, reading)
    options = {name: value for name in ("query", "language") if (value := getattr(given, name))}
    return _case(
        given.id or str(number), records, topics or _categories(records, category), (category, keywords), options
    )


def _drawn_lists(documents: Sequence[Document], reading: Reading) -> list[Case]:
    if reading.sample is None or reading.sample >= len(documents):
        if len(documents) > limits.MAX_DOCUMENTS:
            raise InputError(f"a list has at most {limits.MAX_DOCUMENTS:,} documents. Draw lists with --sample.")
        draws = [as_records(documents)]
    else:
        draw = random.Random(reading.seed).sample
        draws = [as_records(draw(documents, reading.sample)) for _ in range(reading.draws)]
    fields = _judgment_fields([record for records in draws for record in records], reading)
    return [
        _case(str(number), records, _categories(records, fields[0]), fields, {})
        for number, records in enumerate(draws, 1)
    ]


def _judgment_fields(records: Sequence[Record], reading: Reading) -> tuple[str | None, str | None]:
    """The category and keywords fields as the documents spell them; `None` for a default that they lack."""
    paths = {path.lower(): path for record in records for path, _ in record.paths()}
    for asked in (reading.category_field, reading.keywords_field):
        if asked and asked.lower() not in paths:
            raise InputError(unknown("field", asked, paths.values()))
    category, keywords = reading.category_field or CATEGORY_FIELD, reading.keywords_field or KEYWORDS_FIELD
    return paths.get(category.lower()), paths.get(keywords.lower())


def _categories(records: Sequence[Record], field: str | None) -> list[Topic]:
    members: dict[str, list[int]] = {}
    for position, record in enumerate(records):
        for name in dict.fromkeys(_texts(record, field)):
            members.setdefault(name, []).append(position)
    return [Topic(name, positions) for name, positions in sorted(members.items())]


def _case(
    name: str,
    records: Sequence[Record],
    topics: Sequence[Topic],
    fields: tuple[str | None, str | None],
    options: Mapping[str, str],
) -> Case:
    prefixes = ("", *(f"{section}." for section in HIT_SECTIONS))
    hidden = {prefix + field for field in fields if field for prefix in prefixes}
    keywords = [[word for text in _texts(one, fields[1]) for word in _KEYWORD_BREAK.split(text)] for one in records]
    return Case(name, [_without(record.content, hidden) for record in records], topics, keywords, options)


def _texts(record: Record, field: str | None) -> list[str]:
    return [text for value in (record.values(field) if field else ()) if (text := str(value).strip())]


def _without(value: Any, hidden: Collection[str], prefix: str = "") -> Any:
    if isinstance(value, list):
        return [_without(element, hidden, prefix) for element in value]
    if isinstance(value, Mapping):
        kept = (key for key in value if f"{prefix}{key}" not in hidden)
        return {key: _without(value[key], hidden, f"{prefix}{key}.") for key in kept}
    return value
