"""What the hits of a search share. An editor leaves that out, and names how they differ."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from es_topiclabel.plugin import Corpus, Ints, Request, Space, unit_rows
from es_topiclabel_semantic.weights import WEIGHTS

SHARED = WEIGHTS["shared"]
LONG_TEXT_WORDS = 25


@dataclass(frozen=True)
class Shared:
    mixedness: float
    """0 for hits that share a subject and differ in finer ways; 1 if they share only the query, or have none."""
    terms: Ints
    """The words that are as good as the query's: many hits have them, and are otherwise like the rest."""
    space: Space
    """The list's, with little left of those words."""

    @classmethod
    def nothing(cls, corpus: Corpus, request: Request) -> Self:
        return cls(1, np.zeros(0, int), request.support(corpus).space)

    @classmethod
    def of(cls, corpus: Corpus, request: Request) -> Self:
        found = replace(cls.nothing(corpus, request), mixedness=_mixedness(corpus, request))
        space, prominence = found.space, corpus.term_prominence
        means = np.bincount(prominence.indices, prominence.data.clip(max=1), len(corpus.stems)) / len(corpus)
        terms = np.flatnonzero((means >= SHARED["prominence"]) & corpus.may_label[: len(means)])
        if found.mixedness > 0.5 or not len(terms) or (words := request.embed(corpus.phrases.texts(terms))) is None:
            return found
        has = prominence[:, terms].toarray().T > 0
        counts = has.sum(axis=1, keepdims=True), (~has).sum(axis=1, keepdims=True).clip(1)
        contrasts = (has / counts[0] - ~has / counts[1]) @ space.points
        # Less the word itself, and what chance gives two groups of these sizes.
        squares = (
            np.vecdot(contrasts, contrasts) - np.vecdot(contrasts, words) ** 2 - (1 / counts[0] + 1 / counts[1])[:, 0]
        )
        if not (is_shared := squares < SHARED["contrast"] ** 2).any():
            return found
        directions, weights = np.linalg.qr(words[is_shared].T)[0], space.words.copy()
        weights.data *= np.where(np.isin(weights.indices, terms[is_shared]), SHARED["left"], 1)
        points = unit_rows(space.points - (1 - SHARED["left"]) * (space.points @ directions) @ directions.T)
        return replace(
            found, terms=terms[is_shared], space=Space.of(weights, points, 0 * space.origin, space.vector_share)
        )


def _mixedness(corpus: Corpus, request: Request) -> float:
    if not corpus.query_stems or len(corpus) < SHARED["fewest_hits"]:
        return 1
    vectors, query = request.support(corpus).vectors, request.embed([request.options.query or ""])
    if vectors is None or query is None:
        return 0
    shared = np.linalg.norm(unit_rows(vectors - (vectors @ query.T) * query).mean(axis=0))
    # The vector of a short text is noisy, so a list of them seems to share less.
    shared /= np.clip(corpus.term_prominence.nnz / len(corpus), 1, LONG_TEXT_WORDS) ** 0.3
    return round(float(np.interp(shared, SHARED["meaning"], [1, 0])), 2)
