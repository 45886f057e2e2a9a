"""Passages that recur word for word in otherwise unlike documents: slogans, headings and footers."""

import numpy as np

from es_topiclabel.analysis.tokens import Tokens
from es_topiclabel.analysis.traits import CAPITAL, COLON, COMMA, DASH, TROUBLE, has
from es_topiclabel.base.arrays import Array, Floats, Ints, Mask, count_pairs, ranges, run_starts

FEWEST_CARRIERS = 3
"""A passage's carriers are the documents that have it. Copies of a document count once."""
CONFINEMENT = 0.6
"""A topic's words turn up in many sentences. A slogan's words have at least this share of their occurrences in it."""
LONG_PASSAGE = 5
"""From this many content words on, a passage does not recur by chance, and half the confinement is enough."""
LONGEST_MESSAGE = 7
"""In content words. A longer passage that speaks of an error is a disclaimer."""
SHORTEST_PROSE = 3
"""A field with no other segment of this many content words is a list of tags."""
LISTING_CAPITALS = 5
LEAD_WORDS = 60
"""Documents are compared by their first content words, which bounds the memory that long ones take."""
ECHO_SHARE = 0.8
ALIKE = 0.08
ALIKE_LIFT = 3
"""Carriers are alike if their mean cosine similarity is `ALIKE`, and this many times that of the whole list."""


class Segments:
    """The stretches between punctuation marks, by their content words. Arrays have one entry a segment."""

    def __init__(self, tokens: Tokens, places: Ints, is_original: Mask) -> None:
        self._tokens, self._places, self._row_count = tokens, places, len(is_original)
        self._terms = tokens.term.take(places)
        self._frequency = np.bincount(self._terms).take(self._terms)
        self._firsts = self._with_brands_apart(run_starts(tokens.segment.take(places))).nonzero()[0]
        self.lengths = np.append(self._firsts[1:], len(places)) - self._firsts
        self._starts = places.take(self._firsts)
        self._rows, self._fields = tokens.row.take(self._starts), tokens.field.take(self._starts)
        self._is_original = is_original.take(self._rows)
        self._opens_field = run_starts(self._rows) | run_starts(self._fields)
        self._ends_field = _next(self._opens_field, True)
        self._fingerprints = np.add.reduceat(_scrambled(self._terms), self._firsts)

    def are_boilerplate(self) -> Mask:
        passages = _numbered(self._fingerprints)
        is_repeated: Mask = self._recur(passages) & ~(self._opens_field & self._ends_field)
        if not is_repeated.any():
            return is_repeated
        segments = self._tokens.segment
        marks = self._tokens.traits.take(segments.searchsorted(segments.take(self._starts), "right") - 1)
        is_heading = is_repeated & has(marks, COLON)
        is_repeated &= ~self._are_list_items(is_repeated, marks) | is_heading

        word_traits = np.bitwise_or.reduceat(self._tokens.traits.take(self._places), self._firsts)
        is_message = has(word_traits, TROUBLE) & (self.lengths <= LONGEST_MESSAGE)
        needed = np.where(self.lengths >= LONG_PASSAGE, CONFINEMENT / 2, CONFINEMENT)
        suspects = is_repeated & ~is_message & (self._confinement(is_repeated) >= needed)

        # Two headings make a form. What follows a title's dash is the site's name, even if it writes about one thing.
        found: Mask = is_heading & ~is_message & (np.bincount(self._rows, is_heading) > 1).take(self._rows)
        is_last = self._ends_field | _next(suspects & self._ends_field, False)
        found |= suspects & is_last & _previous(has(marks, DASH), False) & ~self._opens_field
        if (suspects & ~found).any():
            found[suspects] |= ~self._are_topical(suspects, passages)
        if found.any():
            # A footer varies from page to page, but its words give the variants away.
            found |= (self._confinement(found) >= CONFINEMENT) & (self.lengths > 1) & ~is_message
        return found

    def _with_brands_apart(self, opens_segment: Mask) -> Mask:
        """A long title in capitals is a shop's listing. Its first word, often the seller, is a segment of its own."""
        firsts = opens_segment.nonzero()[0]
        capitals = np.add.reduceat(has(self._tokens.traits.take(self._places), CAPITAL), firsts, dtype=int)
        terms = self._terms.take(firsts)
        listings = np.bincount(terms, capitals >= LISTING_CAPITALS).take(terms)
        mostly_opens = 2 * np.bincount(terms, capitals > 1).take(terms) > self._frequency.take(firsts)
        is_brand = (listings > FEWEST_CARRIERS) & mostly_opens & (capitals > 1)
        opens_segment[firsts[is_brand] + 1] = True
        return opens_segment

    def _recur(self, passages: Ints) -> Mask:
        """Whether each segment's passage has enough carriers."""
        distinct, _, _ = count_pairs(passages[self._is_original], self._rows[self._is_original])
        return np.bincount(distinct, minlength=len(passages)).take(passages) >= FEWEST_CARRIERS

    def _are_list_items(self, is_repeated: Mask, marks: Ints) -> Mask:
        """Tags, and short segments between commas unless a neighbour recurs with them."""
        is_prose = np.bincount(self._fields, (self.lengths >= SHORTEST_PROSE) & ~is_repeated) > 0
        is_tag = ~is_prose.take(self._fields) & (self.lengths < SHORTEST_PROSE) & ~_previous(has(marks, DASH), False)
        before_comma = has(marks, COMMA)
        after_comma = _previous(before_comma, False) & ~self._opens_field & ~self._ends_field
        is_item = (before_comma | after_comma) & (self.lengths < LONG_PASSAGE)
        may_pair = is_repeated & _next(is_repeated, False) & ~self._ends_field
        if may_pair.any():
            opens_pair = may_pair & self._recur(_numbered(self._fingerprints + _next(self._fingerprints, 0)))
            is_item &= ~opens_pair & ~_previous(opens_pair, False)
        are_items: Mask = is_tag | is_item
        return are_items

    def _confinement(self, marked: Mask) -> Floats:
        """The share of a word's occurrences that lie in marked segments, averaged over each segment's words."""
        shares = np.bincount(self._terms, marked.repeat(self.lengths)).take(self._terms) / self._frequency
        confinement: Floats = np.add.reduceat(shares, self._firsts) / self.lengths
        return confinement

    def _are_topical(self, suspects: Mask, passages: Ints) -> Mask:
        """For each suspect, whether the rest of its carriers' text is about the same thing."""
        is_suspect, rows = suspects.repeat(self.lengths), self._rows.repeat(self.lengths)
        is_other = ~is_suspect & self._is_original.repeat(self.lengths)
        is_other[LEAD_WORDS:] &= rows[LEAD_WORDS:] != rows[:-LEAD_WORDS]
        other_rows, other_terms, _ = count_pairs(rows[is_other], self._terms[is_other])
        if not len(other_rows):
            return suspects[suspects]

        # Nearly every carrier has one of the passage's words elsewhere too, as in its title.
        elsewhere, own = other_rows << 32 | other_terms, rows[is_suspect] << 32 | self._terms[is_suspect]
        is_echoed = elsewhere.take(elsewhere.searchsorted(own), mode="clip") == own
        owners = passages.repeat(self.lengths)[is_suspect]
        echoed, _, echoes = count_pairs(owners[is_echoed], self._terms[is_suspect][is_echoed])
        is_topical = self._have_alike_carriers(passages[suspects], self._rows[suspects], other_rows, other_terms)
        is_topical[echoed[echoes >= ECHO_SHARE * np.bincount(passages, self._is_original).take(echoed)]] = True
        return is_topical.take(passages[suspects])

    def _have_alike_carriers(self, passages: Ints, carriers: Ints, rows: Ints, terms: Ints) -> Mask:
        """For each passage, whether its carriers are similar by the given pairs of rows and terms."""
        idf = np.log(1 + self._row_count / np.bincount(terms).take(terms))
        weights = idf / np.sqrt(np.bincount(rows, idf * idf)).take(rows)
        bounds = rows.searchsorted(np.arange(self._row_count + 1))

        # The squared length of a sum of unit vectors is their number plus the similarities of all ordered pairs.
        def mean_similarity(squared_lengths: Floats, counts: Floats) -> Floats:
            return (squared_lengths - counts) / np.maximum(counts * (counts - 1), 1)

        passages, carriers, _ = count_pairs(passages, carriers)
        sizes = np.diff(bounds).take(carriers)
        entries = ranges(bounds.take(carriers), sizes)
        owners, _, sums = count_pairs(passages.repeat(sizes), terms.take(entries), weights.take(entries))
        counts = np.bincount(passages, sizes > 0).astype(float)
        among_carriers = mean_similarity(np.bincount(owners, sums * sums, len(counts)).astype(float), counts)
        among_all = mean_similarity(np.square(np.bincount(terms, weights)).sum(), np.diff(bounds).astype(bool).sum())
        return among_carriers >= np.maximum(ALIKE, ALIKE_LIFT * among_all)


def _numbered(keys: Ints) -> Ints:
    return np.unique(keys, return_inverse=True)[1]


def _next(values: Array, last: int) -> Array:
    shifted: Array = np.empty_like(values)
    shifted[:-1], shifted[-1] = values[1:], last
    return shifted


def _previous(values: Array, first: int) -> Array:
    shifted: Array = np.empty_like(values)
    shifted[0], shifted[1:] = first, values[:-1]
    return shifted


def _scrambled(terms: Ints) -> Ints:
    """Numbers whose sum tells one set of terms from another."""
    mixed = (terms + 1).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    scrambled: Ints = mixed * (mixed >> np.uint64(29))
    return scrambled
