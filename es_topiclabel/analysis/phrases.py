"""The candidates for labels: every content word, and every run of words that repeats."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from es_topiclabel.analysis.completions import completions
from es_topiclabel.analysis.ngrams import LONGEST_RUN, repeated_runs
from es_topiclabel.analysis.reports import are_denied, are_reports, lack_particle
from es_topiclabel.analysis.splitting import join
from es_topiclabel.analysis.tokens import Tokens, Vocabulary
from es_topiclabel.analysis.traits import (
    CAPITAL,
    CLOSES,
    CONTENT,
    DEPENDENT,
    FILLER,
    NEGATION,
    NOMINAL,
    NOUN,
    OPENS,
    VAGUE,
    has,
)
from es_topiclabel.base.arrays import (
    Floats,
    Ints,
    Mask,
    Sparse,
    count_pairs,
    freeze,
    membership,
    read_only,
    sparse,
    tally,
)
from es_topiclabel.base.lazy import lazy
from es_topiclabel.base.loops.matrices import order_by
from es_topiclabel.base.loops.words import elect_spellings, numbers_of

LONGEST_PHRASE = LONGEST_RUN - 1
"""The runs of one word more show which phrases are cut off."""
FRAGMENT_COMPLETENESS = 0.25
NOMINAL_SHARE = 0.4
"""Less than half, as a noun shares its term with verbs and adjectives: "developer" with "developed"."""
_MODIFIER, _HEAD = OPENS | NOMINAL, OPENS | NOUN


class Occurrences(NamedTuple):
    """What decides on the spelling of phrases. Each phrase's occurrences lie between its `bounds`."""

    bounds: Ints
    starts: Ints
    rows: Ints
    is_nominal: Mask
    is_independent: Mask
    is_negated: Mask
    is_cut: Mask
    """Whether it is a report that lacks its verb's particle."""


class Phrases:
    """Arrays with one entry a phrase. The first phrases are the single terms, under their term numbers.

    No phrase starts or ends with a stop word, but for an opening negation. The columns of stop words are empty.
    """

    def __init__(self, tokens: Tokens, vocabulary: Vocabulary, row_count: int) -> None:
        self._tokens, self._words, self._row_count = tokens, vocabulary.words, row_count
        term_count = len(vocabulary.term_of_stem)
        traits = tokens.traits
        self._term_traits = np.zeros(term_count, dtype=traits.dtype)
        self._term_traits[tokens.term] = traits
        singles = order_by(tokens.term, has(traits, CONTENT).nonzero()[0])
        self._runs = runs = repeated_runs(tokens, traits & OPENS > 0)
        kept = (
            (traits.take(runs.starts + runs.lengths - 1) & CLOSES > 0) & (runs.lengths <= LONGEST_PHRASE)
        ).nonzero()[0]
        starts, lengths, is_first = runs.starts.take(kept), runs.lengths.take(kept), runs.is_first.take(kept)

        self.length: Ints = np.concatenate([np.ones(term_count, dtype=int), lengths[is_first]])
        """How many words each phrase has."""
        # One entry for each occurrence, sorted by phrase.
        self._starts = np.concatenate([singles, starts])
        self._lasts = np.concatenate([singles, starts + lengths - 1])
        self._ids = np.concatenate([tokens.term.take(singles), is_first.cumsum() + (term_count - 1)])
        self._single_count = len(singles)
        self._places = starts + np.minimum(np.arange(LONGEST_PHRASE)[:, None], lengths - 1)
        self.frequency: Ints = np.bincount(self._ids, minlength=len(self.length))
        """How often each phrase occurs."""
        self._bounds = np.append(0, self.frequency.cumsum())
        freeze(self)

    def __len__(self) -> int:
        return len(self.length)

    @lazy
    def counts(self) -> Sparse:
        """Documents × phrases: how often each occurs in each."""
        return tally(self._tokens.row.take(self._starts), self._ids, (self._row_count, len(self)))

    @lazy
    def presence(self) -> Sparse:
        """Documents × phrases: 1 where the phrase occurs."""
        rows, phrases, counts = count_pairs(self._tokens.row.take(self._starts), self._ids)
        return sparse(rows, phrases, np.ones_like(counts), (self._row_count, len(self)))

    @lazy
    def document_frequency(self) -> Ints:
        return read_only(np.bincount(self.presence.indices, minlength=len(self)))

    @lazy
    def is_noun_phrase(self) -> Mask:
        """Whether the cheap rule takes a good share of its occurrences for a noun phrase, and one can stand alone."""
        nominal_counts = np.bincount(self._ids, self._is_nominal, len(self))
        stands_alone = np.bincount(self._ids, self._is_nominal & self._is_independent, len(self)) > 0
        return read_only((nominal_counts >= NOMINAL_SHARE * self.frequency) & stands_alone)

    @lazy
    def is_report(self) -> Mask:
        """Whether it says what people report or ask: "card declined", "reset my password", "app not working"."""
        longer = slice(self._single_count, None)
        is_report = np.zeros(len(self._ids), dtype=bool)
        is_report[longer] = are_reports(self._tokens, self._starts[longer], self._lasts[longer])
        return read_only(self._mostly(is_report) & ~self.is_filler)

    @lazy
    def is_denied(self) -> Mask:
        """Whether most occurrences, and more than one, follow a negation, as "dishwasher safe" may."""
        denials = np.bincount(self._ids[are_denied(self._tokens, self._starts, self._lasts)], minlength=len(self))
        return read_only((denials > 1) & (2 * denials > self.frequency))

    @lazy
    def is_filler(self) -> Mask:
        """Whether all its content words say nothing of a topic ("official site")."""
        return read_only(~self.mostly_has(self._tokens.traits & (CONTENT | FILLER) == CONTENT))

    @lazy
    def is_vague(self) -> Mask:
        """Whether all its content words make a poor name alone ("approach"). Filler is vague too."""
        return read_only(~self.mostly_has(self._tokens.traits & (CONTENT | FILLER | VAGUE) == CONTENT))

    @lazy
    def is_run_on(self) -> Mask:
        """Whether a title runs into its text in it, as the capitals show: "Clinic Small animal"."""
        is_capitalised = has(self._tokens.traits, CAPITAL)
        is_second = is_capitalised.take(self._starts + 1, mode="clip") & (self._lasts > self._starts + 1)
        return read_only(self._mostly(is_second & ~is_capitalised.take(self._lasts)))

    def completions(self, is_shared: Mask, is_wanted: Mask) -> dict[int, str]:
        """Names for the wanted terms from the shared nouns that they stand by: "lost parcel" for "lost"."""
        return completions(self._tokens, self._words, is_shared, is_wanted)

    @lazy
    def completeness(self) -> Floats:
        """The share of its occurrences outside its commonest longer noun phrase: near 0 for "Los" or "Angeles"."""
        runs, traits = self._runs, self._tokens.traits
        adds_modifier = traits.take(runs.starts) & _MODIFIER == _MODIFIER
        adds_head = traits.take(runs.starts + runs.lengths - 1) & _HEAD == _HEAD

        def cell(starts: Ints, lengths: Ints) -> Ints:
            return lengths * len(traits) + starts

        # A run extends two phrases: itself without its first word, and itself without its last.
        without_first, without_last = cell(runs.starts + 1, runs.lengths - 1), cell(runs.starts, runs.lengths - 1)
        extension_counts = np.zeros(LONGEST_RUN * len(traits), dtype=np.int32)
        extension_counts[without_first] = runs.counts * adds_modifier
        extension_counts[without_last] = np.maximum(extension_counts.take(without_last), runs.counts * adds_head)
        of_occurrences = extension_counts.take(cell(self._starts, self._lasts - self._starts + 1))
        commonest = np.zeros(len(self), dtype=np.int32)
        np.maximum.at(commonest, self._ids, of_occurrences)
        return read_only(1 - commonest / np.maximum(self.frequency, 1))

    @lazy
    def is_fragment(self) -> Mask:
        """Whether it is a mere piece of a longer phrase."""
        return read_only(self.completeness <= FRAGMENT_COMPLETENESS)

    @lazy
    def padded_terms(self) -> Ints:
        """A row for each phrase with its terms, the last one repeated to fill the row."""
        term_count = len(self._term_traits)
        terms = np.empty((LONGEST_PHRASE, len(self)), dtype=int)
        terms[:, :term_count] = np.arange(term_count)
        terms[:, term_count:] = self._tokens.term.take(
            self._places.take(self._bounds[term_count:-1] - self._single_count, axis=1)
        )
        return read_only(terms.T)

    @lazy
    def term_matrix(self) -> Sparse:
        """Phrases × terms: the content words of each phrase."""
        occurring = self.frequency.nonzero()[0]
        offsets = np.arange(LONGEST_PHRASE)
        which, offset = (offsets < self.length[occurring, None]).nonzero()
        places = self._starts[self._bounds[occurring]][which] + offset
        kept = self._tokens.traits[places] & CONTENT > 0
        shape = len(self), len(self._term_traits)
        return tally(occurring[which[kept]], self._tokens.term[places[kept]], shape)

    def terms(self, phrase: int) -> tuple[int, ...]:
        """The terms of a phrase in order, stop words included."""
        start = self._starts[self._bounds[phrase]]
        return tuple(self._tokens.term[start : start + self.length[phrase]].tolist())

    def numbers(self, runs: Ints) -> Ints:
        """The phrase that each row of terms is, or -1. A short run ends in -1s."""
        return numbers_of(runs, self.padded_terms, self.length)

    def starts(self, phrase: int) -> Ints:
        """The tokens at which a phrase starts."""
        return self._starts[self._bounds[phrase] : self._bounds[phrase + 1]]

    def texts(self, phrases: Ints, row_sets: Sequence[Ints] | None = None) -> list[str]:
        """The commonest spelling of each phrase, which must occur. One call for many is far quicker than many calls.

        With a set of rows for each, the spelling there is preferred: "universe" and "university" share a stem.
        A phrase that those rows mostly deny is spelt with its negation, and a report with its verb's particle.
        """
        phrases = np.asarray(phrases, np.intp)
        voters = membership(() if row_sets is None else row_sets, self._row_count)
        elected = elect_spellings(phrases, self.length[phrases], self._occurrences, self._tokens.word, voters)
        return [join(map(self._words.__getitem__, words)) for words in elected]

    def text(self, phrase: int, rows: Ints | None = None) -> str:
        """`texts` for one phrase."""
        return self.texts(np.array([phrase]), None if rows is None else [rows])[0]

    def includes(self, terms: tuple[int, ...], frequency: float) -> bool:
        """Whether a run of terms that occurs so often is one of the phrases."""
        first, last = self._term_traits.item(terms[0]), self._term_traits.item(terms[-1])
        if len(terms) == 1:
            return bool(first & CONTENT)
        return len(terms) <= LONGEST_PHRASE and frequency > 1 and bool(first & OPENS and last & CLOSES)

    def mostly_has(self, marked: Mask) -> Mask:
        """Which phrases span a marked token in most of their occurrences."""
        return self._mostly(self._spans(marked))

    @lazy
    def _occurrences(self) -> Occurrences:
        tokens, starts = self._tokens, self._starts
        is_negated = has(tokens.traits_before[starts], NEGATION)
        is_cut = lack_particle(tokens, self._lasts) & self.is_report[self._ids]
        rows = tokens.row[starts]
        return Occurrences(self._bounds, starts, rows, self._is_nominal, self._is_independent, is_negated, is_cut)

    def _mostly(self, holds: Mask) -> Mask:
        return 2 * np.bincount(self._ids[holds], minlength=len(self)) > self.frequency

    @lazy
    def _is_nominal(self) -> Mask:
        traits = self._tokens.traits
        is_nominal: Mask = ~self._spans(traits & NOMINAL == 0) & (traits.take(self._lasts) & NOUN > 0)
        return is_nominal

    @lazy
    def _is_independent(self) -> Mask:
        return ~has(self._tokens.traits.take(self._starts), DEPENDENT)

    def _spans(self, marked: Mask) -> Mask:
        """Whether each occurrence has a marked token."""
        spans: Mask = marked.take(self._starts)
        spans[self._single_count :] = marked.take(self._places).any(axis=0)
        return spans
