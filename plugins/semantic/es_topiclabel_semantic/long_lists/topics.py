"""The topics of a long list. A row has many near topics, so it is offered only the one that it was grouped in."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from es_topiclabel.plugin import Corpus, Floats, Group, Ints, Label, Request, unit_rows
from es_topiclabel_semantic.claims import Claim, new_claims
from es_topiclabel_semantic.cores import has_model, has_stored_vectors
from es_topiclabel_semantic.labels import with_labels
from es_topiclabel_semantic.long_lists.grouping import Grouping, group_long_list
from es_topiclabel_semantic.long_lists.themes import rows_of, under_themes
from es_topiclabel_semantic.proposals import Proposer
from es_topiclabel_semantic.ranking import ranked

LONG_LIST = 1_500
"""From so many distinct rows on."""
SHORT_TEXT = 20
"""Tokens, on average."""
LEEWAY = 4.0
"""How much merit a group gives up for a name of its own. Beyond that, it joins the group that has its best name."""
LEAST_SUPPORT = 0.3
"""Of its group's name, for a row to stay."""
LEAST_CONFIDENCE = 0.35
QUICK_DIMENSIONS = 128
"""The static vectors are trained to be cut short. Half of them group nearly as well, in half the time."""


class LongListTopics:
    def __init__(self, corpus: Corpus, request: Request, proposer: Proposer, *, broader_names: bool) -> None:
        self._corpus, self._request, self._support = corpus, request, request.support(corpus)
        self._proposer, self._broader_names = proposer, broader_names

    def groups(self, *, thorough: bool = False) -> list[Group]:
        corpus, request = self._corpus, self._request
        is_stored, is_tree = has_stored_vectors(corpus, request), request.options.depth > 1
        by_model, vectors = is_stored or has_model(corpus, request), self._support.vectors
        if vectors is not None and not by_model:
            vectors = self._with_stop_words(vectors) if thorough else unit_rows(vectors[:, :QUICK_DIMENSIONS])
        found = group_long_list(
            corpus,
            self._proposer.counted,
            vectors,
            None if is_tree else request.options.max_clusters,
            wanted_themes=request.options.max_clusters if is_tree else None,
            by_model=by_model,
        )
        request.check_time()
        if not found.groups or is_stored:
            return self._unnamed(found, is_tree)
        groups = self._named(found.groups)
        if is_tree and groups:
            families = [np.sort(np.concatenate([found.groups[at] for at in theme])) for theme in found.themes]
            proposed = [one for best in self._proposer.proposals(families) for one in best[:3] if one.is_sound]
            groups = under_themes(corpus, groups, proposed, request, broader_names=self._broader_names)
        return ranked(groups)

    def _with_stop_words(self, vectors: Floats) -> Floats:
        """In a short text they tell "when do I get paid" from "how much do I get paid".

        Long texts keep the corpus's vectors, which leave out boilerplate. So do mixed languages, which are no topics.
        """
        corpus = self._corpus
        is_apt = len(corpus.tokens) <= SHORT_TEXT * len(corpus) and len(set(corpus.languages)) == 1
        whole = self._request.embed(corpus.texts) if is_apt else None
        return vectors if whole is None else whole

    def _unnamed(self, found: Grouping, is_tree: bool) -> list[Group]:
        """The user's own vectors vouch for a group, whatever its text says. It is left for the labeler to name."""
        groups = [Group(rows) for rows in found.groups]
        families = [[groups[at] for at in theme] for theme in found.themes] if is_tree else [[one] for one in groups]
        return [Group(rows_of(family), children=family) if len(family) > 1 else family[0] for family in families]

    def _named(self, cores: Sequence[Ints]) -> list[Group]:
        corpus, options = self._corpus, self._request.options
        # Whoever asks for every document, or for a number of topics, would rather have a weak name than none.
        is_counted_out = bool(options.max_clusters) and options.depth == 1
        claims = new_claims(corpus, cores, self._proposer.proposals(cores), [], math.inf if is_counted_out else LEEWAY)
        self._request.check_time()
        groups = self._members(claims) if claims else []
        least = 0 if options.assign_all or is_counted_out else LEAST_CONFIDENCE
        kept = [
            (claim, replace(group, score=confidence))
            for claim, group, confidence in zip(
                claims, groups, self._request.confidence(corpus, groups).tolist(), strict=True
            )
            if confidence >= least and np.count_nonzero(self._support.is_counted[group.rows]) > 1
        ]
        names, proposals = [claim.name for claim, _ in kept], [claim.proposals for claim, _ in kept]
        return with_labels(corpus, [group for _, group in kept], names, proposals, self._request)

    def _members(self, claims: Sequence[Claim]) -> list[Group]:
        """Each core without the rows that its name is not true of. A copy goes where its original does."""
        places, originals = np.full(len(self._corpus), -1), self._proposer.originals
        for place, claim in enumerate(claims):
            places[claim.core] = place
        places = places[originals]
        support = self._support.evidence([claim.name.text for claim in claims]).support[places, originals].round(3)
        if not self._request.options.assign_all:
            places[support < LEAST_SUPPORT] = -1
        return [
            Group(rows := (places == place).nonzero()[0], [Label(claim.name.text)], support[rows])
            for place, claim in enumerate(claims)
        ]
