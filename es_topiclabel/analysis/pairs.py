"""Two words that this list uses as one name."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from es_topiclabel.analysis.dictionary import Dictionary
from es_topiclabel.analysis.languages import language
from es_topiclabel.analysis.tokens import Tokens, Vocabulary
from es_topiclabel.analysis.traits import (
    CAPITAL,
    CLOSES,
    COLON,
    COMMA,
    CONTENT,
    DEPENDENT,
    DETERMINER,
    FILLER,
    NOMINAL,
    NOUN,
    NUMBER,
    OPENS,
    PLAIN_NOUN,
    PREPOSITION,
    PUNCTUATION,
    TROUBLE,
    has,
    has_any,
)
from es_topiclabel.analysis.words import Entry
from es_topiclabel.arrays import Ints

FEWEST_DOCUMENTS = 3
NAME_SHARE = 0.25
"""A stop word is part of a name only if it goes with this share of the other word's occurrences."""
MOST_OPEN_SPELLINGS = 5
"""For each closed one. A rare "credit-card" must not take the word "card" from a list full of "credit card"."""
_SUFFIX = CONTENT | CLOSES | NOMINAL | NOUN | DEPENDENT
_PREFIX = CONTENT | OPENS | NOMINAL
_KEPT = CAPITAL | COMMA | COLON

Pair = tuple[str, str]


@dataclass(frozen=True)
class Pairs:
    """Both are keyed by the stems of the two words."""

    compounds: dict[Pair, Entry] = field(default_factory=dict)
    """"Check in" is one word where the list also has "check-in"."""
    names: set[Pair] = field(default_factory=set)
    """A number or stop word carries meaning beside the word that it belongs to: "error 404", "Doctor Who"."""

    def apply(self, words: Sequence[str], entries: Sequence[Entry]) -> Iterator[tuple[str, str, int]]:
        """The words of a short text with their stems and traits, read as the documents were."""
        stems = ["", *(stem for stem, _ in entries), ""]
        places = iter(range(len(words)))
        for at in places:
            before, stem, after = stems[at : at + 3]
            if (stem, after) in self.compounds:
                yield f"{words[at]} {words[next(places)]}", *self.compounds[stem, after]
            elif stem.startswith(" ") and (before, stem) in self.names:
                yield words[at], stem.lstrip(), _SUFFIX
            elif stem.startswith(" ") and (stem, after) in self.names:
                yield words[at], stem.lstrip(), _PREFIX
            else:
                yield words[at], *entries[at]


def find_pairs(tokens: Tokens, vocabulary: Vocabulary, dictionary: Dictionary) -> tuple[Tokens, Vocabulary, Pairs]:
    pairs, stems = Pairs(), list(vocabulary.term_of_stem)
    words, term_of_stem = list(vocabulary.words), dict(vocabulary.term_of_stem)
    term, word, traits = tokens.term.copy(), tokens.word.copy(), tokens.traits.copy()

    is_kept = np.ones(len(tokens), dtype=bool)
    for pair, (stem, compound_traits), starts in _open_compounds(tokens, vocabulary, dictionary):
        pairs.compounds[pair] = stem, compound_traits
        starts = starts[is_kept[starts] & is_kept[starts + 1]]
        spellings, which = np.unique(word[starts] * len(words) + word[starts + 1], return_inverse=True)
        word[starts] = len(words) + which
        words += [" ".join(map(words.__getitem__, divmod(spelling, len(words)))) for spelling in spellings.tolist()]
        term[starts] = term_of_stem[stem]
        traits[starts] = compound_traits & ~CAPITAL | traits[starts] & CAPITAL | traits[starts + 1] & (COMMA | COLON)
        is_kept[starts + 1] = False
    if pairs.compounds:
        tokens = Tokens(*(array[is_kept] for array in (term, word, tokens.row, tokens.field, tokens.segment, traits)))
        term, traits = tokens.term.copy(), tokens.traits.copy()

    for starts in _names(tokens, words, language(dictionary.language).numbered):
        first, second = stems[tokens.term[starts[0]]], stems[tokens.term[starts[0] + 1]]
        pairs.names.add((first, second))
        places, stem, new_traits = (starts, first, _PREFIX) if first.startswith(" ") else (starts + 1, second, _SUFFIX)
        term[places] = term_of_stem.setdefault(stem.lstrip(), len(term_of_stem))
        traits[places] = traits[places] & _KEPT | new_traits
    if pairs.names:
        tokens = replace(tokens, term=term, traits=traits)
    return tokens, Vocabulary(tuple(words), term_of_stem), pairs


def _open_compounds(
    tokens: Tokens, vocabulary: Vocabulary, dictionary: Dictionary
) -> Iterator[tuple[Pair, Entry, Ints]]:
    """Each hyphenated word that the list also writes as two, and the tokens at which those start."""
    closed = [word for word in vocabulary.words if "-" in word or "_" in word]
    parted = [(word, *parts) for word in closed if len(parts := word.replace("_", "-").split("-")) == 2 and all(parts)]
    entries = dictionary.look_up([word for words in parted for word in words])
    known = vocabulary.term_of_stem
    wanted = {
        (known[first], known[second]): ((first, second), whole)
        for whole, (first, _), (second, _) in zip(entries[::3], entries[1::3], entries[2::3], strict=True)
        if first in known and second in known and whole[0] in known and whole[1] & CONTENT
    }
    frequency = np.bincount(tokens.term, minlength=len(known))
    for terms, starts in _occurrences(tokens, list(wanted)):
        pair, whole = wanted[terms]
        if len(starts) <= MOST_OPEN_SPELLINGS * frequency[known[whole[0]]]:
            yield pair, whole, starts


def _names(tokens: Tokens, words: Sequence[str], numbered: frozenset[str]) -> Iterator[Ints]:
    """For each name with a number or a stop word, the tokens at which it starts."""
    places = (has_any(tokens.traits, NUMBER | CAPITAL) & ~has(tokens.traits, CONTENT)).nonzero()[0]
    own, before, after = tokens.around(places)
    is_number = has(own, NUMBER)
    # A capital tells nothing at the start of a sentence, or in a heading that capitalises every word.
    in_running_text = np.bincount(tokens.segment, has(tokens.traits, CONTENT, without=CAPITAL)) > 0
    is_marked = ~has_any(own, NOMINAL | PREPOSITION) & ~has(before, PUNCTUATION)
    is_marked &= in_running_text.take(tokens.segment.take(places))
    ends_name = has(before, PLAIN_NOUN) & (is_number | is_marked)
    opens_name = is_number & has(after, TROUBLE)
    opens_name |= is_marked & ~has(own, DETERMINER) & has(after, CONTENT | CAPITAL)

    candidates = np.concatenate([places[ends_name] - 1, places[opens_name]])
    keys = tokens.term.take(candidates) << 32 | tokens.term.take(candidates + 1)
    _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
    wanted = [
        (tokens.term.item(at), tokens.term.item(at + 1))
        for at in candidates[firsts[counts > 1]].tolist()
        if not tokens.traits[at] & FILLER or words[tokens.word[at]].lower() in numbered
    ]
    frequency = np.bincount(tokens.term)
    for terms, starts in _occurrences(tokens, wanted):
        first, second = tokens.traits[starts[0] : starts[0] + 2].tolist()
        is_usual = (first | second) & NUMBER or len(starts) >= NAME_SHARE * frequency[terms[not first & CONTENT]]
        if is_usual and len(set(tokens.row[starts].tolist())) >= FEWEST_DOCUMENTS:
            yield starts


def _occurrences(tokens: Tokens, wanted: list[tuple[int, int]]) -> Iterator[tuple[tuple[int, int], Ints]]:
    """The wanted pairs of terms that occur, each with the tokens at which it starts."""
    if not wanted:
        return
    firsts, seconds = np.array(wanted).T
    term_count = max(tokens.term.max(initial=0), firsts.max(), seconds.max()) + 1
    may_open, may_close = np.bincount(firsts, minlength=term_count) > 0, np.bincount(seconds, minlength=term_count) > 0
    is_unbroken = tokens.segment[:-1] == tokens.segment[1:]
    starts = (may_open.take(tokens.term[:-1]) & may_close.take(tokens.term[1:]) & is_unbroken).nonzero()[0]
    found: dict[tuple[int, int], list[int]] = {pair: [] for pair in wanted}
    opening, closing = tokens.term[starts].tolist(), tokens.term[starts + 1].tolist()
    for start, pair in zip(starts.tolist(), zip(opening, closing, strict=True), strict=True):
        if pair in found:
            found[pair].append(start)
    yield from ((pair, np.array(own)) for pair, own in found.items() if own)
