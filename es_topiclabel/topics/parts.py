"""What a topic set is made of. The fields of these models are the keys of the stored format."""

import base64
import json
import zlib
from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Self

import numpy as np
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, JsonValue, model_validator

from es_topiclabel.base import limits
from es_topiclabel.base.arrays import Floats, unit_rows

LONGEST_ORIGIN = 10_000
HEAVIEST_BAND = 20
MOST_BUCKETS = 24_576

Word = tuple[list[str], float]
"""The forms of a word or a phrase, and its weight."""


def packed(vector: Floats) -> str:
    """A vector of whole numbers as base64 of one signed byte for each dimension."""
    return base64.b64encode(vector.astype(np.int8).tobytes()).decode()


def unpacked(text: str) -> Floats:
    return np.frombuffer(base64.b64decode(text, validate=True), np.int8).astype(np.float64)


def origin_of(vectors: "Vectors") -> Floats:
    origin: Floats = unit_rows(unpacked(vectors.origin)[None])[0] * vectors.origin_length
    return origin


def _checked_vector(text: str) -> str:
    try:
        dimensions = len(base64.b64decode(text, validate=True))
    except ValueError:
        dimensions = 0
    if not 0 < dimensions <= limits.MAX_DIMENSIONS:
        raise ValueError(f"expected a vector of up to {limits.MAX_DIMENSIONS:,} bytes in base64")
    return text


def _with_weights(words: Any) -> Any:
    is_plain_list = isinstance(words, list | tuple) and all(isinstance(word, str) for word in words)
    return dict.fromkeys(words, 1.0) if is_plain_list else words


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("it is blank")
    return text


def _short(origin: dict[str, Any]) -> dict[str, Any]:
    if len(json.dumps(origin, allow_nan=False)) > LONGEST_ORIGIN:
        raise ValueError(f"it is longer than {LONGEST_ORIGIN:,} characters")
    return origin


def _usable_key(key: str) -> str:
    if "," in key or key.startswith("_") or key != key.strip():
        raise ValueError("a key has no comma, no space at either end, and no '_' at its start")
    return key


Name = Annotated[str, Field(max_length=1_000), AfterValidator(_not_blank)]
Text = Annotated[str, Field(max_length=limits.MAX_DOCUMENT_CHARACTERS)]
Key = Annotated[str, Field(min_length=1, max_length=200), AfterValidator(_usable_key)]
Entries = Annotated[
    tuple[Annotated[str, Field(max_length=1_000)], ...], Field(max_length=limits.MAX_DICTIONARY_ENTRIES)
]
Share = Annotated[float, Field(ge=0, le=1)]
Vector = Annotated[str, AfterValidator(_checked_vector)]
Words = Annotated[
    dict[Annotated[str, Field(max_length=200)], Share],
    Field(max_length=limits.MAX_TOPIC_WORDS),
    BeforeValidator(_with_weights),
]


class Part(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", use_attribute_docstrings=True, allow_inf_nan=False, defer_build=True
    )


class Hits(Part):
    """Documents of one index and routing."""

    index: Name | None = None
    routing: Name | None = None
    ids: tuple[Annotated[str, Field(min_length=1, max_length=512)], ...] = Field(max_length=limits.MAX_WINDOW)


class Category(Part):
    """The values of a field that put a document into a topic: any of the first list, or all of the second."""

    field: Name
    any: tuple[Name, ...] = Field((), max_length=1_000)
    all: tuple[Name, ...] = Field((), max_length=20)

    @model_validator(mode="after")
    def _has_values(self) -> Self:
        if bool(self.any) == bool(self.all):
            raise ValueError("give either 'any' or 'all'")
        return self


class Changes(Part):
    """What a refresh found."""

    new: tuple[Key, ...] = Field(max_length=limits.MAX_TOPICS)
    faded: tuple[Key, ...] = Field(max_length=limits.MAX_TOPICS)
    moved: int = Field(ge=0, lt=2**63)
    """How many documents the old set puts elsewhere, or nowhere."""


class Vectors(Part):
    """Where the centres of a set's topics lie."""

    embedder: Name | None = None
    field: Name | None = None
    """The field of stored vectors, in place of an embedder."""
    origin: Vector
    """The direction of what all the documents share. It is taken from each vector before it meets a centre."""
    origin_length: Share
    probe: Vector | None = None
    """The embedder's vector for a fixed sentence, which tells if it is still the same model."""
    params: Annotated[dict[str, JsonValue], AfterValidator(_short)] = Field(default_factory=dict)
    """The embedder's parameters, without secrets."""
    share: Share = 0.65
    """Of the cosine in the similarity of a document and a topic. The rest is the words'."""

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if bool(self.embedder) == bool(self.field):
            raise ValueError("give either 'embedder' or 'field'")
        return self


class Grams(Part):
    """How the engine cuts the words of a field."""

    length: int = Field(ge=2, le=50)
    edge: bool = False
    """Whether it keeps only their beginnings."""


class Rule(Part):
    """A topic as an engine can run it.

    A document belongs if the positive weights that it meets add up to the product of 1 - w for the negative ones.
    """

    bands: tuple[tuple[Annotated[float, Field(ge=-HEAVIEST_BAND, le=HEAVIEST_BAND)], Text], ...] = Field(
        max_length=limits.MAX_TOPIC_WORDS
    )
    """Each is a weight, and words with commas between them."""
    learnt_for: int
    """The topic's `checksum` at that time."""


class Topic(Part):
    """One kept topic. Only `key` and `label` are required."""

    key: Key
    label: Name
    parent: Key | None = None
    merged_into: Key | None = None
    """The topic that takes this one's documents and sub-topics. This one is then not shown."""
    deleted: bool = False
    """A deleted topic is not shown, and its documents are in none."""
    other_labels: tuple[Name, ...] = Field((), max_length=100)
    summary: Text | None = None
    origin: Annotated[dict[str, JsonValue], AfterValidator(_short)] | None = None
    """Where the label is from, as its labeler said."""
    confidence: Share | None = None
    count: int | None = Field(None, ge=0, lt=2**63)
    """How many documents it had when it was found."""
    examples: tuple[Text, ...] = Field((), max_length=20)
    words: Words = Field(default_factory=dict)
    """Words and phrases, each with its forms (`kayak, kayaks`), and how surely it shows the topic. At 1 it decides."""
    rule: Rule | None = None
    min_weight: float | None = Field(None, gt=0, le=1_000)
    """Without a rule, the sum of word weights from which the engine counts a document in."""
    category: Category | None = None
    min_similarity: float | None = Field(None, ge=-2, le=2)
    """How similar a document must be to belong."""
    centre: Vector | None = None
    hits: tuple[Hits, ...] = ()
    """Hits of the search that the topic was found in, which belong to it whatever their words."""
    not_hits: tuple[Hits, ...] = ()
    """Hits of that search which have some of its words, and do not belong."""

    @property
    def is_written(self) -> bool:
        """Whether a person wrote it, and nothing was learnt from documents."""
        return not (self.centre or self.category or self.hits) and all(weight == 1 for weight in self.words.values())

    @property
    def checksum(self) -> int:
        """Of what a person may edit to change which documents belong."""
        return zlib.crc32(json.dumps([self.words, self.min_similarity, self.min_weight], sort_keys=True).encode())

    def learnt_bands(self) -> list[Word] | None:
        if not self.rule or self.rule.learnt_for != self.checksum:
            return None
        return list(_with_forms((words, weight) for weight, words in self.rule.bands))

    def weighted_forms(self) -> Iterator[Word]:
        """The forms of each word, with its weight. A topic that is nothing but a name has that as its word."""
        is_bare = not (self.words or self.centre or self.category or self.hits)
        return _with_forms([(self.label, 1.0)] if is_bare else sorted(self.words.items()))


def _with_forms(words: Iterable[tuple[str, float]]) -> Iterator[Word]:
    for word, weight in words:
        if weight and (forms := [form.strip() for form in word.split(",") if form.strip()]):
            yield forms, weight
