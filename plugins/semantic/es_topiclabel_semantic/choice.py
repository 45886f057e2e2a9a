"""Picks each group's names with its siblings in view."""

from collections.abc import Sequence

import numpy as np

from es_topiclabel.plugin import Ints, Label, Request, unit_rows
from es_topiclabel_semantic.candidates import Candidates, directions, rate
from es_topiclabel_semantic.space import Space

FINALISTS_PER_LABEL = 5
SYNONYM_LIKENESS = 0.8
MODEL_SAY = 1.5


class Choice:
    """Entries of `candidates`: each group's name, if it has one, and its runners-up, best first."""

    def __init__(self, space: Space, groups: Sequence[Ints], request: Request) -> None:
        self._space, self._groups, self._count = space, groups, request.options.labels_per_cluster
        self.candidates = found = rate(space, groups)
        order = np.lexsort((-found.merit, found.group))
        bounds = found.group.searchsorted(np.arange(len(groups) + 1))
        depth = FINALISTS_PER_LABEL * max(self._count, 3)
        finalists = order[np.arange(len(order)) - bounds[found.group] < depth]
        merit = found.merit[finalists] + self._second_opinions(finalists, request)
        finalists = finalists[(-merit).argsort(kind="stable")]

        self._finalists: list[list[int]] = [[] for _ in groups]
        self._meanings = dict(zip(finalists.tolist(), _meanings(space, found, finalists), strict=True))
        self.names: list[int | None] = [None] * len(groups)
        self._taken: dict[frozenset[int], int] = {}
        for entry, group in zip(finalists.tolist(), found.group[finalists].tolist(), strict=True):
            self._finalists[group].append(entry)
            if self.names[group] is None and self._is_free(entry):
                self.names[group] = self._taken[self._meanings[entry]] = entry

    def labels(self, group: int) -> list[Label]:
        """The name, then phrases that add other words to it."""
        found, name = self.candidates, self.names[group]
        if name is None:
            return []
        chosen, said = [name], set(self._meanings[name])
        for entry in self._finalists[group]:
            meaning = self._meanings[entry]
            is_news = said.isdisjoint(meaning) and meaning not in self._taken
            if len(chosen) < self._count and is_news and found.is_fit[entry] and found.inside[entry] > 1:
                chosen.append(entry)
                said |= meaning
        scores = np.minimum.accumulate(found.fit[chosen].clip(0, 1)).tolist()
        return [Label(self._text(entry), score) for entry, score in zip(chosen, scores, strict=True)]

    def _is_free(self, entry: int) -> bool:
        """No sibling has this name, or one that means the same."""
        if self._meanings[entry] in self._taken:
            return False
        if not self._space.knows_words or not self._taken:
            return True
        vectors = self._space.phrase_vectors(self.candidates.phrase[[entry, *self._taken.values()]])
        return bool((vectors[1:] @ vectors[0]).max() < SYNONYM_LIKENESS)

    def _second_opinions(self, finalists: Ints, request: Request) -> np.ndarray:
        """What the slower judges that the request chose, a spaCy pipeline or a sentence model, add to the merit."""
        space, extra = self._space, np.zeros(len(finalists))
        if not len(finalists) or not (request.options.spacy_pipeline or space.has_model):
            return extra
        texts = [self._text(entry) for entry in finalists.tolist()]
        if request.options.spacy_pipeline:
            extra -= 10 * ~np.array(space.corpus.are_noun_phrases(texts))
        if space.has_model and space.vectors is not None and (vectors := request.embed(texts)) is not None:
            wanted = directions(space.vectors, [*self._groups, space.distinct])
            extra += MODEL_SAY * (vectors * wanted[self.candidates.group[finalists]]).sum(axis=1)
        return extra

    def _text(self, entry: int) -> str:
        return self._space.corpus.phrases.text(
            self.candidates.phrase[entry], self._groups[self.candidates.group[entry]]
        )


def _meanings(space: Space, found: Candidates, entries: Ints) -> list[frozenset[int]]:
    return list(map(frozenset, found.own_terms[entries].tolist()))
