"""From cores to topics: each is named, keeps the rows that its name is true of, and stays if it can be trusted."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from es_topiclabel.plugin import Corpus, Floats, Group, Ints, Label, Request
from es_topiclabel_semantic import members
from es_topiclabel_semantic.claims import Claim, new_claims, without_synonyms
from es_topiclabel_semantic.cores import find_cores, has_stored_vectors
from es_topiclabel_semantic.labels import with_labels
from es_topiclabel_semantic.long_lists.topics import LONG_LIST, LongListTopics
from es_topiclabel_semantic.proposals import Proposer
from es_topiclabel_semantic.ranking import ranked
from es_topiclabel_semantic.row_sets import outside
from es_topiclabel_semantic.weights import WEIGHTS

FEWEST_LEFTOVERS = 8
TOPICS = WEIGHTS["topics"]

Topic = tuple[Claim, Group]


class TopicFinder:
    def __init__(self, corpus: Corpus, request: Request, *, broader_names: bool) -> None:
        self._corpus, self._request, self._support = corpus, request, request.support(corpus)
        self._proposer = Proposer(corpus, request, broader_names=broader_names)
        self._broader_names = broader_names

    def groups(self, *, thorough: bool) -> list[Group]:
        """The most useful first."""
        rows = self._proposer.counted
        if len(rows) >= LONG_LIST:
            finder = LongListTopics(self._corpus, self._request, self._proposer, broader_names=self._broader_names)
            return finder.groups(thorough=thorough)
        if has_stored_vectors(self._corpus, self._request):
            return self._by_vectors(self._cores(rows))
        topics = self._with_new_topics([], self._cores(rows))
        leftovers = outside(rows, [group.rows for _, group in topics], len(self._corpus))
        if len(leftovers) >= min(FEWEST_LEFTOVERS, len(rows) / 3):
            # Cores may be left over because their broader name failed, so they are not joined again.
            topics = self._with_new_topics(topics, self._cores(leftovers, may_join=False))
        return ranked(self._labeled(self._or_one_topic(topics)))

    def _cores(self, rows: Ints, *, may_join: bool = True) -> list[Ints]:
        self._request.check_time()
        return find_cores(
            self._corpus,
            rows,
            self._proposer.shapes.is_sound,
            self._request,
            by_subjects=self._broader_names,
            may_join=may_join,
        )

    def _claims(self, cores: Sequence[Ints], earlier: Sequence[Claim]) -> list[Claim]:
        self._request.check_time()
        return new_claims(self._corpus, cores, self._proposer.proposals(cores), earlier) if cores else []

    def _with_new_topics(self, topics: list[Topic], cores: Sequence[Ints]) -> list[Topic]:
        if not cores:
            return topics
        claims = [replace(claim, core=group.rows[self._support.is_counted[group.rows]]) for claim, group in topics]
        claims = without_synonyms(claims + self._claims(cores, claims), self._support)
        return self._trusted(claims, TOPICS["least_confidence"])

    def _trusted(self, claims: list[Claim], least_confidence: float) -> list[Topic]:
        if not claims:
            return []
        groups = self._as_groups(members.by_name(claims, self._support))
        groups = [replace(group, labels=[Label(claim.name.text)]) for claim, group in zip(claims, groups, strict=True)]
        confidences = self._request.confidence(self._corpus, groups).tolist()
        return [
            (claim, replace(group, score=confidence))
            for claim, group, confidence in zip(claims, groups, confidences, strict=True)
            if confidence >= least_confidence and np.count_nonzero(self._support.is_counted[group.rows]) > 1
        ]

    def _or_one_topic(self, topics: list[Topic]) -> list[Topic]:
        """A list about one thing is one topic, unless its parts make good topics of their own."""
        rows, phrases = self._proposer.counted, self._corpus.phrases
        is_everywhere = phrases.document_frequency >= TOPICS["everywhere"] * np.count_nonzero(self._corpus.has_text)
        served = sum(len(group.rows) * (group.score or 0) for _, group in topics) / len(self._corpus)
        is_divided = len(topics) > 1 and served > TOPICS["divided"]
        if is_divided or len(rows) < 2 or not (is_everywhere & self._proposer.shapes.is_sound).any():
            return topics
        return self._trusted(self._claims([rows], []), 0) or topics

    def _by_vectors(self, cores: list[Ints]) -> list[Group]:
        """They are left for the labeler to name."""
        groups = self._as_groups(members.by_vectors(cores, self._support)) if cores else []
        return sorted(groups, key=lambda group: -len(group.rows))

    def _as_groups(self, strengths: Floats) -> list[Group]:
        """A copy goes where its original does."""
        originals = self._proposer.originals
        if len(self._proposer.counted) < len(originals):
            strengths = strengths[:, originals] * self._support.is_counted[originals]
        return [Group(rows := own.nonzero()[0], strengths=own[rows]) for own in strengths]

    def _labeled(self, topics: Sequence[Topic]) -> list[Group]:
        names, proposals = [claim.name for claim, _ in topics], [claim.proposals for claim, _ in topics]
        return with_labels(self._corpus, [group for _, group in topics], names, proposals, self._request)
