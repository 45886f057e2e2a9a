"""The chance that a reader finds a label a sound and specific name, and true of its documents, whoever wrote it."""

from collections.abc import Sequence

import numpy as np

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.base.arrays import Floats, membership, unit_rows
from es_topiclabel.contract.methods import Group
from es_topiclabel.measures.denials import contradictions
from es_topiclabel.measures.fitted import Signals, chance
from es_topiclabel.measures.support import CorpusSupport

MOST = 0.99
"""Readers disagree too often for any name to be certain."""


def confidences(corpus: Corpus, support: CorpusSupport, groups: Sequence[Group]) -> Floats:
    """For the first label of each group; 0 where it has none, or says no more than the query.

    It is NaN for a name that no document has a word of, if there are no vectors to tell what it means.
    """
    named = [
        at
        for at, group in enumerate(groups)
        if len(group.rows) and group.labels and corpus.allows(group.labels[0].text)
    ]
    found = np.zeros(len(groups))
    if named:
        models = signals(corpus, support, [groups[at] for at in named])
        found[named] = np.prod([chance(*model) for model in models.items()], axis=0).clip(max=MOST)
    for at in named:
        text = groups[at].labels[0].text
        if not (support.has_name_vectors or corpus.vocabulary.term_of_stem.keys() & corpus.stems_of(text)):
            found[at] = np.nan
    return found


def signals(corpus: Corpus, support: CorpusSupport, groups: Sequence[Group]) -> dict[str, Signals]:
    """For each group: the signs that its label is a sound name, and those that it is true of the group alone."""
    names = [group.labels[0].text for group in groups]
    readings, evidence = list(map(corpus.reader.read, names)), support.evidence(names)
    # A name is neither true nor false of a blank document.
    row_sets = [own if len(own := group.rows[corpus.has_text[group.rows]]) else group.rows for group in groups]
    members = membership(row_sets, len(corpus)).toarray()
    outsiders, sizes = (1 - members) * corpus.has_text, members.sum(axis=1).clip(1)
    sums = members @ support.space.points
    # A denial is untrue of what affirms, however near their vectors lie.
    agreement = 1 - np.vecdot(contradictions(corpus, names), members) / sizes
    cosine = np.vecdot(support.points(names), unit_rows(sums)) * agreement
    inside = np.vecdot(evidence.support, members) / sizes
    outside = np.vecdot(evidence.support, outsiders) / outsiders.sum(axis=1).clip(1)
    mention = np.vecdot(evidence.mention, members) / sizes
    form = {
        "phrase": np.array([one.is_noun_phrase or one.is_report for one in readings]),
        "noun": np.array([one.has_noun for one in readings]),
        "vague": np.array([one.is_vague for one in readings]),
        "several_words": np.array([len(one.stems) > 1 for one in readings]),
        "five_words": np.array([len(one.terms) > 4 for one in readings]),
        "paraphrase": (1 - mention) ** 2,
        "exclusive": (inside - outside).clip(0) ** 2,
    }
    truth = {
        "support": inside,
        # A reader wants two thirds to fit, so it is the weakest third that decides.
        "weakest_third": np.array(
            [np.sort(own[rows])[len(rows) // 3] for own, rows in zip(evidence.support, row_sets, strict=True)]
        ),
        # A word that the hits only mention counts for less than its meaning.
        "mention": mention,
        "smallness": 1 / sizes,
    }
    if not support.has_name_vectors:
        return {"form_by_words": form, "truth_by_words": truth}
    truth |= {
        "knows_meaning": support.knows_meaning,
        "cosine": cosine * support.knows_meaning,
        "cosine_of_spelling": cosine * (not support.knows_meaning),
        # The name of a tight group must come nearer to it.
        "tightness": np.sqrt((np.vecdot(sums, sums) - sizes).clip(0) / (sizes * (sizes - 1)).clip(1)),
    }
    return {"form": form, "truth": truth}
