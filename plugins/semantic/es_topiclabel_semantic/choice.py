"""Picks each group's names from its best candidates, with their meaning and the siblings in view."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from es_topiclabel.plugin import Floats, Ints, Label, Request, unit_rows
from es_topiclabel_semantic.candidates import Candidates, rate
from es_topiclabel_semantic.forms import FRAGMENT, Forms
from es_topiclabel_semantic.space import Space, membership
from es_topiclabel_semantic.static import static_vectors

MEANING = 9.0
"""The merit of the cosine with the group's centre."""
CONTRAST = 9.0
"""And of that with what sets the group apart from the list."""
SYNONYM_LIKENESS = 0.8
FINALISTS = 12


class Choice:
    def __init__(
        self, space: Space, forms: Forms, groups: Sequence[Ints], request: Request, *, only_sound: bool = False
    ) -> None:
        self._space, self._forms, self._groups, self._request = space, forms, groups, request
        self._count = request.options.labels_per_cluster
        candidates = rate(space.corpus, forms, groups, space.distinct, only_sound)
        self.finalists = _best_of_each_group(candidates, FINALISTS + self._count)
        self._terms = forms.terms.T[self.finalists.phrase]
        self._vectors = self._static_vectors() if space.knows_words else None
        self._ranking = (-self.finalists.merit - self._further_merit()).argsort(kind="stable")
        self.names = self._distinct_names()
        """For each group that can be named, its entry of `finalists`."""

    def labels(self, wanted: Sequence[int]) -> list[list[Label]]:
        """For each of these groups its name, then phrases that add other words to it."""
        found, terms = self.finalists, self._terms.tolist()
        chosen = {group: [self.names[group]] for group in wanted if group in self.names}
        said = {group: set(terms[name]) for group, name in self.names.items()}
        names = set(map(frozenset, said.values()))
        sound = self._ranking[(self._forms.is_fit[found.phrase] & (found.inside > 1))[self._ranking]]
        for entry, group in zip(sound.tolist(), found.group[sound].tolist(), strict=True):
            has_room = group in chosen and len(chosen[group]) < self._count
            if has_room and said[group].isdisjoint(terms[entry]) and frozenset(terms[entry]) not in names:
                chosen[group].append(entry)
                said[group].update(terms[entry])
        texts = iter(self._texts([entry for entries in chosen.values() for entry in entries]))
        fits = np.minimum(found.fit, 1).tolist()
        return [
            [Label(next(texts), score) for score in accumulate((fits[entry] for entry in chosen.get(group, ())), min)]
            for group in wanted
        ]

    def _distinct_names(self) -> dict[int, int]:
        """The best claim is served first; no group takes a name that means the same as a sibling's."""
        names: dict[int, int] = {}
        taken: set[frozenset[int]] = set()
        is_synonym = np.zeros(len(self._ranking), dtype=bool)
        for entry, group in zip(self._ranking.tolist(), self.finalists.group[self._ranking].tolist(), strict=True):
            if group in names or is_synonym[entry] or (terms := frozenset(self._terms[entry].tolist())) in taken:
                continue
            names[group] = entry
            taken.add(terms)
            if self._vectors is not None:
                is_synonym |= self._vectors @ self._vectors[entry] > SYNONYM_LIKENESS
        return names

    def _further_merit(self) -> Floats:
        """The say of the static vectors, and of the slower judges that the request chose."""
        space, merit = self._space, np.zeros(len(self._terms))
        if self._vectors is not None:
            merit += self._closeness(self._vectors, static_vectors(space.corpus).documents)
        has_tagger = self._request.options.spacy_pipeline is not None
        if len(merit) and (has_tagger or space.has_model):
            texts = self._texts(list(range(len(merit))))
            if has_tagger:
                merit += FRAGMENT * ~np.array(space.corpus.are_noun_phrases(texts))
            if space.has_model and space.vectors is not None and (vectors := self._request.embed(texts)) is not None:
                merit += self._closeness(vectors, space.vectors)
        return merit

    def _closeness(self, phrases: Floats, documents: Floats) -> Floats:
        members = membership([*self._groups, self._space.distinct], len(documents))
        centres = members.T @ documents / np.maximum(members.sum(axis=0), 1)[:, None]
        wanted = MEANING * unit_rows(centres[:-1]) + CONTRAST * unit_rows(centres[:-1] - centres[-1])
        closeness: Floats = (phrases @ wanted.T)[np.arange(len(phrases)), self.finalists.group]
        return closeness

    def _static_vectors(self) -> Floats:
        phrases = self.finalists.phrase
        terms = self._terms[self._forms.is_own.T[phrases]]
        bounds = np.append(0, self._forms.word_count[phrases].cumsum())
        return static_vectors(self._space.corpus).of_term_lists(terms, np.ones(len(terms), dtype=np.float32), bounds)

    def _texts(self, entries: list[int]) -> list[str]:
        row_sets = [self._groups[group] for group in self.finalists.group[entries].tolist()]
        return self._space.corpus.phrases.texts(self.finalists.phrase[entries], row_sets)


def _best_of_each_group(found: Candidates, count: int) -> Candidates:
    order = (1000 * found.group - found.merit).argsort(kind="stable")
    best = order[np.arange(len(order)) - found.group.searchsorted(found.group) < count]
    return Candidates._make(column[best] for column in found)
