"""The analysed documents, as every algorithm, labeler and measure sees them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from es_topiclabel.analysis.boilerplate import find_boilerplate
from es_topiclabel.analysis.ngrams import find_runs
from es_topiclabel.analysis.phrases import Phrases
from es_topiclabel.analysis.reader import Reader
from es_topiclabel.analysis.tokens import Tokens, Vocabulary
from es_topiclabel.analysis.traits import CONTENT, IGNORED
from es_topiclabel.base.arrays import (
    Floats,
    Ints,
    Mask,
    Sparse,
    count_pairs,
    entry_rows,
    read_only,
    run_starts,
    sparse,
    tally,
)
from es_topiclabel.base.lazy import lazy
from es_topiclabel.sources.records import Record

LEAD_WORDS = 20
"""At this place in a field, a word's prominence has fallen halfway to that of a late one."""
LATE_PROMINENCE = 0.2
STOP_WORD_PROMINENCE = 0.7
"""In a short text they tell "when do I get paid" from "how much do I get paid"."""
SUBLINEAR = 0.6
"""The power to which the sum of a word's mentions is raised."""
ROW_LENGTH = 2
"""That of four words. In a longer text, each word says less."""


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """Read-only arrays, each computed on first use. A document is a *row*; rows are sorted by content."""

    texts: tuple[str, ...]
    """Each row's text without markup, its fields on separate lines."""
    languages: tuple[str, ...]
    """Each row's language code."""
    language: str
    """The commonest of them."""
    fields: tuple[str, ...]
    tokens: Tokens
    boosts: tuple[float, ...]
    """One for each field."""
    vocabulary: Vocabulary
    reader: Reader
    _records: Sequence[Record]
    query_stems: frozenset[str]
    _vectorise: Callable[["Corpus"], Floats | None]
    _learns_from_list: bool

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def words(self) -> tuple[str, ...]:
        """The distinct spellings that `tokens.word` points to."""
        return self.vocabulary.words

    @property
    def stems(self) -> tuple[str, ...]:
        """The stem of each term."""
        return self.vocabulary.stems

    @lazy
    def is_content(self) -> Mask:
        """For each term, whether it carries meaning: no stop word, number or banned word."""
        is_content = np.zeros(len(self.stems), dtype=bool)
        is_content[self.tokens.term] = self.tokens.traits & CONTENT
        return read_only(is_content)

    @lazy
    def term_counts(self) -> Sparse:
        """Rows × terms: how often each content word occurs."""
        return sparse(*self.term_pairs, (len(self), len(self.stems)))

    @lazy
    def term_pairs(self) -> tuple[Ints, Ints, Floats]:
        kept = (self.tokens.traits & CONTENT > 0).nonzero()[0]
        return count_pairs(self.tokens.row.take(kept), self.tokens.term.take(kept))

    @lazy
    def has_text(self) -> Mask:
        """For each row, whether it has a content word."""
        return read_only(np.bincount(self.tokens.row, self.tokens.traits & CONTENT, len(self)) > 0)

    @lazy
    def originals(self) -> Ints:
        """For each row, the first row with the same text: itself, unless it is a copy."""
        firsts: dict[str, int] = {}
        return read_only(np.fromiter(map(firsts.setdefault, self.texts, range(len(self))), int, len(self)))

    @lazy
    def is_boilerplate(self) -> Mask:
        """For each token, whether it is repeated text."""
        if not self._learns_from_list:
            return np.zeros(len(self.tokens), dtype=bool)
        return find_boilerplate(self.tokens, self.originals == np.arange(len(self)))

    @lazy
    def token_weights(self) -> Floats:
        """Each token's field boost, with the weakest field at 1; 0 for boilerplate and for all but content words."""
        return read_only(self._token_boosts * ((self.tokens.traits & CONTENT > 0) & ~self.is_boilerplate))

    @lazy
    def token_prominence(self) -> Floats:
        """How much each token says of its document: most in a title or a lead. Stop words count a little."""
        tokens, places = self.tokens, np.arange(len(self.tokens))
        field_starts = np.maximum.accumulate(places * (run_starts(tokens.row) | run_starts(tokens.field)))
        by_place = LATE_PROMINENCE + (1 - LATE_PROMINENCE) * LEAD_WORDS / (LEAD_WORDS + places - field_starts)
        is_amid_boilerplate = np.bincount(tokens.segment, self.is_boilerplate)[tokens.segment] > 0
        is_stop_word = (tokens.traits & (CONTENT | IGNORED) == 0) & ~is_amid_boilerplate
        weights = self.token_weights + STOP_WORD_PROMINENCE * self._token_boosts * is_stop_word
        prominence: Floats = (weights * by_place).astype(np.float32)
        return read_only(prominence)

    @lazy
    def term_prominence(self) -> Sparse:
        """Rows × terms: the sublinear sum of the prominence of each content word."""
        kept = self.token_weights.nonzero()[0]
        rows, terms, sums = count_pairs(self.tokens.row[kept], self.tokens.term[kept], self.token_prominence[kept])
        return sparse(rows, terms, sums**SUBLINEAR, (len(self), len(self.stems)))

    @lazy
    def term_weights(self) -> Sparse:
        """`term_prominence`, with the rows of all but the shortest documents scaled to one length."""
        return self.scaled(self.term_prominence)

    def scaled(self, prominence: Sparse) -> Sparse:
        """Rows × any words, scaled as in `term_weights`."""
        terms, rows = self.term_prominence, entry_rows(prominence)
        lengths = np.sqrt(np.bincount(entry_rows(terms), terms.data**2, len(self)))
        return sparse(
            rows, prominence.indices, prominence.data / (lengths / ROW_LENGTH).clip(1)[rows], prominence.shape
        )

    @lazy
    def _token_boosts(self) -> Floats:
        boosts = np.array(self.boosts or [1], dtype=np.float32)
        relative: Floats = (boosts / boosts.min())[self.tokens.field]
        return relative

    @lazy
    def _weighted_pairs(self) -> tuple[Ints, Ints, Floats]:
        kept = (self.token_weights > 0).nonzero()[0]
        boosts = self.token_weights[kept] if len(set(self.boosts)) > 1 else None
        return count_pairs(self.tokens.row[kept], self.tokens.term[kept], boosts)

    @lazy
    def idf(self) -> Floats:
        """Each term's inverse document frequency, from 1 up."""
        frequency = np.bincount(self._weighted_pairs[1], minlength=len(self.stems))
        return read_only(1 + np.log((1 + len(self)) / (1 + frequency), dtype=np.float32))

    @lazy
    def tfidf(self) -> Sparse:
        """Rows × terms: sublinear, boosted term frequency times inverse document frequency, in rows of length 1."""
        rows, terms, counts = self._weighted_pairs
        weights = (1 + np.log(counts)) * self.idf.take(terms)
        lengths = np.sqrt(np.bincount(rows, weights * weights))
        return sparse(rows, terms, weights / lengths[rows], (len(self), len(self.stems)))

    @lazy
    def vectors(self) -> Floats | None:
        """A unit vector for each row (zeros where it has none), from the embedder or `vector_field`; or `None`."""
        vectors = self._vectorise(self)
        return None if vectors is None else read_only(vectors)

    @lazy
    def phrases(self) -> Phrases:
        return Phrases(self.tokens, self.vocabulary, len(self))

    @lazy
    def may_label(self) -> Mask:
        """For each phrase, whether it may be a label: it is not banned, and is more than the query or boilerplate.

        A phrase that the text mostly denies may not, since it would state the opposite.
        """
        is_news = self.is_content.copy()
        known = self.vocabulary.term_of_stem
        is_news[[known[stem] for stem in self.query_stems if stem in known]] = False
        allowed = self.phrases.mostly_has(is_news.take(self.tokens.term) & (self.token_weights > 0))
        allowed &= ~self.phrases.is_denied
        if self.reader.bans.patterns:
            places = allowed.nonzero()[0]
            allowed[places] = [not self.reader.bans.match(text) for text in self.phrases.texts(places)]
        return read_only(allowed)

    def allows(self, label: str) -> bool:
        """`may_label` for any text."""
        return not (self.query_stems.issuperset(self.stems_of(label)) or self.reader.bans.match(label))

    def stems_of(self, text: str) -> tuple[str, ...]:
        """The stems of a short text's content words."""
        return self.reader.read(text).stems

    def containing(self, texts: Sequence[str]) -> Sparse:
        """Texts × rows: how often each short text occurs in each row, in any word form."""
        return tally(*self.occurrences(texts), (len(texts), len(self)))

    def occurrences(self, texts: Sequence[str]) -> tuple[Ints, Ints]:
        """For each occurrence, which text it is of and its row."""
        which, starts = find_runs(self.tokens, [self.reader.read(text).terms for text in texts])
        return which, self.tokens.row[starts]

    def are_noun_phrases(self, texts: Sequence[str]) -> list[bool]:
        """The verdict of the chosen spaCy pipeline, or of the cheap rule. Ask for finalists only."""
        return self.reader.are_noun_phrases(texts)

    def values(self, path: str) -> list[list[Any]]:
        """For each row, the values of any field of its document."""
        return [record.values(path) for record in self._records]

    def subset(self, rows: Ints, query: Iterable[str] = ()) -> Self:
        """The corpus of some rows, given in rising order. Terms keep their numbers; phrases are found anew.

        The words of `query` join those that must not be a label alone.
        """
        new_rows = np.full(len(self), -1)
        new_rows[rows] = np.arange(len(rows))
        places = rows.tolist()
        return replace(
            self,
            texts=tuple(self.texts[row] for row in places),
            languages=tuple(self.languages[row] for row in places),
            tokens=self.tokens.renumbered(new_rows),
            _records=[self._records[row] for row in places],
            query_stems=self.query_stems.union(*map(self.stems_of, query)),
            _vectorise=lambda _: None if self.vectors is None else self.vectors[rows],
        )
