"""The part of a topic that an engine can run: a document belongs if the weights of its words add up to enough."""

from collections.abc import Sequence

import numpy as np

from es_topiclabel.base.arrays import Floats, Mask
from es_topiclabel.topics import Topic
from es_topiclabel.topics.parts import Word

ENOUGH = 0.33
"""For a topic without a `min_weight` of its own."""
RIVAL_LEVELS, RIVAL_PENALTY = (0.25, 0.5), 0.3
"""Such a topic needs this much more, for each of these weights that a word of another topic reaches in the document."""
WORDS_IN_ALL, FEWEST_WORDS, MOST_WORDS = 6_000, 10, 60


def query_words(topic: Topic, topic_count: int) -> list[Word]:
    """The first words, as many as the size of the set allows, and all that decide."""
    count = min(max(WORDS_IN_ALL // topic_count, FEWEST_WORDS), MOST_WORDS)
    return [word for at, word in enumerate(topic.weighted_forms()) if at < count or word[1] == 1]


def rival_forms(own: Sequence[Word], others: Sequence[Word]) -> list[list[str]]:
    """For each level, the forms that weigh so much more in another topic, heaviest first."""
    weight_here = {form: weight for forms, weight in own for form in forms}
    leads = sorted(
        ((weight - weight_here.get(form, 0), form) for forms, weight in others for form in forms), reverse=True
    )
    return [list(dict.fromkeys(form for lead, form in leads if lead >= level)) for level in RIVAL_LEVELS]


def break_even(word_sums: Floats, taken: Mask, size: int) -> float:
    """The least sum at which a topic selects as many documents as it has, with those that its sub-topics took.

    The documents that it then selects wrongly make up for those that it misses, so its count is about right.
    """
    sums, counts = np.unique(word_sums[~taken & (word_sums > 0)].round(2), return_counts=True)
    bars = np.append(sums, word_sums.max() + 1)
    selected = np.append(counts[::-1].cumsum()[::-1], 0) + np.count_nonzero(taken)
    return round(float(bars[np.abs(selected - size).argmin()]), 2)
