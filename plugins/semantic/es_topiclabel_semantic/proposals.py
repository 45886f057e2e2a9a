"""Each group's possible names, ranked: its best phrases and the subjects of the general taxonomy that it is about."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from es_topiclabel.plugin import GENERAL, Corpus, Floats, Ints, Mask, Request, Subject, Support
from es_topiclabel_semantic.cores import text_length
from es_topiclabel_semantic.phrase_shapes import PhraseShapes
from es_topiclabel_semantic.row_sets import membership, outside, spread
from es_topiclabel_semantic.shortlist import phrase_shortlist, subject_shortlist
from es_topiclabel_semantic.weights import WEIGHTS, Signals, weighted_sum

MOST_JUDGED_WHOLE = 1_500
JUDGED_ROWS = 300
"""In a longer list, the names compete on a sample of about this size."""
JUDGED_ROWS_OF_GROUP = 8
ADJUSTMENTS = WEIGHTS["adjustments"]


class Candidates(NamedTuple):
    """One entry for each group and each of its shortlisted names."""

    group: Ints
    texts: list[str]
    subjects: list[Subject | None]
    is_sound: Mask
    signals: Signals


class Proposal(NamedTuple):
    text: str
    subject: Subject | None
    is_sound: bool
    """Whether it reads as a name, and fits more than one document."""
    merit: float
    truth: float
    """The share of the group that the name is true of."""
    fit: float
    """The F1 of the documents that it is true of against the group."""


class Proposer:
    def __init__(self, corpus: Corpus, request: Request, *, broader_names: bool) -> None:
        self.corpus, self.shapes = corpus, PhraseShapes(corpus)
        self._request, self._broader_names = request, broader_names
        is_counted = request.support(corpus).is_counted
        self.counted = is_counted.nonzero()[0]
        self.originals = np.where(is_counted, np.arange(len(corpus)), corpus.originals)
        """For each row, the one that speaks for it: itself, unless it is a copy."""

    def proposals(self, groups: Sequence[Ints]) -> list[list[Proposal]]:
        """For each group, best first."""
        found, options = self.candidates(groups), self._request.options
        merit = weighted_sum("name", found.signals) + ADJUSTMENTS["unsound"] * ~found.is_sound
        if options.spacy_pipeline:
            merit += ADJUSTMENTS["refused_by_tagger"] * ~np.array(self.corpus.are_noun_phrases(found.texts), dtype=bool)
        if options.taxonomy == GENERAL:
            merit += ADJUSTMENTS["subject_asked_for"] * found.signals["is_subject"]
        # Rounded, so that the last digits of a sum decide nothing.
        merit = merit.round(3)
        figures = (one.tolist() for one in (found.is_sound, merit, found.signals["truth"], found.signals["fit"]))
        proposals = list(map(Proposal, found.texts, found.subjects, *figures))
        ranked: list[list[Proposal]] = [[] for _ in groups]
        for at in (-merit).argsort(kind="stable").tolist():
            ranked[found.group[at]].append(proposals[at])
        return ranked

    def candidates(self, groups: Sequence[Ints]) -> Candidates:
        support, members = self._judged(groups)
        phrases = phrase_shortlist(self.corpus, self.shapes, groups, self.counted)
        subjects = subject_shortlist(self.corpus, support, members) if self._broader_names else []
        group = np.array([*phrases.group.tolist(), *(one.group for one in subjects)], dtype=int)
        texts = self.corpus.phrases.texts(phrases.phrase, [groups[group] for group in phrases.group.tolist()])
        texts += [one.subject.name for one in subjects]
        phrase_count, for_subjects = len(phrases.group), np.zeros(len(subjects))

        signals = {name: np.concatenate([values, for_subjects]) for name, values in phrases.signals.items()}
        signals["precision"][phrase_count:] = [one.precision for one in subjects]
        signals |= _signals_of_meaning(support, texts, members[group])
        # The words of a report seldom stand together ("card was declined"), so it is judged by their mentions.
        signals["report"] *= signals["mention"] ** 2
        signals["is_subject"] = is_subject = np.arange(len(texts)) >= phrase_count
        # The few words of a long text that a phrase could cover say less than its subject.
        signals["subject_in_long_text"] = is_subject * text_length(self.corpus)
        # A broad name is for a group that no phrase covers, so it loses as much as the best one covers.
        covered = np.zeros(len(groups))
        np.maximum.at(covered, phrases.group, signals["mention"][:phrase_count] * phrases.is_sound)
        signals["subject_beside_phrase"] = is_subject * covered[group]
        is_sound = np.concatenate([phrases.is_sound, is_subject[phrase_count:]])
        return Candidates(group, texts, [*[None] * phrase_count, *(one.subject for one in subjects)], is_sound, signals)

    def _judged(self, groups: Sequence[Ints]) -> tuple[Support, Floats]:
        """The support among the rows that names are judged on, and groups × those rows: 1 for a member."""
        corpus = self.corpus
        if len(corpus) <= MOST_JUDGED_WHOLE:
            return self._request.support(corpus), membership(groups, len(corpus))
        share = JUDGED_ROWS / len(corpus)
        samples = [spread(rows, max(round(share * len(rows)), JUDGED_ROWS_OF_GROUP)) for rows in groups]
        others = outside(self.counted, groups, len(corpus))
        rows = np.unique(np.concatenate([*samples, spread(others, round(share * len(others)))]))
        members = membership([rows.searchsorted(sample) for sample in samples], len(rows))
        return self._request.support(corpus.subset(rows)), members


def _signals_of_meaning(support: Support, names: Sequence[str], members: Floats) -> dict[str, Floats]:
    """`members` is names × rows: 1 for the rows of the name's group."""
    evidence = support.evidence(names)
    sizes = np.maximum(members.sum(axis=1), 1)
    others = support.is_counted * (1 - members)
    inside = np.vecdot(evidence.support, members)
    # Squared, since every name has a little support everywhere, which adds up in a long list.
    elsewhere = np.vecdot(evidence.support**2, others)
    return {
        "truth": inside / sizes,
        "fit": 2 * inside / (sizes + inside + elsewhere),
        "mention": np.vecdot(evidence.mention, members) / sizes,
        "cosine": np.vecdot(evidence.cosine, members) / sizes,
    }
