"""Footers and site names: text that many documents end in and that is about none of them."""

import numpy as np

from es_topiclabel.analysis.tokens import Tokens
from es_topiclabel.arrays import Ints, Mask, numbered, run_starts

FEWEST_CARRIERS = 3
CONFINEMENT = 0.6
"""A topic's words turn up in many sentences; at least this share of a footer's words occur only in it."""
FEWEST_OTHER_WORDS = 3
"""A document keeps its ending if it would have fewer words than this without it."""


def find_boilerplate(tokens: Tokens, is_content: Mask, is_original: Mask) -> Mask:
    """Which tokens are in a repeated ending of a field. Copies of a document count once."""
    found = np.zeros(len(tokens), dtype=bool)
    places = is_content.nonzero()[0]
    if not len(places):
        return found
    terms = tokens.term[places]
    firsts = run_starts(tokens.segment[places]).nonzero()[0]
    lengths = np.append(firsts[1:], len(places)) - firsts
    rows = tokens.row[places[firsts]]
    opens_field = run_starts(rows) | run_starts(tokens.field[places[firsts]])

    # For each segment, a fingerprint of the words from there to the end of its field.
    so_far = np.append(np.uint64(0), _scrambled(terms).cumsum())
    field_ends = np.append(firsts[opens_field], len(places))[opens_field.cumsum()]
    endings = so_far[field_ends] - so_far[firsts]
    kinds = numbered(endings >> 24)

    carriers = np.bincount(kinds, is_original[rows])[kinds]
    everywhere = np.add.reduceat(np.bincount(terms, is_original[tokens.row[places]])[terms], firsts)
    is_ending = (carriers >= FEWEST_CARRIERS) & (carriers * lengths >= CONFINEMENT * everywhere) & ~opens_field
    is_ending &= np.bincount(rows, lengths * ~is_ending)[rows] >= FEWEST_OTHER_WORDS
    found[places] = is_ending.repeat(lengths)
    return found


def _scrambled(terms: Ints) -> Ints:
    """Numbers whose sum tells one set of terms from another."""
    mixed = (terms + 1).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    scrambled: Ints = mixed * (mixed >> np.uint64(29))
    return scrambled
