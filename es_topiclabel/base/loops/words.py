"""Words in a text, and runs of words."""

import secrets
from typing import Any

import cython
import numpy as np
from numpy.typing import NDArray

from es_topiclabel.base.loops.matrices import order_by

Index = cython.typedef(cython.Py_ssize_t)
Ints = cython.typedef(cython.const[cython.Py_ssize_t][:])
Table = cython.typedef(cython.const[cython.Py_ssize_t][:, :])
Mask = cython.typedef(cython.const[cython.uchar][:])

IS_SPACE = np.array([chr(code).isspace() for code in range(0x3001)])
MULTIPLIER = secrets.randbelow(2**29) + 2**29
"""Of the hash. It is random, so that no text can be written to collide."""
MOST_SPELLINGS = 100
"""Of one phrase. Later ones get no votes."""


def number_words(text: str) -> tuple[NDArray[Any], list[str]]:
    """Split at spaces, and number the distinct words as they first appear. Returns the numbers, and those words."""
    codes: cython.const[cython.uint][::1] = memoryview(f"{text} ".encode("utf-32", "surrogatepass")).cast("I")[1:]
    is_space: Mask = IS_SPACE
    multiplier: cython.ulonglong = MULTIPLIER
    numbers: Index[::1] = np.empty(len(codes) // 2, np.intp)
    spans: Index[:, ::1] = np.empty((len(numbers), 2), np.intp)
    slots: cython.int[::1] = np.full(len(numbers) + 1, -1, np.int32)
    digest: cython.ulonglong = 0
    start: Index = 0
    count: Index = 0
    distinct: Index = 0
    slot: Index
    with cython.nogil:
        for at in range(len(codes)):
            if codes[at] >= len(is_space) or not is_space[codes[at]]:
                digest = (digest + codes[at]) * multiplier % 2147483647
                continue
            if at > start:
                slot = digest % len(slots)
                while slots[slot] >= 0 and not _is_same(codes, start, at, spans[slots[slot], 0], spans[slots[slot], 1]):
                    slot = (slot + 1) % len(slots)
                if slots[slot] < 0:
                    slots[slot], spans[distinct, 0], spans[distinct, 1] = distinct, start, at
                    distinct += 1
                numbers[count] = slots[slot]
                count += 1
            start, digest = at + 1, 0
    return np.array(numbers[:count]), [text[spans[word, 0] : spans[word, 1]] for word in range(distinct)]


@cython.cfunc
@cython.inline
@cython.nogil
def _is_same(
    codes: cython.const[cython.uint][::1], start: Index, end: Index, other: Index, other_end: Index
) -> cython.bint:
    if end - start != other_end - other:
        return False
    while start < end and codes[start] == codes[other]:
        start, other = start + 1, other + 1
    return start == end


def longer_runs(terms: Ints, segments: Ints, starts: Ints, runs: Ints, length: Index) -> Any:
    """From the occurrences of some runs, those that are `length` long with one more word and still repeat.

    Returns their starts and their runs' new numbers, in the alphabetical order of their terms.
    """
    places: Index[::1] = np.empty(len(starts), np.intp)
    added: Index[::1] = np.empty(len(starts), np.intp)
    count: Index = 0
    with cython.nogil:
        for at in range(len(starts)):
            last = starts[at] + length - 1
            if last < len(terms) and segments[last] == segments[starts[at]]:
                places[count], added[at], count = at, terms[last], count + 1
    order: Ints = order_by(runs, order_by(added, places[:count]))
    result = np.empty((2, count), np.intp)
    found: Index[:, ::1] = result
    first: Index = 0
    run: Index = 0
    count = 0
    with cython.nogil:
        for end in range(1, len(order) + 1):
            if end == len(order) or runs[order[end]] != runs[order[first]] or added[order[end]] != added[order[first]]:
                if end - first > 1:
                    for at in range(first, end):
                        found[0, count], found[1, count] = starts[order[at]], run
                        count += 1
                    run += 1
                first = end
    return result[0, :count], result[1, :count]


def elect_spellings(phrases: Ints, lengths: Ints, occurrences: Any, words: Ints, voters: Any) -> list[list[int]]:
    """Each phrase's words, as its `Occurrences` spell it. `voters` is phrases × rows: the preferred ones, if any."""
    bounds: Ints = occurrences.bounds
    starts: Ints = occurrences.starts
    rows: Ints = occurrences.rows
    is_nominal: Mask = occurrences.is_nominal
    is_independent: Mask = occurrences.is_independent
    is_negated: Mask = occurrences.is_negated
    is_cut: Mask = occurrences.is_cut
    voter_bounds: cython.const[cython.int][::1] = voters.indptr
    voter_rows: cython.const[cython.int][::1] = voters.indices
    votes_on: Index[::1] = np.full(voters.shape[1], -1, np.intp)
    spellings: Index[::1] = np.empty(MOST_SPELLINGS, np.intp)
    votes: cython.double[::1] = np.empty(MOST_SPELLINGS)
    own: Index
    negated: Index
    cut: Index
    count: Index
    which: Index
    best: Index
    is_own: cython.bint
    is_name: cython.bint
    counts_most: cython.bint
    elected = []
    for at in range(len(phrases)):
        first, end = bounds[phrases[at]], bounds[phrases[at] + 1]
        if at + 1 < len(voter_bounds):
            for entry in range(voter_bounds[at], voter_bounds[at + 1]):
                votes_on[voter_rows[entry]] = at
        own = negated = cut = count = best = 0
        for one in range(first, end):
            cut += 1 if is_cut[one] else 0
            if votes_on[rows[one]] == at:
                own, negated = own + 1, negated + (1 if is_negated[one] else 0)
        before: Index = 1 if negated > 1 and 2 * negated > own else 0
        after: Index = 1 if 2 * cut > end - first else 0
        length = before + lengths[at] + after
        for one in range(first, end):
            is_own, start = votes_on[rows[one]] == at, starts[one] - before
            if before and not (is_own and is_negated[one]):
                continue
            which = 0
            while which < count and not _is_spelt_alike(words, spellings[which], start, length):
                which += 1
            if which == count < len(votes):
                spellings[count], votes[count], count = start, 0, count + 1
            if which < count and (is_cut[one] or not after):
                is_name, counts_most = is_independent[one] and is_nominal[one], is_independent[one] and is_own
                votes[which] += (1e3 if is_name else 1.0) * (1e6 if counts_most else 1.0)
        for which in range(count):
            best = which if votes[which] > votes[best] else best
        start = spellings[best] if count else len(words)
        elected.append([words[place] for place in range(start, min(start + length, len(words)))])
    return elected


@cython.cfunc
@cython.inline
def _is_spelt_alike(words: Ints, start: Index, other: Index, length: Index) -> cython.bint:
    end = start + length
    while start < end and max(start, other) < len(words) and words[start] == words[other]:
        start, other = start + 1, other + 1
    return start == end


def occurrences_of(wanted: Ints, lengths: Ints, terms: Ints, segments: Ints) -> tuple[NDArray[Any], NDArray[Any]]:
    """Which of some runs occurs, and at which token. `wanted` has the terms of one run after another."""
    firsts: Ints = np.cumsum(lengths) - lengths
    # The runs that begin with one term form a chain.
    opened_by: Index[::1] = np.full(np.max(terms, initial=0) + 1, -1, np.intp)
    following: Index[::1] = np.empty(len(lengths), np.intp)
    for run in range(len(lengths)):
        if lengths[run] and 0 <= wanted[firsts[run]] < len(opened_by):
            following[run], opened_by[wanted[firsts[run]]] = opened_by[wanted[firsts[run]]], run
    same: Index
    runs, starts = [], []
    for start in range(len(terms)):
        run = opened_by[terms[start]]
        while run >= 0:
            same, end = 1, start + lengths[run]
            if end <= len(terms) and segments[end - 1] == segments[start]:
                while same < lengths[run] and terms[start + same] == wanted[firsts[run] + same]:
                    same += 1
                if same == lengths[run]:
                    runs.append(run)
                    starts.append(start)
            run = following[run]
    return np.array(runs, np.intp), np.array(starts, np.intp)


def numbers_of(runs: Table, phrases: Table, lengths: Ints) -> NDArray[Any]:
    """The place of each run among `phrases`, or -1, by bisection. They are sorted by length and then by their terms."""
    numbers: Index[::1] = np.full(len(runs), -1, np.intp)
    length: Index
    low: Index
    same: Index
    for run in range(len(runs)):
        length, low, high = 0, 0, len(phrases)
        while length < runs.shape[1] and runs[run, length] >= 0:
            length += 1
        while low < high and numbers[run] < 0:
            middle, same = (low + high) // 2, 0
            while same < length == lengths[middle] and phrases[middle, same] == runs[run, same]:
                same += 1
            if same == length == lengths[middle]:
                numbers[run] = middle
            elif phrases[middle, same] < runs[run, same] if length == lengths[middle] else lengths[middle] < length:
                low = middle + 1
            else:
                high = middle
    return np.asarray(numbers)
