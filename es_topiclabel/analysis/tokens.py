"""All the words of a request, in order, as parallel arrays."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, compress, count
from operator import itemgetter
from typing import Self

import numpy as np

from es_topiclabel.analysis.dictionary import Dictionary
from es_topiclabel.analysis.splitting import FIELD_END
from es_topiclabel.analysis.words import CAPITAL, PUNCTUATION, Entry
from es_topiclabel.arrays import Ints, Mask, freeze


@dataclass(frozen=True)
class Tokens:
    """One entry for each word in the text. Punctuation is gone; `segment` changes where it stood."""

    term: Ints
    """The word's stem, as a column of the term matrices."""
    word: Ints
    """Its spelling, as a place in `Corpus.words`."""
    row: Ints
    field: Ints
    """A place in `Corpus.fields`."""
    segment: Ints
    """Tokens with the same number stand in one unbroken stretch; no phrase leaves it."""
    traits: Ints
    """The bits that `words.py` defines."""

    def __post_init__(self) -> None:
        freeze(self)

    def __len__(self) -> int:
        return len(self.term)

    @property
    def is_capitalised(self) -> Mask:
        """Whether a content word has a capital letter."""
        return self.traits & CAPITAL > 0

    def renumbered(self, new_rows: Ints) -> Self:
        """Without the rows whose new number is -1."""
        kept = (new_rows[self.row] >= 0).nonzero()[0]
        rows = new_rows[self.row[kept]]
        return type(self)(
            self.term[kept], self.word[kept], rows, self.field[kept], self.segment[kept], self.traits[kept]
        )


@dataclass(frozen=True)
class Vocabulary:
    words: tuple[str, ...]
    term_of_stem: Mapping[str, int]


def tokenise(
    columns: Sequence[Sequence[str]], languages: Sequence[str], dictionaries: Mapping[str, Dictionary]
) -> tuple[Tokens, Vocabulary]:
    """Split each language's text in one call, and look up each distinct word once. `columns` has one list a field."""
    field_count = max(len(columns), 1)
    words: list[str] = []
    entries: list[Entry] = []
    word_ids, rows, fields = [], [], []
    for code, dictionary in dictionaries.items():
        is_own = list(map(code.__eq__, languages))
        tokens = dictionary.split_fields(chain.from_iterable(compress(zip(*columns, strict=True), is_own)))
        field_end = len(words)
        numbers = defaultdict(count(field_end + 1).__next__, {FIELD_END: field_end})
        ids = np.fromiter(map(numbers.__getitem__, tokens), np.intp)
        words += numbers
        entries += dictionary.look_up(numbers)
        cells = (ids == field_end).cumsum()
        places = cells // field_count
        word_ids.append(ids)
        rows.append(np.flatnonzero(is_own).take(places))
        fields.append(cells - places * field_count)

    terms: defaultdict[str, int] = defaultdict(count().__next__)
    word_terms = np.fromiter(map(terms.__getitem__, map(itemgetter(0), entries)), np.intp, len(entries))
    terms.default_factory = None
    word = np.concatenate(word_ids)
    traits = np.frombuffer(bytes(map(itemgetter(1), entries)), np.uint8)[word]
    kept = (traits != PUNCTUATION).nonzero()[0]
    # A word's segment is the number of marks before it.
    word, segment = word[kept], kept - np.arange(len(kept))
    row, field = np.concatenate(rows)[kept], np.concatenate(fields)[kept]
    return Tokens(word_terms[word], word, row, field, segment, traits[kept]), Vocabulary(tuple(words), terms)
