"""The one model of a request's options, behind Python keywords, JSON, CLI flags and the reference page."""

import os
import re
import reprlib
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    ValidationError,
    WithJsonSchema,
    field_validator,
    model_validator,
)

from es_topiclabel.base import limits
from es_topiclabel.base.errors import InputError, OptionError, unknown
from es_topiclabel.topics import OTHER_KEY, TopicSet
from es_topiclabel.topics.parts import Entries

_brief = reprlib.Repr()
_brief.maxstring, _brief.maxlevel = 80, 3


class OperatorOnly:
    """Marks a field that names a file or a model, as in `Annotated[str, OperatorOnly]`. HTTP requests cannot set it."""


class Model(BaseModel):
    """Frozen, typed settings whose mistakes are answered in one sentence."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", use_attribute_docstrings=True, allow_inf_nan=False, defer_build=True
    )

    @classmethod
    def parse(cls, values: Mapping[str, Any], kind: str = "option") -> Self:
        """Validate `values`, or raise `OptionError`. `None` asks for the default."""
        for key in values:
            if key not in cls.model_fields:
                raise OptionError(unknown(kind, str(key)[:100], cls.model_fields))
        try:
            return cls.model_validate({key: value for key, value in values.items() if value is not None})
        except ValidationError as error:
            problem = error.errors()[0]
            reason = problem["msg"].removeprefix("Value error, ").replace("tuple", "list").rstrip(".")
            if not problem["loc"]:
                raise OptionError(reason if reason.endswith("?") else f"{reason}.") from None
            given = _brief.repr(problem["input"])[:80]
            raise OptionError(f"Invalid {kind} {problem['loc'][0]!r}: {reason} (got {given}).") from None


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _comma_separated(value: object) -> object:
    return [name.strip() for name in value.split(",")] if isinstance(value, str) else value


def _solr_lines(value: object) -> object:
    if isinstance(value, str):
        return value.splitlines()
    if isinstance(value, Mapping):
        value = [[word, *(same if isinstance(same, list | tuple) else [same])] for word, same in value.items()]
    if isinstance(value, list | tuple):
        return [", ".join(map(str, rule)) if isinstance(rule, list | tuple) else rule for rule in value]
    return value


def _path_text(value: object) -> object:
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _topic_set(value: Any) -> TopicSet | None:
    try:
        if isinstance(value, str | os.PathLike):
            return TopicSet.load(value)
        return value if isinstance(value, TopicSet | None) else TopicSet.from_dict(value)
    except InputError as error:
        raise OptionError(f"Invalid option 'topics'. {error}") from None


Names = Annotated[tuple[str, ...], BeforeValidator(_comma_separated)]
LocalPath = Annotated[str | None, BeforeValidator(_path_text), OperatorOnly]
Topics = Annotated[
    str | TopicSet | None,
    PlainValidator(_topic_set),
    PlainSerializer(lambda topics: topics.to_dict() if topics else None),
    WithJsonSchema({"anyOf": [{"type": "object"}, {"type": "string"}, {"type": "null"}]}),
    OperatorOnly,
]

NO_EMBEDDER = "none"
PHRASE_MEASURES = ("comprehensibility", "coverage", "discrimination", "minimal_overlap", "uniqueness", "non_redundancy")


class Options(Model):
    """What to cluster, how, and into what shape."""

    fields: Names = Field((), max_length=limits.MAX_FIELDS)
    """Paths to cluster on, with boosts (`title^2`). Default: the prose fields found."""
    query: str | None = Field(None, max_length=10_000)
    """Words that must not be a label alone. Default: read from the search request."""
    language: str | None = None
    """ISO code or English name. Default: detected."""
    language_field: str | None = None
    """The field that holds each document's language."""
    algorithm: str = "auto"
    """What forms the groups."""
    labeler: str | None = None
    """What names the groups. Default: the algorithm's own labels, else `auto`."""
    compare: Names = Field((), max_length=20)
    """More labelers to run on the same groups, side by side."""
    group_by: str | None = None
    """Take the groups from this field and only label them."""
    max_clusters: int | None = Field(None, ge=1, le=limits.MAX_CLUSTERS)
    """The most clusters on one level. Default: as many as the algorithm finds."""
    min_cluster_size: int = Field(2, ge=1, le=10**9)
    """The fewest documents in a cluster. With `group_by` it applies only if you set it."""
    labels_per_cluster: int = Field(3, ge=1, le=100)
    """How many ranked labels a cluster gets at most."""
    depth: int = Field(1, ge=1, le=limits.MAX_DEPTH)
    """Levels of clusters; above 1 gives sub-clusters."""
    assign_all: bool = False
    """Put each leftover document into the nearest cluster."""
    min_confidence: float = Field(0, ge=0, le=1)
    """Hide the topics whose `confidence` is below this; their hits are unassigned."""
    label_case: Literal["original", "sentence", "title", "lower"] = "original"
    """How labels are capitalised. Names and acronyms keep their spelling."""
    ignore_values_of: Names = Field((), max_length=100)
    """Fields, such as `brand`, whose values shape no group and are no label."""
    stop_words: Annotated[Entries, BeforeValidator(_listed)] = ()
    """More words to ignore."""
    banned_labels: Annotated[Entries, BeforeValidator(_listed)] = ()
    """Labels never to show: a phrase, a pattern with `*`, or an RE2 expression between slashes."""
    synonyms: Annotated[Entries, BeforeValidator(_solr_lines)] = ()
    """Words and phrases that count as one, as lines in Solr's format (`tv, television`)."""
    wordnet: LocalPath = None
    """The folder of a WordNet database, as a further source of synonyms for the measures."""
    spacy_pipeline: LocalPath = None
    """An installed spaCy pipeline that judges noun phrases. Default: a fast rule."""
    embedder: str = "static"
    """What gives documents their vectors; `none` uses the words alone."""
    vector_field: str | None = None
    """Use the vectors stored in this field, and no embedder."""
    taxonomy: LocalPath = None
    """A built taxonomy to take names from: a path, or over HTTP a name that the operator configured."""
    keep_topics: bool = False
    """Add `topic_set` to the result, to pass as `topics` later."""
    topics: Topics = None
    """Assign to this topic set, which `discover` refreshes: a set, its dict or a path. Over HTTP, a dict or name."""
    measures: bool | tuple[str, ...] = True
    """Attach the quality measures. A list names measure plugins to add to the standard ones."""
    weights: dict[str, Annotated[float, Field(ge=0, le=1000)]] = Field(default_factory=dict)
    """Weights of the six phrase measures in `relevance`; 1 where not given."""
    ideal_label_words: float = Field(3, ge=1, le=1_000)
    """The label length that `comprehensibility` rates highest."""
    label_words_spread: float = Field(2, ge=0.1, le=1_000_000)
    """How many words from the ideal length `comprehensibility` tolerates."""
    overview: bool | Annotated[int, Field(ge=50, le=1_000_000)] = False
    """Add `overview` to the result: the topics as plain text for a prompt, in at most 1,500 or this many characters."""
    window: int = Field(100, ge=1, le=limits.MAX_WINDOW)
    """Searches only: how many top hits are clustered."""
    count_all: bool = False
    """Searches only: have the engine count each topic over all matches, and give its `query`."""
    selected: Names = Field((), max_length=limits.MAX_CLUSTERS)
    """Searches only: keys of `topics`, or `_other`. The page is filtered to any of them, and the counts are not."""
    topic_aggs: dict[str, Any] = Field(default_factory=dict, max_length=100)
    """Searches only: aggregations to run inside each topic, over all matches."""
    topics_by_relevance: bool = False
    """Searches only: take the topics from the most relevant hits, whatever the search's `sort`."""
    diversify: bool = False
    """Searches only: order the window's hits so that topics take turns, and cut the page from that order."""
    timeout_ms: int | None = Field(None, ge=1, le=86_400_000)
    """A time budget. Past it the result is marked partial."""
    params: dict[str, Any] = Field(default_factory=dict)
    """The chosen plugins' own parameters: `{"k": 2}`, or by plugin, `{"wcc": {"k": 2}}`."""

    @field_validator("weights")
    @classmethod
    def _weigh_known_measures(cls, weights: dict[str, float]) -> dict[str, float]:
        for name in weights:
            if name not in PHRASE_MEASURES:
                raise ValueError(unknown("measure", name[:100], PHRASE_MEASURES))
        if not any(weights.get(name, 1) for name in PHRASE_MEASURES):
            raise ValueError("at least one weight must be above 0")
        return weights

    @model_validator(mode="before")
    @classmethod
    def _follow_topic_set(cls, values: Any) -> Any:
        """Documents are read as those were that the set was made from."""
        if not isinstance(values, Mapping) or not (topic_set := _topic_set(values.get("topics"))):
            return values
        settled = {"topics": topic_set, "language": topic_set.language, "language_field": None, "group_by": None}
        if vectors := topic_set.vectors:
            settled["vector_field"] = vectors.field and (values.get("vector_field") or vectors.field)
            settled["embedder"] = vectors.embedder or NO_EMBEDDER
            if vectors.params and isinstance(given := values.get("params") or {}, Mapping):
                own = {name: value for name, value in vectors.params.items() if name not in given}
                settled["params"] = {vectors.embedder: own, **given}
        for name, listed in (("synonyms", _solr_lines), ("stop_words", _listed)):
            if (own := getattr(topic_set, name)) and isinstance(given := listed(values.get(name) or ()), list | tuple):
                settled[name] = [*own, *(entry for entry in given if entry not in own)]
        boosts = {path: topic_set.boosts.get(path, 1) for path in topic_set.fields}
        fields = [path if boost == 1 and "^" not in path else f"{path}^{boost:f}" for path, boost in boosts.items()]
        return {**values, **settled, "fields": values.get("fields") or fields}

    @model_validator(mode="after")
    def _check_selected(self) -> Self:
        if self.selected and not self.topic_set:
            raise ValueError("'selected' needs 'topics': the 'topic_set' that 'keep_topics' returned with the keys")
        keys = {OTHER_KEY, *(topic.key for topic in self.topic_set.topics)} if self.topic_set else set()
        for key in self.selected:
            if key not in keys:
                raise ValueError(unknown("selected topic", key[:100], keys))
        return self

    @model_validator(mode="after")
    def _check_boosts(self) -> Self:
        self.boosts()
        return self

    @property
    def topic_set(self) -> TopicSet | None:
        """The option `topics`, read."""
        return self.topics if isinstance(self.topics, TopicSet) else None

    @property
    def is_facet(self) -> bool:
        """Whether the engine is to run the topics as queries."""
        return bool(self.count_all or self.selected or self.topic_aggs)

    def boosts(self) -> dict[str, float]:
        """Each path of `fields` with its boost."""
        return dict(map(_path_and_boost, self.fields))


def _path_and_boost(field: str) -> tuple[str, float]:
    path, caret, number = field.rpartition("^")
    if not caret or not re.fullmatch(r"[\w.*]*\^[\w.-]*|.*\^[\d.]+", field):  # As in the header "Area (m^2)".
        path, caret, number = field, "", ""
    boost = float(number) if number.replace(".", "", 1).isdecimal() else 0.0 if caret else 1.0
    if not path or not 0 < boost <= 1000:
        raise ValueError(
            f"Invalid field {field!r:.100}: write a path, or a path with a boost up to 1000, as in 'title^2'"
        )
    return path, boost
