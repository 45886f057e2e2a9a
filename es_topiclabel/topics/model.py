"""The one rule of who belongs to a topic. Nothing here looks at more than one document at a time."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import numpy as np

from es_topiclabel.analysis.space import Space
from es_topiclabel.base.arrays import Floats, Ints, Matrix, Sparse

CELLS_AT_ONCE = 2_000_000
DECISIVE = 100
"""More than any sum of words that do not decide."""
Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class Model:
    """Topics as arrays, an *entry* for each."""

    centres: Floats
    """Entries × dimensions, in whole numbers."""
    weights: Sparse | Matrix
    """Words × entries."""
    deciding: Sparse | None = None
    """Words × entries: 1 where a word settles the matter."""

    def similarities(self, space: Space) -> Iterator[tuple[Ints, Floats]]:
        """Some rows at a time, and entries × those rows."""
        count, step = len(space.points), max(CELLS_AT_ONCE // len(self.centres), 1)
        scales = space.vector_share / np.linalg.norm(self.centres, axis=1, keepdims=True).clip(1)
        for start in range(0, count, step):
            words = Matrix.of(space.words if step >= count else space.words[start : start + step])
            similarities = scales * (self.centres @ space.points[start : start + step].T)
            similarities += (1 - space.vector_share) * (words @ self.weights).T
            if self.deciding is not None:
                similarities += DECISIVE * ((words @ self.deciding).T > 0)
            yield np.arange(start, start + similarities.shape[1]), similarities.round(4)


@dataclass(frozen=True)
class Tree(Generic[Key]):
    children: Mapping[Key | None, Sequence[Key]]
    """The top level stands under `None`."""
    parts: Mapping[Key, Sequence[int]]
    """The entries that draw documents for each topic: its own, its sub-topics' and those merged into it."""
    bars: Floats
    """For each entry, the similarity that a document needs."""
    moved: Mapping[int, Sequence[Key]] = field(default_factory=dict)
    """The entries that were merged into another branch, with the topics that they left."""

    def with_moves(self, similarities: Floats) -> Floats:
        """A moved entry takes along the rows that it had, though its former parents may be more like them."""
        for entry, left in self.moved.items():
            own = similarities[entry]
            siblings = [part for key in self.children.get(left[0], ()) for part in self.parts[key]]
            had = (own >= self.bars[entry]) & (own >= similarities[siblings].max(axis=0, initial=-np.inf))
            own[had] = np.maximum(own, similarities[self.parts[left[-1]]].max(axis=0) + 1e-4)[had]
        return similarities

    def share_out(
        self, rows: Ints, similarities: Floats, known: Mapping[int, set[Key]], parent: Key | None = None
    ) -> Iterator[tuple[Key, Ints, Floats]]:
        """Topics with their rows and strengths. On each level the most similar takes a row, if it is similar enough.

        The topics of the `known` rows are settled.
        """
        keys = self.children.get(parent, ())
        if not keys or not len(rows):
            return
        best = np.array([similarities[self.parts[key]].max(axis=0) for key in keys])
        is_near = similarities >= self.bars[:, None]
        belongs = np.array([is_near[self.parts[key]].any(axis=0) for key in keys])
        belongs &= best.argmax(axis=0) == np.arange(len(keys))[:, None]
        for at in np.isin(rows, list(known)).nonzero()[0] if known else ():
            belongs[:, at] = [key in known[rows[at]] for key in keys]
        for key, is_member, strengths in zip(keys, belongs, best.clip(0, 1), strict=True):
            yield key, rows[is_member], strengths[is_member]
            if key in self.children:
                yield from self.share_out(rows[is_member], similarities[:, is_member], known, key)


def assign(
    space: Space, model: Model, tree: Tree[Key], known: Mapping[int, set[Key]]
) -> dict[Key, tuple[Ints, Floats]]:
    """For each topic, its rows in rising order and their strengths."""
    shares: dict[Key, list[tuple[Ints, Floats]]] = {key: [(np.zeros(0, int), np.zeros(0))] for key in tree.parts}
    for rows, similarities in model.similarities(space) if tree.parts else ():
        for key, own, strengths in tree.share_out(rows, tree.with_moves(similarities), known):
            shares[key].append((own, strengths))
    return {
        key: (np.concatenate([rows for rows, _ in own]), np.concatenate([strengths for _, strengths in own]))
        for key, own in shares.items()
    }
