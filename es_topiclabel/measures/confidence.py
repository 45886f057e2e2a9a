"""The chance that a reader finds a cluster's label a sound name, and true of its documents."""

from collections.abc import Sequence

import numpy as np

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.base.arrays import Floats
from es_topiclabel.contract.methods import Group
from es_topiclabel.measures.fitted import Signals, chance
from es_topiclabel.measures.support import CorpusSupport

MOST = 0.99
"""Readers disagree too often for any name to be certain."""


def confidences(corpus: Corpus, support: CorpusSupport, groups: Sequence[Group]) -> Floats:
    """For the first label of each group; 0 where it has none, or says no more than the query."""
    named = [at for at, group in enumerate(groups) if group.labels and corpus.allows(group.labels[0].text)]
    found = np.zeros(len(groups))
    if named:
        form, truth = signals(corpus, support, [_with_text(groups[at], corpus) for at in named])
        found[named] = np.minimum(chance("form", form) * chance("truth", truth), MOST)
    return found


def signals(corpus: Corpus, support: CorpusSupport, groups: Sequence[Group]) -> tuple[Signals, Signals]:
    """For each group: the signs that its label is a sound name, and those that it is true of most of the group."""
    names = [group.labels[0].text for group in groups]
    evidence, readings = support.evidence(names), list(map(corpus.reader.read, names))
    # Groups × rows, so that a dot product is the mean over a group.
    shares = np.zeros_like(evidence.support)
    for own, group in zip(shares, groups, strict=True):
        own[group.rows] = 1 / max(len(group.rows), 1)
    mean_support, cosine = np.vecdot(evidence.support, shares), np.vecdot(evidence.cosine, shares)
    log_odds = np.log((mean_support + 0.01) / (1.01 - mean_support))
    subject = np.vecdot(support.as_subjects(names), shares)
    form = {
        "is_phrase": np.array([reading.is_noun_phrase or reading.is_report for reading in readings]) | (subject > 0),
        "is_filler": np.array([reading.is_filler for reading in readings]),
        "several_words": np.array([len(reading.stems) > 1 for reading in readings]),
        "subject": subject,
        "cosine": cosine,
        "has_cosine": cosine != 0,
    }
    smallness = shares.max(axis=1)
    truth = {
        "support": log_odds,
        # A reader wants two thirds to fit, so it is the weakest third that decides.
        "weakest_third": np.array(list(map(_lower_third, evidence.support, groups))),
        # In a small cluster one misfit is too many.
        "smallness": smallness,
        "support_if_small": log_odds * smallness,
    }
    return form, truth


def _with_text(group: Group, corpus: Corpus) -> Group:
    """A name is neither true nor false of a blank document."""
    rows = np.asarray(group.rows, dtype=int)
    return Group(rows[corpus.has_text[rows]], group.labels)


def _lower_third(support: Floats, group: Group) -> float:
    return float(np.sort(support[group.rows])[len(group.rows) // 3]) if len(group.rows) else 0.0
