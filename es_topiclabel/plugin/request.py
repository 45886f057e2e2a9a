"""One request's options, its chosen methods, its warnings and its clock."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from es_topiclabel.arrays import Floats
from es_topiclabel.deadline import Deadline
from es_topiclabel.lazy import lazy
from es_topiclabel.options import Options
from es_topiclabel.plugin.methods import Clusterer, Embedder, Labeler, Method

if TYPE_CHECKING:
    from es_topiclabel.registry import Registry

NO_EMBEDDER = "none"
Kind = TypeVar("Kind", bound=Method)


class Request:
    """What a method may know of the request, and its way to other plugins' methods."""

    def __init__(self, options: Options, registry: "Registry", params: Mapping[str, Mapping[str, Any]]) -> None:
        self.options = options
        self._registry, self._params = registry, params
        self._warnings: list[str] = []
        self._is_partial = False
        self._deadline = Deadline(options.timeout_ms)

    def clusterer(self, name: str, **params: Any) -> Clusterer:
        """The algorithm of that name. The user's parameters for it win over those given here."""
        return self._method(Clusterer, name, params)

    def labeler(self, name: str, **params: Any) -> Labeler:
        """The labeler of that name. The user's parameters for it win over those given here."""
        return self._method(Labeler, name, params)

    @lazy
    def embedder(self) -> Embedder | None:
        """The embedder that gave the corpus its vectors; `None` with `vector_field` or `embedder="none"`."""
        if self.options.vector_field or self.options.embedder == NO_EMBEDDER:
            return None
        return self._method(Embedder, self.options.embedder, {})

    def embed(self, texts: Sequence[str]) -> Floats | None:
        """Unit vectors for any texts, comparable with `Corpus.vectors`; `None` without an embedder."""
        from es_topiclabel.pipeline.vectors import embed_texts

        embedder = self.embedder
        return embed_texts(embedder, texts) if embedder else None

    def warn(self, message: str) -> None:
        """Add a line to the result's warnings."""
        if message not in self._warnings:
            self._warnings.append(message)

    def check_time(self) -> None:
        """Call this in long loops: it ends the work once `timeout_ms` is spent."""
        self._deadline.check()

    def _method(self, kind: type[Kind], name: str, params: Mapping[str, Any]) -> Kind:
        method = self._registry.find(kind, name)
        own = {key: value for key, value in self._params.get(name, {}).items() if key in method.model_fields}
        return method.parse({**params, **own}, f"parameter of {name}")
