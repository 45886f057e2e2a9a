"""Runs of terms that repeat, found level by level: only a repeated run can grow into a longer one."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from es_topiclabel.analysis.tokens import Tokens
from es_topiclabel.arrays import Ints, order_of, ranges, run_starts


class Level(NamedTuple):
    """The occurrences of the repeated runs of one length, sorted by run."""

    length: int
    starts: Ints
    runs: Ints
    counts: Ints
    """For each occurrence, how often its run occurs."""


def repeated_runs(tokens: Tokens, term_count: int, longest: int) -> Iterator[Level]:
    """The levels of two words and more."""
    continues = np.append(tokens.segment[1:] == tokens.segment[:-1], False)[: len(tokens)]
    repeats = np.bincount(tokens.term, minlength=term_count)[tokens.term] > 1
    starts, runs = repeats.nonzero()[0], tokens.term[repeats]
    for length in range(2, longest + 1):
        # A run repeats only if it also does without its first word.
        grows = continues[starts] & repeats[np.minimum(starts + 1, len(tokens) - 1)]
        starts = starts[grows]
        keys = runs[grows].astype(np.int64) * term_count + tokens.term[starts + length - 1]
        order = order_of(keys)
        runs = run_starts(keys[order]).cumsum()
        counts = np.bincount(runs)[runs]
        kept = counts > 1
        starts, runs = starts[order[kept]], runs[kept]
        if not len(starts):
            return
        yield Level(length, starts, runs, counts[kept])
        repeats = np.zeros(len(tokens), dtype=bool)
        repeats[starts] = True


def find_runs(tokens: Tokens, term_count: int, wanted: Sequence[Sequence[int]]) -> tuple[Ints, Ints]:
    """Every occurrence of the wanted runs, as which run and at which token. A term of -1 occurs nowhere."""
    lengths = np.array([len(run) for run in wanted], dtype=int)
    longest = int(lengths.max(initial=1))
    padded = np.array([[*run, *[-1] * (longest - len(run))] for run in wanted], dtype=int).reshape(-1, longest)
    opens = np.zeros(term_count + 1, dtype=bool)
    opens[padded[:, 0]] = True
    places = opens[tokens.term].nonzero()[0]
    places = places[order_of(tokens.term[places])]
    firsts, ends = (tokens.term[places].searchsorted(padded[:, 0] + shift) for shift in (0, 1))
    which, starts = np.arange(len(wanted)).repeat(ends - firsts), places[ranges(firsts, ends - firsts)]
    for offset in range(1, longest):
        ahead = np.minimum(starts + offset, len(tokens) - 1)
        goes_on = (tokens.term[ahead] == padded[which, offset]) & (tokens.segment[ahead] == tokens.segment[starts])
        kept = (goes_on & (ahead == starts + offset)) | (lengths[which] <= offset)
        which, starts = which[kept], starts[kept]
    return which, starts
