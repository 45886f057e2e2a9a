"""The candidates for labels: every content word, and every run of words that repeats."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from es_topiclabel.analysis.ngrams import repeated_runs
from es_topiclabel.analysis.splitting import join
from es_topiclabel.analysis.tokens import Tokens, Vocabulary
from es_topiclabel.analysis.words import CLOSES, CONTENT, FILLER, NOMINAL, NOUN, OPENS
from es_topiclabel.arrays import (
    Floats,
    Ints,
    Mask,
    Sparse,
    count_pairs,
    freeze,
    order_of,
    ranges,
    read_only,
    run_starts,
    sparse,
    tally,
)

LONGEST_PHRASE = 5
_PREFERRED = 1000.0
_MODIFIER, _HEAD = OPENS | NOMINAL, OPENS | NOUN


class Phrases:
    """Arrays with one entry a phrase. The first phrases are the single terms, under their term numbers.

    No phrase starts or ends with a stop word, so the columns of stop words are empty.
    """

    def __init__(self, tokens: Tokens, vocabulary: Vocabulary, row_count: int) -> None:
        self._tokens, self._words, self._row_count = tokens, vocabulary.words, row_count
        term_count = len(vocabulary.term_of_stem)
        traits = tokens._traits
        self._term_traits = np.zeros(term_count, dtype=np.uint8)
        self._term_traits[tokens.term] = traits
        singles: Ints = (traits & CONTENT > 0).nonzero()[0]
        singles = singles[order_of(tokens.term[singles])]
        starts, ids, lengths = [singles], [tokens.term[singles]], [np.ones(term_count, dtype=int)]
        # For each length and token, how often the run that starts there occurs.
        self._run_counts = np.zeros((LONGEST_PHRASE + 2, len(tokens) + 1), dtype=np.int32)
        for level in repeated_runs(tokens, term_count, LONGEST_PHRASE + 1):
            self._run_counts[level.length, level.starts] = level.counts
            if level.length <= LONGEST_PHRASE:
                kept = (traits[level.starts] & OPENS > 0) & (traits[level.starts + level.length - 1] & CLOSES > 0)
                is_new = run_starts(level.runs[kept])
                starts.append(level.starts[kept])
                ids.append(is_new.cumsum() + (sum(map(len, lengths)) - 1))
                lengths.append(np.full(np.count_nonzero(is_new), level.length))

        self.length: Ints = np.concatenate(lengths)
        """How many words each phrase has."""
        self._starts, self._ids = np.concatenate(starts), np.concatenate(ids)
        self._ends = self._starts + self.length[self._ids]
        self.frequency: Ints = np.bincount(self._ids, minlength=len(self.length))
        """How often each phrase occurs."""
        self._bounds = np.append(0, self.frequency.cumsum())
        freeze(self)

    def __len__(self) -> int:
        return len(self.length)

    @cached_property
    def counts(self) -> Sparse:
        """Documents × phrases: how often each occurs in each."""
        return tally(self._tokens.row[self._starts], self._ids, (self._row_count, len(self)))

    @cached_property
    def presence(self) -> Sparse:
        """Documents × phrases: 1 where the phrase occurs."""
        rows, phrases, counts = count_pairs(self._tokens.row[self._starts], self._ids)
        return sparse(rows, phrases, np.ones_like(counts), (self._row_count, len(self)))

    @cached_property
    def document_frequency(self) -> Ints:
        return read_only(np.bincount(self.presence.indices, minlength=len(self)))

    @cached_property
    def is_noun_phrase(self) -> Mask:
        """Whether the cheap rule takes most occurrences for a noun phrase."""
        return read_only(self._mostly(self._is_nominal))

    @cached_property
    def is_filler(self) -> Mask:
        """Whether all its content words say nothing of a topic ("official site")."""
        return read_only(~self._mostly_has(self._tokens._traits & (CONTENT | FILLER) == CONTENT))

    @cached_property
    def completeness(self) -> Floats:
        """The share of its occurrences outside its commonest longer noun phrase: near 0 for "Los" or "Angeles"."""
        longer = self._ends - self._starts + 1
        traits = np.append(self._tokens._traits, np.uint8(0))
        before = self._run_counts[longer, self._starts - 1] * (traits[self._starts - 1] & _MODIFIER == _MODIFIER)
        after = self._run_counts[longer, self._starts] * (traits[self._ends] & _HEAD == _HEAD)
        commonest = np.zeros(len(self), dtype=np.int32)
        np.maximum.at(commonest, self._ids, np.maximum(before, after))
        return read_only(1 - commonest / np.maximum(self.frequency, 1))

    @cached_property
    def padded_terms(self) -> Ints:
        """A row for each phrase with its terms, the last one repeated to fill the row."""
        terms = np.arange(len(self))[:, None].repeat(LONGEST_PHRASE, axis=1)
        longer = slice(len(self._term_traits), len(self))
        offsets = np.minimum(np.arange(LONGEST_PHRASE), self.length[longer, None] - 1)
        terms[longer] = self._tokens.term[self._starts[self._bounds[longer], None] + offsets]
        return read_only(terms)

    @cached_property
    def term_matrix(self) -> Sparse:
        """Phrases × terms: the content words of each phrase."""
        occurring = self.frequency.nonzero()[0]
        offsets = np.arange(LONGEST_PHRASE)
        which, offset = (offsets < self.length[occurring, None]).nonzero()
        places = self._starts[self._bounds[occurring]][which] + offset
        kept = self._tokens._traits[places] & CONTENT > 0
        shape = len(self), len(self._term_traits)
        return tally(occurring[which[kept]], self._tokens.term[places[kept]], shape)

    def terms(self, phrase: int) -> tuple[int, ...]:
        """The terms of a phrase in order, stop words included."""
        start = self._starts[self._bounds[phrase]]
        return tuple(self._tokens.term[start : start + self.length[phrase]].tolist())

    def starts(self, phrase: int) -> Ints:
        """The tokens at which a phrase starts."""
        return self._starts[self._bounds[phrase] : self._bounds[phrase + 1]]

    def texts(self, phrases: Ints, row_sets: Sequence[Ints] | None = None) -> list[str]:
        """The commonest spelling of each phrase, which must occur. One call for many is far quicker than many calls.

        With a set of rows for each, the spelling there is preferred: "universe" and "university" share a stem.
        """
        if not len(phrases):
            return []
        counts, lengths = self.frequency[phrases], self.length[phrases]
        occurrences, which = ranges(self._bounds[phrases], counts), np.arange(len(phrases)).repeat(counts)
        starts = self._starts[occurrences]
        votes = np.where(self._is_nominal[occurrences], _PREFERRED, 1.0)
        if row_sets is not None:
            is_member = np.zeros((len(phrases), self._row_count), dtype=bool)
            is_member[np.arange(len(phrases)).repeat(list(map(len, row_sets))), np.concatenate(row_sets)] = True
            votes[is_member[which, self._tokens.row[starts]]] *= _PREFERRED**2
        words = self._tokens.word[starts[:, None] + np.minimum(np.arange(lengths.max()), lengths[which, None] - 1)]
        order = np.lexsort((*words.T, which))
        words, which = words[order], which[order]
        is_new = run_starts(which)
        is_new[1:] |= (words[1:] != words[:-1]).any(axis=1)
        spellings = is_new.nonzero()[0]
        spellings = spellings[np.lexsort((-np.add.reduceat(votes[order], spellings), which[spellings]))]
        winners = words[spellings[run_starts(which[spellings])]].tolist()
        spelt = self._words.__getitem__
        return [join(map(spelt, row[:length])) for row, length in zip(winners, lengths.tolist(), strict=True)]

    def text(self, phrase: int, rows: Ints | None = None) -> str:
        """`texts` for one phrase."""
        return self.texts(np.array([phrase]), None if rows is None else [rows])[0]

    def _includes(self, terms: tuple[int, ...], frequency: float) -> bool:
        """Whether a run of terms that occurs so often is one of the phrases."""
        first, last = self._term_traits[terms[0]], self._term_traits[terms[-1]]
        if len(terms) == 1:
            return bool(first & CONTENT)
        return len(terms) <= LONGEST_PHRASE and frequency > 1 and bool(first & OPENS and last & CLOSES)

    def _mostly_has(self, marked: Mask) -> Mask:
        """Which phrases span a marked token in most of their occurrences."""
        return self._mostly(self._within(marked) > 0)

    def _mostly(self, holds: Mask) -> Mask:
        return 2 * np.bincount(self._ids, holds, len(self)) > self.frequency

    @cached_property
    def _is_nominal(self) -> Mask:
        traits = self._tokens._traits
        is_nominal: Mask = (self._within(traits & NOMINAL == 0) == 0) & (traits[self._ends - 1] & NOUN > 0)
        return is_nominal

    def _within(self, marked: Mask) -> Ints:
        """How many marked tokens each occurrence spans."""
        so_far = np.zeros(len(marked) + 1, dtype=np.int32)
        marked.cumsum(out=so_far[1:])
        spanned: Ints = so_far[self._ends] - so_far[self._starts]
        return spanned
