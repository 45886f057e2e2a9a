"""Runs of terms: those that repeat, and where given ones occur."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from es_topiclabel.analysis.tokens import Tokens
from es_topiclabel.base.arrays import Ints, Mask, run_starts
from es_topiclabel.base.loops.words import longer_runs, occurrences_of

LONGEST_RUN = 6


class Runs(NamedTuple):
    """The occurrences of repeated runs, sorted by length and then by run."""

    starts: Ints
    lengths: Ints
    is_first: Mask
    """Whether it is the first occurrence of its run."""
    counts: Ints
    """How often its run occurs."""


def repeated_runs(tokens: Tokens, may_open: Mask) -> Runs:
    """The runs of two words and more. A run can repeat only if it does without its last word."""
    starts = may_open.nonzero()[0]
    runs, levels = tokens.term[starts], []
    for length in range(2, LONGEST_RUN + 1):
        starts, runs = longer_runs(tokens.term, tokens.segment, starts, runs, length)
        levels.append((starts, np.full(len(starts), length), run_starts(runs), np.bincount(runs)[runs]))
    return Runs(*map(np.concatenate, zip(*levels, strict=True)))


def find_runs(tokens: Tokens, wanted: Sequence[Sequence[int]]) -> tuple[Ints, Ints]:
    """Every occurrence of the wanted runs, as which run and at which token. A term of -1 occurs nowhere."""
    terms, lengths = np.fromiter(chain.from_iterable(wanted), np.intp), np.fromiter(map(len, wanted), np.intp)
    return occurrences_of(terms, lengths, tokens.term, tokens.segment)
