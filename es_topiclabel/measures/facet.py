"""One figure for a facet as a whole: how much of the list it puts under good names that narrow it down."""

from collections.abc import Sequence

import numpy as np

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.base.arrays import Floats, membership, unit_rows
from es_topiclabel.contract.methods import Group
from es_topiclabel.measures.support import CorpusSupport

ENOUGH_COVERAGE = 0.65
"""An editor leaves about a third of the hits out."""
NARROW_SHARE = 0.25
"""Of the list. A larger topic narrows it less, and one of all hits not at all."""
TWINS_FROM = 0.4
"""The similarity of two names from which a reader begins to confuse them."""


def facet_measures(
    corpus: Corpus, support: CorpusSupport, groups: Sequence[Group], confidences: Floats
) -> dict[str, float]:
    """`confidences` are those of the groups. An unknown one counts as a half."""
    named = [at for at, group in enumerate(groups) if group.labels]
    if not named:
        return {"quality": 0, "confidence": np.nan, "coverage": 0, "narrowing": np.nan, "distinctness": np.nan}
    groups, trust = [groups[at] for at in named], np.nan_to_num(confidences[named], nan=0.5)
    members = membership([group.rows for group in groups], len(corpus)).toarray() * corpus.has_text
    sizes, total = members.sum(axis=1).clip(1), int(corpus.has_text.sum()) or 1
    narrowing = ((1 - sizes / total) / (1 - NARROW_SHARE)).clip(0, 1)
    distinctness = 1 - _twinship(corpus, support, groups, members @ members.T / np.minimum.outer(sizes, sizes))
    # A reader sees each name once, and a click on a large topic more often.
    weights, coverage = np.sqrt(sizes), np.count_nonzero(members.any(axis=0)) / total
    return {
        "quality": np.average(trust * narrowing * distinctness, weights=weights) * min(coverage / ENOUGH_COVERAGE, 1),
        "confidence": np.average(trust, weights=weights),
        "coverage": coverage,
        "narrowing": np.average(narrowing, weights=weights),
        "distinctness": np.average(distinctness, weights=weights),
    }


def _twinship(corpus: Corpus, support: CorpusSupport, groups: Sequence[Group], overlap: Floats) -> Floats:
    """From 0 to 1: how like an earlier topic each is, by its name's words or meaning, or by its documents."""
    names = [group.labels[0].text for group in groups]
    stems = [set(corpus.stems_of(name)) - corpus.query_stems for name in names]
    by_words = np.array([[len(one & other) / max(len(one | other), 1) for one in stems] for other in stems])
    points = unit_rows(support.points(names))
    sameness = np.maximum(np.maximum(by_words, overlap), points @ points.T * support.knows_meaning)
    twinship: Floats = ((np.tril(sameness, -1).max(axis=1) - TWINS_FROM) / (1 - TWINS_FROM)).clip(0, 1)
    return twinship
