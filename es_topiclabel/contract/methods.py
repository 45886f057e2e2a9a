"""The four kinds of method that a plugin can register, and the request through which they reach each other."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, Self

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.analysis.space import Profile
from es_topiclabel.base.arrays import Floats, Ints
from es_topiclabel.contract.support import Support
from es_topiclabel.options import Model, Options
from es_topiclabel.result import Label, Measures

Paradigm = Literal[
    "data-centric", "description-aware", "description-centric", "external", "generative", "keyword", "structure-based"
]


@dataclass(frozen=True, eq=False)
class Group:
    """Rows of a corpus that belong together. Groups may overlap, and need not cover the corpus."""

    rows: Ints
    labels: Sequence[Label] = ()
    """Names that come with the group, best first."""
    strengths: Floats | None = None
    """How firmly each row belongs, from 0 to 1. Default: 1."""
    score: float | None = None
    """How good the group is. Default: how similar the words of its rows are."""
    children: Sequence["Group"] = ()
    """Sub-groups, in rows of the same corpus. Without them, `depth` runs the algorithm again inside the group."""
    is_seed: bool = False
    """Whether the rows are only examples. If all groups are seeds, the host learns a topic from each and assigns."""
    cues: Sequence[str] = ()
    """Words and phrases that point to the topic, beside those of its rows."""
    profile: Profile | None = field(default=None, repr=False)
    """What the host learnt of a seed."""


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
    def confidence(self, corpus: Corpus, groups: Sequence[Group]) -> Floats:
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


class Method(Model):
    """A method's fields are its parameters, and its docstring is its description. Each request makes an instance."""

    name: ClassVar[str]
    kind: ClassVar[str]

    def check(self, request: Request) -> None:
        """Raise `OptionError` if the request lacks something. Runs before any search or analysis."""

    def needed_fields(self, request: Request) -> Sequence[str]:
        """The fields that the method reads with `Corpus.values`. A search fetches them with its hits."""
        return ()


class Clusterer(Method):
    """Forms groups."""

    kind = "algorithm"
    paradigm: ClassVar[Paradigm]

    @abstractmethod
    def cluster(self, corpus: Corpus, request: Request) -> Sequence[Group]:
        """Groups, most useful first. The host applies the shape options. At least one row has text."""


class Labeler(Method):
    """Names the groups of any clusterer."""

    kind = "labeler"
    paradigm: ClassVar[Paradigm]
    waits: ClassVar[bool] = False
    """Whether it mostly waits for a service. The host then names the families of a tree in threads."""

    @abstractmethod
    def label(self, corpus: Corpus, groups: Sequence[Group], request: Request) -> Sequence[Sequence[Label]]:
        """For each of these sibling groups, its labels, best first. The host drops those that are not allowed."""


class Measure(Method):
    """Judges a labeling. Its values are returned under its name, beside `terms` and `phrases`."""

    kind = "measure"

    @abstractmethod
    def measure(self, corpus: Corpus, groups: Sequence[Group], request: Request) -> Measures:
        """Values by name for the labeled top-level groups; `None` where one is undefined."""


class Embedder(Method):
    """Gives texts their vectors."""

    kind = "embedder"
    synonym_likeness: ClassVar[float | None] = None
    """The cosine from which the measures take two labels for synonyms; `None` if the vectors cannot tell."""
    is_static: ClassVar[bool] = False
    """Whether a text's vector is the sum of its words', and so cheap that a facet may ask for thousands."""

    @abstractmethod
    def embed(self, texts: Sequence[str]) -> Floats:
        """One row for each text."""

    def embed_corpus(self, corpus: Corpus) -> Floats | None:
        """One row for each document, or `None` if this embedder has nothing to say about the corpus."""
        return self.embed(corpus.texts)

    def for_language(self, language: str) -> Self:
        """The embedder to use on a list in this language, such as this one with a multilingual model."""
        return self

    def understands(self, language: str) -> bool:
        """Whether its vectors reflect what words of this language mean. If not, the words alone group and name."""
        return True
