"""Voting in a taxonomy that has only names and descriptions."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import issparse

from es_topiclabel.plugin import Floats, Ints, Label, Request, top, unit_rows
from es_topiclabel_external.knowledge import Features, Profiles, softmax
from es_topiclabel_external.voting.vote import Match, Vote, group_means, in_company

SHORTLIST = 4
CONTRAST = 0.5
"""How much of the whole list's centroid is taken off each document: a name should say what sets a group apart."""
HEAD_START = 0.05
"""Of the centroid's nearest name, in cosine. Near-synonyms then do not split the vote; a second topic does."""
SHARPNESS = 10
"""Turns a document's cosines into probabilities. Without documents there is nothing to calibrate it on."""
USUAL_VECTOR_COSINE, USUAL_WORD_COSINE = 0.3, 0.2
"""Between a group and a name that suits it."""
CHANCE_GAIN = 0.035
"""The more names there are, the nearer one comes by chance: so much for each unit of their number's logarithm."""
VERBATIM_BONUS = 0.5
"""A phrase that the documents really use is believed more than its vector alone says."""


class ByNames:
    """A group's centroid picks the nearest few names, and its documents vote on those."""

    def __init__(self, profiles: Profiles, features: Features) -> None:
        self._documents: Any
        self._names: Any
        if profiles.vectors and features.vectors is not None:
            self._documents = features.vectors - CONTRAST * features.vectors.mean(axis=0)
            self._names = profiles.vectors.weights
            self._usual = USUAL_VECTOR_COSINE + CHANCE_GAIN * math.log(self._names.shape[1])
        else:
            self._documents = features.words
            self._names, self._usual = profiles.words.weights[features.terms], USUAL_WORD_COSINE

    @property
    def whole(self) -> Vote:
        """The vote of the whole list."""
        return self.votes([np.arange(self._documents.shape[0])])[0]

    def votes(self, row_sets: Sequence[Ints]) -> list[Vote]:
        cosines = self._directions(row_sets) @ self._names
        shortlists = [top(row - row.min() + 1, SHORTLIST) for row in cosines]
        ballots = [
            self._documents[rows] @ self._names[:, best] for rows, best in zip(row_sets, shortlists, strict=True)
        ]
        scores = np.concatenate([ballot.toarray() if issparse(ballot) else ballot for ballot in ballots])
        scores[:, 0] += HEAD_START
        sizes = np.array([len(rows) for rows in row_sets])
        shares = group_means(in_company(softmax(SHARPNESS * scores), sizes), sizes)
        return [
            Vote(best, own, float(row[best[0]]) / self._usual, 1.0)
            for best, own, row in zip(shortlists, shares, cosines, strict=True)
        ]

    def merits(self, contests: Sequence[tuple[Ints, Match, Label]], request: Request) -> list[float]:
        """What each name is worth on the scale of `auto`'s phrases: its rival's score, scaled by their nearness."""
        if issparse(self._documents) or not contests:
            return [found.confidence * found.fit / 2 for _, found, _ in contests]
        row_sets, matches, rivals = zip(*contests, strict=True)
        vectors = request.embed([*(one.concept.name.lower() for one in matches), *(one.text.lower() for one in rivals)])
        assert vectors is not None
        name, phrase = (vectors.reshape(2, len(contests), -1) * self._directions(row_sets)).sum(axis=2).clip(1e-3)
        scores = np.array([rival.score for rival in rivals])
        merits: list[float] = (scores * name / (phrase * (1 + VERBATIM_BONUS * scores))).clip(0, 1).tolist()
        return merits

    def _directions(self, row_sets: Sequence[Ints]) -> Floats:
        return unit_rows(np.array([self._documents[rows].sum(axis=0) for rows in row_sets]))
