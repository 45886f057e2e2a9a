"""The few phrases and subjects that are worth judging as the name of each group."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from es_topiclabel.plugin import Corpus, Floats, Ints, Mask, Subject, Support, sum_rows
from es_topiclabel_semantic.phrase_shapes import PhraseShapes
from es_topiclabel_semantic.weights import WEIGHTS, Signals, weighted_sum

ADJUSTMENTS = WEIGHTS["adjustments"]
PHRASES, SUBJECTS = 4, 3
GENERAL_SHARE = 0.2
"""In less than this share of the group, or of its commonest word's documents, a phrase is a special case."""
KEPT_SHARE = 0.5
"""Of a word that covers its whole group, a phrase must keep more than this share of the documents."""
CELLS_AT_ONCE = 4_000_000


class ListedPhrases(NamedTuple):
    """One entry for each group and each of its best phrases."""

    group: Ints
    phrase: Ints
    is_sound: Mask
    """Whether it reads as a name, and two of the group's documents share it."""
    signals: Signals


class ListedSubject(NamedTuple):
    group: int
    subject: Subject
    precision: float
    """As for a phrase: the logarithm of the share of its documents that are in the group."""


def phrase_shortlist(corpus: Corpus, shapes: PhraseShapes, groups: Sequence[Ints], all_rows: Ints) -> ListedPhrases:
    """Going by the words alone."""
    group, phrase, inside, best_word = _occurring(corpus, shapes, groups)
    overall = sum_rows(corpus.phrases.presence, [all_rows])[0][phrase]
    size = np.array([len(rows) for rows in groups])[group]
    # The better one of its words covers the group, the more of that word's documents a longer phrase must keep:
    # "cricket club" is a special case of "cricket", but "heat pump" is none of "pump".
    is_general = inside > best_word * np.maximum(KEPT_SHARE * best_word / size, GENERAL_SHARE)
    signals = {
        "precision": np.log((inside + 0.3) / (overall + 1)),
        "compound": (is_general & shapes.is_compound[phrase]) * np.minimum(inside / size / GENERAL_SHARE, 1),
        "fragment": corpus.phrases.is_fragment[phrase],
        "report": corpus.phrases.is_report[phrase],
    }
    merit = weighted_sum("name", signals) + ADJUSTMENTS["recall_in_shortlist"] * np.log((inside + 0.3) / size)
    merit += ADJUSTMENTS["unsound"] * ~shapes.is_sound[phrase]
    best = _best_of_each(group, merit, PHRASES)
    is_sound = shapes.is_sound[phrase[best]] & (inside[best] > 1)
    return ListedPhrases(group[best], phrase[best], is_sound, {name: values[best] for name, values in signals.items()})


def subject_shortlist(corpus: Corpus, support: Support, members: Floats) -> list[ListedSubject]:
    """`members` is groups × rows."""
    subjects, shares = support.subjects()
    inside, overall, sizes = members @ shares.T, shares.sum(axis=1), members.sum(axis=1, keepdims=True)
    is_held = inside >= WEIGHTS["subjects"]["least_share"] * np.maximum(sizes, WEIGHTS["subjects"]["least_size"])
    # What most of the other hits are about too is the list's subject, not the group's.
    is_common = overall - inside > WEIGHTS["subjects"]["common_share"] * np.maximum(shares.shape[1] - sizes, 1)
    group, subject = (is_held & ~is_common).nonzero()
    # An F-measure that favours recall.
    match = inside[group, subject] / (0.7 * sizes[group, 0] + 0.3 * overall[subject])
    best = _best_of_each(group, match, SUBJECTS)
    group, subject = group[best], subject[best]
    precision = np.log((inside[group, subject] + 0.3) / (overall[subject] + 1))
    listed = map(ListedSubject, group.tolist(), map(subjects.__getitem__, subject.tolist()), precision.tolist())
    return [one for one in listed if corpus.allows(one.subject.name)]


def _best_of_each(group: Ints, merit: Floats, count: int) -> Ints:
    """The places of each group's `count` best entries. The entries must be sorted by group."""
    order = np.lexsort((-merit.round(4), group))
    rank_in_group = np.arange(len(order)) - group.searchsorted(group)
    best: Ints = order[rank_in_group < count]
    return best


def _occurring(corpus: Corpus, shapes: PhraseShapes, groups: Sequence[Ints]) -> tuple[Ints, Ints, Floats, Floats]:
    """Each group with each allowed phrase in it, and in how many of its rows the phrase and its commonest word are."""
    presence, parts = corpus.phrases.presence, []
    step = max(CELLS_AT_ONCE // max(presence.shape[1], presence.nnz, 1), 1)
    for start in range(0, len(groups), step):
        counts = sum_rows(presence, groups[start : start + step])
        # A phrase of a single document counts only in a group that shares no sound one.
        is_shared = (counts > 1) & shapes.is_sound
        group, phrase = np.where(
            is_shared.any(axis=1, keepdims=True), is_shared, (counts > 0) & shapes.is_allowed
        ).nonzero()
        best_word = counts[group, shapes.own_terms[:, phrase]].max(axis=0)
        parts.append((group + start, phrase, counts[group, phrase], best_word))
    group, phrase, inside, best_word = map(np.concatenate, zip(*parts, strict=True))
    return group, phrase, inside, best_word
