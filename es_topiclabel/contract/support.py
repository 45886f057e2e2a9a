"""What the host knows of whether names are true of rows. It is the ground of `confidence`."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from es_topiclabel.analysis.space import Space
from es_topiclabel.base.arrays import Floats, Mask


class Subject(NamedTuple):
    """An entry of the general taxonomy."""

    id: str
    parent: str | None
    """The id of the broader subject. Its name is true of every text on this one."""
    name: str
    description: str
    """In English."""
    cues: tuple[str, ...]
    """Words and pairs of words that point to the subject, the most telling first."""
    path: tuple[str, ...]
    """The names of its ancestors, and its own."""


class Evidence(NamedTuple):
    """Each array is names × rows."""

    support: Floats
    """The chance that a reader finds the name true of the row."""
    mention: Floats
    """From 0 to 1: how prominently the row has all the name's words."""
    cosine: Floats
    """Of the name's vector and the row's; 0 without vectors."""


class Support(Protocol):
    vectors: Floats | None
    """The corpus's vectors, if they reflect its meaning."""
    space: Space
    """The rows as points and weighted words, in which topics are learnt."""
    knows_meaning: bool
    """Whether names have vectors that reflect their meaning."""
    is_counted: Mask
    """The rows that have a say: those that anything is known of, less their copies."""

    def evidence(self, names: Sequence[str]) -> Evidence:
        """One call for many names is far quicker than many calls."""

    def points(self, names: Sequence[str]) -> Floats:
        """The unit vector of each name without the query's words; zeros if names have no vectors."""

    def affinity(self, sets: Floats) -> Floats:
        """Sets × rows: how much more similar a row is to a set's other rows than to all others.

        `sets` has the weight of each row in each set.
        """

    def subjects(self) -> tuple[Sequence[Subject], Floats]:
        """The subjects of the general taxonomy that the list touches; and subjects × rows, each row's share in each."""
