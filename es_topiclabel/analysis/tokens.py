"""All the words of a request, in order, as parallel arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Self

import numpy as np

from es_topiclabel.analysis.dictionary import Dictionary
from es_topiclabel.analysis.traits import CAPITAL, CONTENT, MARKS, PUNCTUATION, has
from es_topiclabel.analysis.words import Entry
from es_topiclabel.base.arrays import Ints, Mask, freeze, numbered, read_only
from es_topiclabel.base.lazy import lazy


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
    """The bits that `traits.py` defines."""

    def __post_init__(self) -> None:
        freeze(self)

    def __len__(self) -> int:
        return len(self.term)

    @property
    def is_capitalised(self) -> Mask:
        """Whether a content word has a capital letter."""
        return has(self.traits, CONTENT | CAPITAL)

    @lazy
    def traits_before(self) -> Ints:
        """The traits of the word before each, or `PUNCTUATION` at the start of a segment."""
        before = np.full_like(self.traits, PUNCTUATION)
        np.copyto(before[1:], self.traits[:-1], where=self.segment[1:] == self.segment[:-1])
        return read_only(before)

    @lazy
    def traits_after(self) -> Ints:
        """The traits of the word after each, or `PUNCTUATION` at the end of a segment."""
        after = np.full_like(self.traits, PUNCTUATION)
        np.copyto(after[:-1], self.traits[1:], where=self.segment[1:] == self.segment[:-1])
        return read_only(after)

    @lazy
    def is_marked(self) -> Mask:
        """Whether a word's capital suggests a name: it opens no sentence, and is in no heading full of capitals."""
        in_running_text = np.bincount(self.segment, has(self.traits, CONTENT, without=CAPITAL)) > 0
        is_inner = has(self.traits, CAPITAL) & ~has(self.traits_before, PUNCTUATION)
        return read_only(is_inner & in_running_text.take(self.segment))

    def around(self, places: Ints) -> tuple[Ints, Ints, Ints]:
        """The traits of some tokens, of the words before them, and of the words after them."""
        return self.traits.take(places), self.traits_before.take(places), self.traits_after.take(places)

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

    @lazy
    def stems(self) -> tuple[str, ...]:
        return tuple(self.term_of_stem)


def tokenise(
    columns: Sequence[Sequence[str]], languages: Sequence[str], dictionaries: Mapping[str, Dictionary]
) -> tuple[Tokens, Vocabulary]:
    """Split each language's text in one call, and look up each distinct word once. `columns` has one list a field."""
    field_count = max(len(columns), 1)
    words: list[str] = []
    entries: list[Entry] = []
    word_ids, rows, fields = [], [], []
    for code, dictionary in dictionaries.items():
        own_rows = [row for row, language in enumerate(languages) if language == code]
        ids, distinct = dictionary.number_fields([column[row] for row in own_rows for column in columns])
        # The mark that ends a field came first, so its number is 0.
        fields_before = (ids[1:] == 0).cumsum()
        rows_before = fields_before // field_count
        word_ids.append(ids[1:] + len(words))
        rows.append(np.array(own_rows, dtype=np.intp).take(rows_before))
        fields.append(fields_before - rows_before * field_count)
        words += distinct
        dictionary.learn_accents(distinct)
        entries += dictionary.look_up(distinct)

    term_of_word, term_of_stem = numbered(map(itemgetter(0), entries))
    word = np.concatenate(word_ids)
    traits = np.fromiter(map(itemgetter(1), entries), np.int32, len(entries)).take(word)
    kept = (traits & PUNCTUATION == 0).nonzero()[0]
    traits[:-1] |= traits[1:] & MARKS
    marks_before = kept - np.arange(len(kept))
    word, row, field = word.take(kept), np.concatenate(rows).take(kept), np.concatenate(fields).take(kept)
    tokens = Tokens(term_of_word.take(word), word, row, field, marks_before, traits.take(kept))
    return tokens, Vocabulary(tuple(words), term_of_stem)
