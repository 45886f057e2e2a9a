"""What a method may know of the request that it serves."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.base.arrays import Floats
from es_topiclabel.contract.support import Support
from es_topiclabel.options import Options

if TYPE_CHECKING:
    from es_topiclabel.contract.methods import Clusterer, Embedder, Group, Labeler


class Request(ABC):
    """A request's options, clock and warnings, and the way to other plugins' methods."""

    options: Options
    parent_label: str | None
    """The label of the cluster whose sub-clusters are being formed or named; `None` at the top level."""

    @abstractmethod
    def clusterer(self, name: str, **params: Any) -> "Clusterer":
        """The algorithm of that name. The user's parameters for it win over those given here."""

    @abstractmethod
    def labeler(self, name: str, **params: Any) -> "Labeler":
        """The labeler of that name. The user's parameters for it win over those given here."""

    @property
    @abstractmethod
    def embedder(self) -> "Embedder | None":
        """The embedder that gave the corpus its vectors; `None` with `vector_field` or `embedder="none"`."""

    @abstractmethod
    def embed(self, texts: Sequence[str]) -> Floats | None:
        """Unit vectors for any texts, comparable with `Corpus.vectors`; `None` without an embedder."""

    @abstractmethod
    def support(self, corpus: Corpus) -> Support:
        """The host's judge of whether a name is true of a row."""

    @abstractmethod
    def confidence(self, corpus: Corpus, groups: Sequence["Group"]) -> Floats:
        """The `confidence` that each group would get in the result, with its first label."""

    @abstractmethod
    def with_options(self, **changes: Any) -> "Request":
        """The same request with other options, to hand to another method. Clock and warnings are shared."""

    @abstractmethod
    def warn(self, message: str, code: str = "plugin") -> None:
        """Add a sentence to the result's warnings, with a code that programs can match."""

    @abstractmethod
    def add_usage(self, name: str, amount: int) -> None:
        """Add to a count in the result's `usage`, such as the tokens that a model was sent."""

    @abstractmethod
    def waiting(self) -> AbstractContextManager[object]:
        """Wait for another service inside this block: the server can then give the processor to other requests."""

    @property
    @abstractmethod
    def seconds_left(self) -> float | None:
        """How long this method may still take; `None` without `timeout_ms`."""

    @abstractmethod
    def check_time(self) -> None:
        """Call this in long loops: it ends the work once the time is spent."""
