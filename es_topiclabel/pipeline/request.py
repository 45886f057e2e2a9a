"""The host's side of a request in progress."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from threading import Lock
from typing import Any, Self, TypeVar

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.analysis.languages import DEFAULT_LANGUAGE
from es_topiclabel.base.arrays import Floats
from es_topiclabel.base.deadline import Deadline
from es_topiclabel.contract.methods import Clusterer, Embedder, Group, Labeler, Method, Request
from es_topiclabel.measures.confidence import confidences
from es_topiclabel.measures.support import CorpusSupport
from es_topiclabel.options import NO_EMBEDDER, Options
from es_topiclabel.pipeline.registry import Registry
from es_topiclabel.pipeline.vectors import embed_texts

KEPT_SUPPORTS = 4
Kind = TypeVar("Kind", bound=Method)


@dataclass
class Progress:
    """What all the steps of one request share."""

    warnings: dict[str, str] = field(default_factory=dict)
    """Each sentence with its code."""
    is_partial: bool = False
    usage: Counter[str] = field(default_factory=Counter)
    language: str = DEFAULT_LANGUAGE
    """That of the whole list, once it is analysed. It chooses the embedder's model."""
    embedders: dict[tuple[str, str], Embedder] = field(default_factory=dict)
    vectors: dict[str, Floats] = field(default_factory=dict)
    supports: dict[Corpus, CorpusSupport] = field(default_factory=dict)
    lock: Lock = field(default_factory=Lock)


@dataclass
class RunningRequest(Request):
    """A step gets a copy with its own parent label, options or deadline."""

    options: Options
    registry: Registry
    params: Mapping[str, Mapping[str, Any]]
    deadline: Deadline
    parent_label: str | None = None
    progress: Progress = field(default_factory=Progress)

    def method(self, kind: type[Kind], name: str, params: Mapping[str, Any] = {}) -> Kind:
        method = self.registry.find(kind, name)
        own = {key: value for key, value in self.params.get(name, {}).items() if key in method.model_fields}
        return method.parse({**params, **own}, f"parameter of {name}")

    def clusterer(self, name: str, **params: Any) -> Clusterer:
        return self.method(Clusterer, name, params)

    def labeler(self, name: str, **params: Any) -> Labeler:
        return self.method(Labeler, name, params)

    @property
    def embedder(self) -> Embedder | None:
        if self.options.vector_field or self.options.embedder == NO_EMBEDDER:
            return None
        embedders, key = self.progress.embedders, (self.options.embedder, self.progress.language)
        if key not in embedders:
            embedders[key] = self.method(Embedder, self.options.embedder).for_language(self.progress.language)
        return embedders[key]

    def embed(self, texts: Sequence[str]) -> Floats | None:
        embedder = self.embedder
        return embed_texts(embedder, texts) if embedder else None

    def support(self, corpus: Corpus) -> CorpusSupport:
        supports = self.progress.supports
        if (support := supports.get(corpus)) is None:
            support = CorpusSupport(corpus, self.embedder, self.registry.general_taxonomy)
            with self.progress.lock:
                supports[corpus] = support
                # A tree has a corpus for each cluster. That of the whole list is the first, and stays.
                if len(supports) > KEPT_SUPPORTS:
                    del supports[list(supports)[1]]
        return support

    def confidence(self, corpus: Corpus, groups: Sequence[Group]) -> Floats:
        return confidences(corpus, self.support(corpus), groups).round(3)

    def with_options(self, **changes: Any) -> Self:
        return replace(self, options=Options.parse({**self.options.model_dump(exclude_unset=True), **changes}))

    def under(self, parent_label: str | None) -> Self:
        return replace(self, parent_label=parent_label)

    def warn(self, message: str, code: str = "plugin") -> None:
        self.progress.warnings.setdefault(message, code)

    def add_usage(self, name: str, amount: int) -> None:
        with self.progress.lock:
            self.progress.usage[name] += amount

    def waiting(self) -> AbstractContextManager[object]:
        return self.deadline.waiting()

    @property
    def seconds_left(self) -> float | None:
        return self.deadline.seconds_left

    def check_time(self) -> None:
        self.deadline.check()
