"""What the host knows of whether names are true of rows. It is the ground of `confidence`."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from es_topiclabel.analysis.general import Subject
from es_topiclabel.base.arrays import Floats, Mask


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
    is_counted: Mask
    """The rows that have a say: those that anything is known of, less their copies."""

    def evidence(self, names: Sequence[str]) -> Evidence:
        """One call for many names is far quicker than many calls."""

    def affinity(self, sets: Floats) -> Floats:
        """Sets × rows: how much more similar a row is to a set's other rows than to all others.

        `sets` has the weight of each row in each set.
        """

    def subjects(self) -> tuple[Sequence[Subject], Floats]:
        """The subjects of the general taxonomy that the list touches; and subjects × rows, each row's share in each."""
