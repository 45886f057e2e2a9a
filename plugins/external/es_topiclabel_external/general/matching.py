"""Concepts for groups, and groups for concepts, by each document's share in the subjects."""

from collections.abc import Sequence

import numpy as np

from es_topiclabel.plugin import Corpus, Group, Ints, Label, Request, Subject, general_subjects
from es_topiclabel_external.material import Path, is_below
from es_topiclabel_external.taxonomy import Concept
from es_topiclabel_external.voting.vote import NOTICEABLE_SHARE, Match, Reason

MAJORITY = 0.5


def concepts_of(subjects: Sequence[Subject]) -> list[Concept]:
    return [Concept(subject.id, subject.path, subject.description, 0, None) for subject in subjects]


class GeneralSubjects:
    """The subjects that one list touches."""

    def __init__(self, corpus: Corpus, request: Request) -> None:
        self._corpus = corpus
        subjects, self._shares = request.support(corpus).subjects()
        self._concepts = concepts_of(subjects)
        if not general_subjects(corpus.language):
            request.warn(f"The general taxonomy has no subjects in {corpus.language}.", "taxonomy_language")

    def match(self, rows: Ints, min_confidence: float) -> Match | Reason:
        """The deepest subject that holds enough of these rows."""
        shares = dict(zip(self._concepts, self._shares[:, rows].mean(axis=1).tolist(), strict=True))
        enough = [concept for concept, share in shares.items() if share >= min_confidence]
        if not enough:
            inside = sum(share for concept, share in shares.items() if len(concept.path) == 1)
            return "ambiguous" if inside >= min_confidence else "outside"
        chosen = max(enough, key=lambda concept: (len(concept.path), shares[concept]))
        parts = {concept: share for concept, share in shares.items() if is_below(concept.path, chosen.path)}
        # Where the query or a parent cluster already names a part, the whole would say less, not more.
        named = [chosen, *(concept for concept, share in parts.items() if share >= NOTICEABLE_SHARE)]
        if not all(self._corpus.allows(concept.name) for concept in named):
            return "not_allowed"
        in_children = sum(share for concept, share in parts.items() if len(concept.path) == len(chosen.path) + 1)
        return Match(chosen, min(shares[chosen], 1.0), in_children > shares[chosen] / 2, is_general=True)

    def groups(self, smallest: int) -> dict[Path, Group]:
        """Each row goes to the deepest subject that it is most likely about, and that has enough such rows."""
        groups = {}
        is_left = self._corpus.has_text.copy()
        for at in np.argsort([-len(concept.path) for concept in self._concepts], kind="stable"):
            concept, shares = self._concepts[at], self._shares[at]
            rows = np.flatnonzero(is_left & (shares > MAJORITY))
            if len(rows) >= smallest and self._corpus.allows(concept.name):
                is_left[rows] = False
                found = Match(concept, min(float(shares[rows].mean()), 1.0), backed_off=False, is_general=True)
                label = Label(concept.name, found.confidence, origin=found.origin())
                groups[concept.path] = Group(rows, [label], shares[rows])
        return groups
