"""Two words that this list uses as one name."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from es_topiclabel.analysis.dictionary import Dictionary
from es_topiclabel.analysis.languages import language
from es_topiclabel.analysis.ngrams import find_runs
from es_topiclabel.analysis.tokens import Tokens, Vocabulary
from es_topiclabel.analysis.traits import (
    CAPITAL,
    CLOSES,
    CONTENT,
    DEPENDENT,
    DETERMINER,
    FILLER,
    MARKS,
    NOMINAL,
    NOUN,
    NUMBER,
    OPENS,
    PLAIN_NOUN,
    PREPOSITION,
    TROUBLE,
    has,
    has_any,
)
from es_topiclabel.analysis.words import Entry
from es_topiclabel.base.arrays import Ints

FEWEST_DOCUMENTS = 3
NAME_SHARE = 0.25
"""A stop word is part of a name only if it goes with this share of the other word's occurrences."""
MOST_OPEN_SPELLINGS = 5
"""For each closed one. A rare "credit-card" must not take the word "card" from a list full of "credit card"."""
_SUFFIX = CONTENT | CLOSES | NOMINAL | NOUN | DEPENDENT
_PREFIX = CONTENT | OPENS | NOMINAL

Pair = tuple[str, str]
Terms = tuple[int, int]
Compound = tuple[Pair, Entry, list[int]]
"""The stems of its two parts, the entry of the whole, and the tokens at which it is written as two words."""


@dataclass(frozen=True)
class Pairs:
    """Both are keyed by the stems of the two words."""

    compounds: dict[Pair, Entry] = field(default_factory=dict)
    """Two words are one where the list also has them with a hyphen, as "check in" and "check-in"."""
    names: set[Pair] = field(default_factory=set)
    """A number or stop word carries meaning beside the word that it belongs to: "error 404", "Doctor Who"."""

    def apply(self, words: Sequence[str], entries: Sequence[Entry]) -> Iterator[tuple[str, str, int]]:
        """The words of a short text with their stems and traits, read as the documents were."""
        if len(words) == 1:
            yield words[0], *entries[0]
            return
        stems = ["", *[stem for stem, _ in entries], ""]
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
    pairs = Pairs()
    if compounds := _open_compounds(tokens, vocabulary, dictionary):
        pairs.compounds.update((pair, whole) for pair, whole, _ in compounds)
        tokens, vocabulary = _with_compounds(tokens, vocabulary, compounds)
    if names := _names(tokens, vocabulary.words, language(dictionary.language).numbered):
        stems, term_of_stem = vocabulary.stems, dict(vocabulary.term_of_stem)
        term, traits = tokens.term.copy(), tokens.traits.copy()
        for (first, second), starts in names.items():
            pairs.names.add((stems[first], stems[second]))
            for offset, (stem, new_traits) in enumerate([(stems[first], _PREFIX), (stems[second], _SUFFIX)]):
                if stem.startswith(" "):
                    places = np.array(starts) + offset
                    term[places] = term_of_stem.setdefault(stem.lstrip(), len(term_of_stem))
                    traits[places] = traits[places] & (CAPITAL | MARKS) | new_traits
        tokens, vocabulary = replace(tokens, term=term, traits=traits), replace(vocabulary, term_of_stem=term_of_stem)
    return tokens, vocabulary, pairs


def _open_compounds(tokens: Tokens, vocabulary: Vocabulary, dictionary: Dictionary) -> list[Compound]:
    """Each hyphenated word that the list also writes as two."""
    known, written = vocabulary.term_of_stem, set(vocabulary.words)
    spellings = []
    for word in [word for word in vocabulary.words if "-" in word or "_" in word]:
        parts = word.replace("_", "-").split("-")
        if len(parts) == 2 and all(
            part in written or part.lower() in written or part.title() in written for part in parts
        ):
            spellings += [word, *parts]
    entries = dictionary.look_up(spellings)
    wanted = {
        (known[first], known[second]): ((first, second), whole)
        for whole, (first, _), (second, _) in zip(entries[::3], entries[1::3], entries[2::3], strict=True)
        if first in known and second in known and whole[0] in known and whole[1] & CONTENT
    }
    frequency, compounds = np.bincount(tokens.term, minlength=len(known)), []
    for terms, starts in _occurrences(tokens, wanted).items():
        pair, whole = wanted[terms]
        closed_count = frequency.item(known[whole[0]])
        if FEWEST_DOCUMENTS - closed_count <= len(starts) <= MOST_OPEN_SPELLINGS * closed_count:
            compounds.append((pair, whole, starts))
    return compounds


def _with_compounds(tokens: Tokens, vocabulary: Vocabulary, compounds: list[Compound]) -> tuple[Tokens, Vocabulary]:
    """The first token of each occurrence becomes the whole compound, and the second goes."""
    term, word, traits = tokens.term.copy(), tokens.word.copy(), tokens.traits.copy()
    words, is_kept = vocabulary.words, np.ones(len(tokens), dtype=bool)
    new_words: dict[str, int] = {}
    for _, (stem, compound_traits), starts in compounds:
        for at in starts:
            if is_kept[at] and is_kept[at + 1] and term[at + 1] == tokens.term[at + 1]:
                spelling = f"{words[word[at]]} {words[word[at + 1]]}"
                word[at] = new_words.setdefault(spelling, len(words) + len(new_words))
                term[at] = vocabulary.term_of_stem[stem]
                traits[at] = compound_traits & ~CAPITAL | traits.item(at) & CAPITAL | traits.item(at + 1) & MARKS
                is_kept[at + 1] = False
    arrays = term, word, tokens.row, tokens.field, tokens.segment, traits
    return Tokens(*(array[is_kept] for array in arrays)), replace(vocabulary, words=(*words, *new_words))


def _names(tokens: Tokens, words: Sequence[str], numbered: frozenset[str]) -> dict[Terms, list[int]]:
    """Each name with a number or a stop word, and the tokens at which it starts."""
    places = (has_any(tokens.traits, NUMBER | CAPITAL) & ~has(tokens.traits, CONTENT)).nonzero()[0]
    own, before, after = tokens.around(places)
    is_number = has(own, NUMBER)
    is_marked = tokens.is_marked.take(places) & ~has_any(own, NOMINAL | PREPOSITION)
    ends_name = has(before, PLAIN_NOUN) & (is_number | is_marked)
    opens_name = is_number & has(after, TROUBLE)
    opens_name |= is_marked & ~has(own, DETERMINER) & has(after, CONTENT | CAPITAL)
    opens_name |= is_marked & has(after, CAPITAL, without=CONTENT | NOMINAL | PREPOSITION)

    candidates = _by_terms(tokens, np.concatenate([places[ends_name] - 1, places[opens_name]]))
    wanted = [
        terms
        for terms, (at, *others) in candidates.items()
        if others and (not tokens.traits.item(at) & FILLER or words[tokens.word[at]].lower() in numbered)
    ]
    frequency, names = np.bincount(tokens.term), {}
    for terms, starts in _occurrences(tokens, wanted).items():
        first, second = tokens.traits.item(starts[0]), tokens.traits.item(starts[0] + 1)
        content_counts = [frequency[term] for term, own in zip(terms, (first, second), strict=True) if own & CONTENT]
        is_usual = (first | second) & NUMBER or len(starts) >= NAME_SHARE * sum(content_counts)
        if is_usual and len(set(map(tokens.row.item, starts))) >= FEWEST_DOCUMENTS:
            names[terms] = starts
    return names


def _occurrences(tokens: Tokens, wanted: Collection[Terms]) -> dict[Terms, list[int]]:
    """The wanted pairs of terms that occur, each with the tokens at which it starts."""
    pairs, found = list(wanted), defaultdict(list)
    for which, start in zip(*map(np.ndarray.tolist, find_runs(tokens, pairs)), strict=True) if pairs else ():
        found[which].append(start)
    return {pairs[which]: found[which] for which in sorted(found)}


def _by_terms(tokens: Tokens, starts: Ints) -> dict[Terms, list[int]]:
    """Some tokens, grouped by their term and the next."""
    groups = defaultdict(list)
    pairs = zip(tokens.term.take(starts).tolist(), tokens.term.take(starts + 1).tolist(), strict=True)
    for terms, start in zip(pairs, starts.tolist(), strict=True):
        groups[terms].append(start)
    return groups
