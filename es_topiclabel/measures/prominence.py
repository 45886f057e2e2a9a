"""How much of a document is about a word. The title and the lead tell; a passing mention does not."""

import numpy as np

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.base.arrays import Floats, run_starts

LEAD_WORDS = 20
LATE_MENTION = 0.4
"""What a mention after the lead of a field counts, where one within it counts 1."""


def token_prominence(corpus: Corpus) -> Floats:
    """0 for boilerplate and for words without content."""
    tokens = corpus.tokens
    places = np.arange(len(tokens))
    field_starts = np.maximum.accumulate(places * (run_starts(tokens.row) | run_starts(tokens.field)))
    weights = np.where(places - field_starts < LEAD_WORDS, np.float32(1), np.float32(LATE_MENTION))
    return weights * (corpus.token_weights > 0)
