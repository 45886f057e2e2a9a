"""Runs of terms: those that repeat, and where given ones occur."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from es_topiclabel.analysis.tokens import Tokens
from es_topiclabel.base.arrays import Ints, Mask, order_of, ranges

LONGEST_RUN = 6
_TERM_BITS = 21


class Runs(NamedTuple):
    """The occurrences of repeated runs, sorted by length and then by run."""

    starts: Ints
    lengths: Ints
    is_first: Mask
    """Whether it is the first occurrence of its run."""
    counts: Ints
    """How often its run occurs."""


def repeated_runs(tokens: Tokens, may_open: Mask) -> Runs:
    """The runs of two words and more. As in a suffix array, one sort brings equal runs of every length together."""
    repeats = np.bincount(tokens.term).take(tokens.term) > 1
    starts = (may_open[:-1] & repeats[:-1] & repeats[1:] & (tokens.segment[:-1] == tokens.segment[1:])).nonzero()[0]
    terms = _terms_from(tokens, starts)
    order = _alphabetical_order(terms)
    starts, terms = starts.take(order), terms.take(order, axis=1)

    # Run lengths × starts: whether the run of that length is the same as the one sorted before it.
    same_word = (terms[:, 1:] == terms[:, :-1]) & (terms[:, 1:] > 0)
    equals_previous = np.zeros((LONGEST_RUN - 1, len(starts)), dtype=bool)
    equals_previous[:, 1:] = np.logical_and.accumulate(same_word)[1:]
    is_repeated = equals_previous.copy()
    is_repeated[:, :-1] |= equals_previous[:, 1:]

    cells = is_repeated.ravel().nonzero()[0]
    extra_words = cells // max(len(starts), 1)
    which, is_first = cells - extra_words * len(starts), ~equals_previous.take(cells)
    run_numbers = is_first.cumsum()
    return Runs(starts.take(which), extra_words + 2, is_first, np.bincount(run_numbers).take(run_numbers))


def _terms_from(tokens: Tokens, starts: Ints) -> Ints:
    """Word places × starts: each term's number plus 1, and 0 past the end of the segment."""
    places = starts + np.arange(LONGEST_RUN)[:, None]
    is_inside = (tokens.segment.take(places, mode="clip") == tokens.segment.take(starts)) & (places < len(tokens))
    terms: Ints = (tokens.term.take(places, mode="clip") + 1) * is_inside
    return terms


def _alphabetical_order(terms: Ints) -> Ints:
    """The order of the columns. Three terms fit one integer, so the sort needs two keys in place of six."""

    def packed(first: Ints, second: Ints, third: Ints) -> Ints:
        return first << 2 * _TERM_BITS | second << _TERM_BITS | third

    return np.lexsort((packed(*terms[3:]), packed(*terms[:3])))


def find_runs(tokens: Tokens, term_count: int, wanted: Sequence[Sequence[int]]) -> tuple[Ints, Ints]:
    """Every occurrence of the wanted runs, as which run and at which token. A term of -1 occurs nowhere."""
    lengths = np.array([len(run) for run in wanted], dtype=int)
    longest = int(lengths.max(initial=1))
    padded = np.array([[*run, *[-1] * (longest - len(run))] for run in wanted], dtype=int).reshape(-1, longest)
    opens = np.zeros(term_count + 1, dtype=bool)
    opens[padded[:, 0]] = True
    places = opens.take(tokens.term).nonzero()[0]
    places = places[order_of(tokens.term[places])]
    firsts, ends = tokens.term[places].searchsorted([padded[:, 0], padded[:, 0] + 1])
    which, starts = np.arange(len(wanted)).repeat(ends - firsts), places[ranges(firsts, ends - firsts)]

    offsets, lasts = np.arange(longest)[:, None], starts + lengths[which] - 1
    agrees = tokens.term.take(starts + offsets, mode="clip") == padded.T.take(which, axis=1)
    is_unbroken = (tokens.segment.take(lasts, mode="clip") == tokens.segment[starts]) & (lasts < len(tokens))
    kept = (is_unbroken & (agrees | (offsets >= lengths[which])).all(axis=0)).nonzero()[0]
    return which[kept], starts[kept]
