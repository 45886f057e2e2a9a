"""Voting in a taxonomy that was learnt from documents."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from es_topiclabel.plugin import Floats, Ints, Label, Request, sum_rows
from es_topiclabel_external.knowledge import Classifier, Features, Profiles
from es_topiclabel_external.voting.vote import GOOD_FIT, POOR_FIT, Match, Vote, group_means, in_company

BACK_OFF_DISCOUNT = 0.5
"""An ancestor's name is true of a mixed group, but tells little."""


class ByDocuments:
    """Each document is classified once, and votes with its probabilities."""

    def __init__(self, classifier: Classifier, profiles: Profiles, features: Features, query_terms: list[int]) -> None:
        self.probabilities = classifier.probabilities(features)
        self.similarity = profiles.words.of_words(features.words, features.terms)
        """Rows × categories: 1 for a usual document of the category."""
        if profiles.vectors and features.vectors is not None:
            self.similarity = (self.similarity + profiles.vectors.of_vectors(features.vectors)) / 2
        self._rows_with_text = np.diff(features.words.indptr).nonzero()[0]
        self._profiles = profiles
        # The query is in every hit, so it does not make a group narrow.
        self._words = features.words.copy() if query_terms else features.words
        for term in query_terms:
            self._words.data[self._words.indices == term] = 0
        rows = np.arange(self._words.shape[0]).repeat(np.diff(self._words.indptr))
        self._self_similarity = np.bincount(rows, self._words.data**2, self._words.shape[0])

    @cached_property
    def whole(self) -> Vote:
        """The vote of the whole list."""
        return self.votes([self._rows_with_text])[0]

    def votes(self, row_sets: Sequence[Ints]) -> list[Vote]:
        rows, sizes = np.concatenate(row_sets), np.array([len(rows) for rows in row_sets])
        categories = self._contenders(rows)
        cells = np.ix_(rows, categories)
        opinions = in_company(self.probabilities[cells], sizes)
        shares = group_means(opinions, sizes)
        familiarity = group_means((opinions * self.similarity[cells]).sum(axis=1), sizes)
        kinship = self._profiles.kinship
        usual = kinship + shares**2 @ (self._profiles.cohesion[categories] - kinship)
        breadth = np.sqrt(usual / np.maximum(self._cohesion(row_sets, sizes), usual))
        return [Vote(categories, *own) for own in zip(shares, familiarity.tolist(), breadth.tolist(), strict=True)]

    def familiarity(self, rows: Ints, categories: Ints) -> Floats:
        """Of each row with the category beside it. One document says little, so those with its words speak too."""
        words = self._words[rows]
        company = words @ words.sum(axis=0)
        familiarity: Floats = words @ (self.similarity[rows, categories] @ words) / company.clip(1e-9)
        return familiarity

    def merits(self, contests: Sequence[tuple[Ints, Match, Label]], request: Request) -> list[float]:
        """What each name is worth on the scale of `auto`'s phrases: little if the group is a corner of the concept."""
        matches = [found for _, found, _ in contests]
        fits = np.array([found.fit for found in matches])
        if (fits < GOOD_FIT).any():
            # In a list that fits as a whole, a narrow group is only the algorithm's cut through a category.
            fits = np.maximum(fits, np.minimum(self.whole.fit, [found.familiarity for found in matches]))
        worth = [found.confidence * (BACK_OFF_DISCOUNT if found.backed_off else 1) for found in matches]
        merits: list[float] = (np.interp(fits, (POOR_FIT, GOOD_FIT), (0, 1)) * worth).tolist()
        return merits

    def _contenders(self, rows: Ints) -> Ints:
        """The categories that some document leans to; in a large taxonomy they are few."""
        probabilities = self.probabilities[rows]
        return np.flatnonzero((probabilities >= probabilities.max(axis=1, keepdims=True) / 2).any(axis=0))

    def _cohesion(self, row_sets: Sequence[Ints], sizes: Ints) -> Floats:
        """The mean similarity of two documents of each group."""
        with_all = np.array([np.square(sum_rows(self._words, [rows])).sum() for rows in row_sets]) / sizes
        with_itself = group_means(self._self_similarity[np.concatenate(row_sets)], sizes)
        cohesion: Floats = (with_all - with_itself) / np.maximum(sizes - 1, 1)
        return cohesion
