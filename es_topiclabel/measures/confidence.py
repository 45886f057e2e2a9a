"""The chance that a reader finds a cluster's label a sound name, and true of its documents."""

from collections.abc import Sequence

import numpy as np

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.arrays import Floats
from es_topiclabel.contract.methods import Group
from es_topiclabel.measures.fitted import Signals, chance
from es_topiclabel.measures.support import CorpusSupport


def confidences(corpus: Corpus, support: CorpusSupport, groups: Sequence[Group]) -> Floats:
    """For the first label of each group; 0 where it has none, or says no more than the query."""
    named = [at for at, group in enumerate(groups) if group.labels and corpus.allows(group.labels[0].text)]
    found = np.zeros(len(groups))
    if named:
        form, truth = signals(corpus, support, [groups[at] for at in named])
        found[named] = chance("form", form) * chance("truth", truth)
    return found


def signals(corpus: Corpus, support: CorpusSupport, groups: Sequence[Group]) -> tuple[Signals, Signals]:
    """For each group: the signs that its label is a sound name, and those that it is true of most of the group."""
    names = [group.labels[0].text for group in groups]
    evidence = support.evidence(names)
    members = np.zeros_like(evidence.support)
    for own, group in zip(members, groups, strict=True):
        own[group.rows] = 1 / max(len(group.rows), 1)
    mean_support = np.vecdot(evidence.support, members).clip(0.01, 0.99)
    mention, cosine = np.vecdot(evidence.mention, members), np.vecdot(evidence.cosine, members)
    sizes = np.array([len(group.rows) for group in groups])
    readings = [corpus.reader.read(name) for name in names]
    is_subject = np.array([support.is_subject(name) for name in names])
    log_odds = np.log(mean_support / (1 - mean_support))
    truth = {
        "support": log_odds,
        "mention": mention,
        "is_subject": is_subject,
        "size": np.log(sizes + 1),
        "cosine": cosine,
        "has_cosine": cosine != 0,
    }
    is_filler, known = corpus.phrases.is_filler, corpus.vocabulary.term_of_stem
    form = {
        "is_noun_phrase": np.array([reading.is_noun_phrase for reading in readings]),
        "is_subject": is_subject,
        "is_filler": np.array(
            [all(stem in known and is_filler[known[stem]] for stem in one.stems) for one in readings]
        ),
        "several_words": np.array([len(reading.stems) > 1 for reading in readings]),
        "is_long": np.array([len(reading.terms) > 3 for reading in readings]),
        "is_capitalised": np.array([name[0].isupper() for name in names]),
        "support": log_odds,
        "mention": mention,
        "cosine": cosine,
        "has_cosine": cosine != 0,
    }
    return form, truth
