"""Each group's possible names, ranked: its best phrases and the subjects of the general taxonomy that it is about."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from es_topiclabel.plugin import GENERAL, Corpus, Floats, Ints, Mask, Request, Subject, Support
from es_topiclabel_semantic.phrase_shapes import PhraseShapes
from es_topiclabel_semantic.row_sets import membership, outside, spread
from es_topiclabel_semantic.shortlist import best_of_each, shortlist
from es_topiclabel_semantic.weights import WEIGHTS, Signals, weighted_sum

JUDGED_ROWS = 300
"""In a longer list, the names compete on a sample of about this size."""
JUDGED_ROWS_OF_GROUP = 8


class Proposal(NamedTuple):
    text: str
    merit: float
    truth: float
    """The share of the group that the name is true of."""
    fit: float
    """The F1 of the documents that it is true of against the group."""
    is_sound: bool
    subject: Subject | None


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
        owners, texts, is_sound, subjects, signals = self.candidates(groups)
        merit = weighted_sum("name", signals) - 10 * ~is_sound
        if self._request.options.spacy_pipeline:
            merit += WEIGHTS["name"]["fragment"] * ~np.array(self.corpus.are_noun_phrases(texts), dtype=bool)
        if self._request.options.taxonomy == GENERAL:
            merit += WEIGHTS["choice"]["asked_for_subject"] * signals["is_subject"]
        truth = signals["truth"]
        entries = list(
            map(Proposal, texts, merit.tolist(), truth.tolist(), signals["fit"].tolist(), is_sound.tolist(), subjects)
        )
        ranked: list[list[Proposal]] = [[] for _ in groups]
        for at in (-merit.round(4)).argsort(kind="stable").tolist():
            ranked[owners[at]].append(entries[at])
        return ranked

    def candidates(self, groups: Sequence[Ints]) -> tuple[Ints, list[str], Mask, list[Subject | None], Signals]:
        """For each candidate: its group, its text, whether it is sound, its subject, and its signals."""
        count = round(WEIGHTS["choice"]["phrases"])
        found = shortlist(self.corpus, self.shapes, groups, self.counted, count)
        texts = self.corpus.phrases.texts(found.phrase, [groups[group] for group in found.group.tolist()])
        support, members = self._judged(groups)
        subject_owners, subjects = self._subjects(support, members) if self._broader_names else (found.group[:0], [])
        owners = np.append(found.group, subject_owners)
        texts += [subject.name for subject in subjects]
        is_subject = np.arange(len(texts)) >= len(found.group)
        signals = {name: np.append(values, np.zeros(len(subjects))) for name, values in found.signals.items()}
        signals |= _signals_of_meaning(support, texts, members[owners]) | {"is_subject": is_subject}
        # The words of a report seldom stand together ("card was declined"), so it is judged by their mentions.
        signals["report"] *= signals["mention"] ** 2
        signals["subject_depth"] = np.append(np.zeros(len(found.group)), [len(one.path) > 1 for one in subjects])
        covered = np.zeros(len(groups))
        np.maximum.at(covered, found.group, signals["mention"][~is_subject] * found.is_sound)
        signals["subject_beside_phrase"] = is_subject * (2 * covered[owners] - 1).clip(0)
        signals["subject_fit"] = is_subject * signals["fit"]
        is_sound = np.append(found.is_sound, np.ones(len(subjects), dtype=bool))
        return owners, texts, is_sound, [*[None] * len(found.group), *subjects], signals

    def _judged(self, groups: Sequence[Ints]) -> tuple[Support, Floats]:
        """The support among the rows that names are judged on, and groups × those rows: 1 for a member."""
        corpus = self.corpus
        if len(corpus) <= 1.5 * JUDGED_ROWS:
            return self._request.support(corpus), membership(groups, len(corpus))
        share = JUDGED_ROWS / len(corpus)
        samples = [spread(rows, max(round(share * len(rows)), JUDGED_ROWS_OF_GROUP)) for rows in groups]
        others = outside(self.counted, groups, len(corpus))
        rows = np.unique(np.concatenate([*samples, spread(others, round(share * len(others)))]))
        members = membership([rows.searchsorted(sample) for sample in samples], len(rows))
        return self._request.support(corpus.subset(rows)), members

    def _subjects(self, support: Support, members: Floats) -> tuple[Ints, list[Subject]]:
        """For each group, the allowed subjects whose documents match it best."""
        subjects, shares = support.subjects()
        inside, sizes = members @ shares.T, members.sum(axis=1, keepdims=True)
        # Recall weighs more than precision: a subject is asked for where no phrase covers the group.
        match = inside / (0.7 * sizes + 0.3 * shares.sum(axis=1) + 1e-9)
        elsewhere = (shares.sum(axis=1) - inside) / np.maximum(shares.shape[1] - sizes, 1)
        is_apt = inside >= WEIGHTS["choice"]["least_subject_share"] * np.maximum(sizes, 4)
        group, subject = (is_apt & (elsewhere < WEIGHTS["choice"]["common_subject_share"])).nonzero()
        is_allowed = np.array([self.corpus.allows(subjects[at].name) for at in subject.tolist()], dtype=bool)
        group, subject = group[is_allowed], subject[is_allowed]
        best = best_of_each(group, match[group, subject], 3)
        return group[best], [subjects[at] for at in subject[best].tolist()]


def _signals_of_meaning(support: Support, names: Sequence[str], members: Floats) -> dict[str, Floats]:
    """`members` is names × rows: 1 for the rows of the name's group."""
    evidence = support.evidence(names)
    sizes = np.maximum(members.sum(axis=1), 1)
    others = support.is_counted * (1 - members)
    other_count = np.maximum(others.sum(axis=1), 1)
    inside = np.vecdot(evidence.support, members)
    # Every name has a little support everywhere, which adds up in a long list.
    elsewhere = np.vecdot(evidence.support**2, others)
    return {
        "truth": inside / sizes,
        "fit": 2 * inside / (sizes + inside + elsewhere),
        "mention": np.vecdot(evidence.mention, members) / sizes,
        "cosine_inside": np.vecdot(evidence.cosine, members) / sizes,
        "cosine_outside": np.vecdot(evidence.cosine, others) / other_count,
    }
