"""Slogans, headings, footers and site names: text that recurs word for word in otherwise unlike documents."""

import numpy as np

from es_topiclabel.analysis.tokens import Tokens
from es_topiclabel.analysis.traits import CAPITAL, CITES, COLON, COMMA, CONTENT, DETERMINER, PREPOSITION, TROUBLE, has
from es_topiclabel.arrays import Floats, Ints, Mask, count_pairs, numbered, ranges, run_starts

FEWEST_CARRIERS = 3
CONFINEMENT = 0.6
"""A topic's words turn up in many sentences. A slogan's words have at least this share of their occurrences in it."""
LONG_PASSAGE = 5
"""From this many content words on, a passage does not recur by chance, and half the confinement is enough."""
LONGEST_MESSAGE = 7
"""In content words. A longer passage that speaks of an error is a disclaimer."""
ALIKE = 0.08
ALIKE_LIFT = 3
"""Carriers are alike if their mean cosine similarity is `ALIKE`, and this many times that of the whole list."""
ECHO_SHARE = 0.8
LIST_ITEM_WORDS = 3
"""A field whose segments are shorter than this on average is a list of tags."""
SITE_SHARE = 0.6
"""A site's name ends a field in this share of the documents."""
SOURCE_SHARE = 0.15
"""The name that is cited most is the publisher's if this share of its occurrences are citations or boilerplate."""
FEWEST_OTHER_WORDS = 3
"""A document keeps its repeated text if it would have fewer words than this without it."""


def find_boilerplate(tokens: Tokens, is_original: Mask) -> Mask:
    """Which tokens are boilerplate. Copies of a document count once."""
    is_content = tokens.traits & CONTENT > 0
    if not is_content.any():
        return is_content
    found = _site_names(tokens, len(is_original))
    segments = _Segments(tokens, (is_content & ~found).nonzero()[0], is_original)
    found[segments.places] = segments.boilerplate().repeat(segments.lengths)
    found |= _sources(tokens, found)
    if found.any():
        found &= (np.bincount(tokens.row, is_content & ~found) >= FEWEST_OTHER_WORDS).take(tokens.row)
    return found


class _Segments:
    """The stretches between punctuation marks, by their content words. Arrays have one entry a segment."""

    def __init__(self, tokens: Tokens, places: Ints, is_original: Mask) -> None:
        self._tokens, self.places, self._row_count = tokens, places, len(is_original)
        self._terms = tokens.term.take(places)
        self._firsts = run_starts(tokens.segment.take(places)).nonzero()[0]
        self.lengths = np.diff(self._firsts, append=len(places))
        self._starts = places.take(self._firsts)
        self._rows = tokens.row.take(self._starts)
        self._is_original = is_original.take(self._rows)

    def boilerplate(self) -> Mask:
        tokens, fields = self._tokens, self._tokens.field.take(self._starts)
        opens_field = run_starts(self._rows) | run_starts(fields)
        ends_field = np.append(opens_field[1:], True)
        fingerprints = np.add.reduceat(_scrambled(self._terms), self._firsts)
        passages = numbered(fingerprints >> 24)
        is_repeated = (self._carriers(passages) >= FEWEST_CARRIERS) & ~(opens_field & ends_field)
        if not is_repeated.any():
            return is_repeated

        marks = tokens.traits.take(tokens.segment.searchsorted(tokens.segment.take(self._starts), "right") - 1)
        is_heading = is_repeated & (marks & COLON > 0)
        is_form = (np.bincount(self._rows, is_heading) > 1).take(self._rows)

        # What stands between commas, or in a field of tags, counts only beside a neighbour that recurs with it.
        is_item = marks & COMMA > 0
        is_item[1:] |= is_item[:-1] & ~opens_field[1:] & ~ends_field[1:]
        with_next = numbered((fingerprints + np.roll(fingerprints, -1)) >> 24)
        is_paired = (self._carriers(with_next) >= FEWEST_CARRIERS) & ~ends_field
        is_repeated &= ~is_item | is_paired | np.roll(is_paired, 1) | (self.lengths >= LONG_PASSAGE)
        longest = np.zeros(fields.max() + 1, dtype=int)
        np.maximum.at(longest, fields, np.where(is_repeated, 0, self.lengths))
        is_repeated &= (longest >= LIST_ITEM_WORDS).take(fields) | (self.lengths >= LIST_ITEM_WORDS) | is_heading

        needed = np.where(self.lengths >= LONG_PASSAGE, CONFINEMENT / 2, CONFINEMENT)
        is_message = np.bitwise_or.reduceat(tokens.traits.take(self.places), self._firsts) & TROUBLE > 0
        is_message &= self.lengths <= LONGEST_MESSAGE
        suspects = is_repeated & ~is_message & (self._confinement(is_repeated) >= needed)
        if suspects.any():
            suspects[suspects] = ~self._are_topical(suspects, passages)
        found: Mask = suspects | (is_heading & is_form & ~is_message)
        if found.any():
            # A footer varies: "Follow us in Leeds on Facebook". Its words give the variants away.
            found |= (self._confinement(found) >= CONFINEMENT) & (self.lengths > 1)
        return found

    def _carriers(self, passages: Ints) -> Ints:
        """In how many documents each segment's passage occurs."""
        distinct, _, _ = count_pairs(passages[self._is_original], self._rows[self._is_original])
        return np.bincount(distinct, minlength=len(passages)).take(passages)

    def _confinement(self, marked: Mask) -> Floats:
        """The share of a word's occurrences that lie in marked segments, averaged over each segment's words."""
        shares = np.bincount(self._terms, marked.repeat(self.lengths)) / np.maximum(np.bincount(self._terms), 1)
        confinement: Floats = np.add.reduceat(shares.take(self._terms), self._firsts) / self.lengths
        return confinement

    def _are_topical(self, suspects: Mask, passages: Ints) -> Mask:
        """For each suspect, whether the rest of its carriers' text is about the same thing."""
        is_suspect, rows = suspects.repeat(self.lengths), self._rows.repeat(self.lengths)
        is_other = ~is_suspect & self._is_original.repeat(self.lengths)
        other_rows, other_terms, _ = count_pairs(rows[is_other], self._terms[is_other])
        if not len(other_rows):
            return suspects[suspects]

        # Nearly every carrier has one of the passage's words elsewhere too, as in its title.
        elsewhere, own = other_rows << 32 | other_terms, rows[is_suspect] << 32 | self._terms[is_suspect]
        is_echoed = elsewhere.take(elsewhere.searchsorted(own), mode="clip") == own
        owners = passages.repeat(self.lengths)[is_suspect]
        echoed, _, echoes = count_pairs(owners[is_echoed], self._terms[is_suspect][is_echoed])
        is_topical = self._have_alike_carriers(passages[suspects], self._rows[suspects], other_rows, other_terms)
        is_topical[echoed[echoes >= ECHO_SHARE * np.bincount(passages).take(echoed)]] = True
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
        counts = np.bincount(passages, sizes > 0)
        among_carriers = mean_similarity(np.bincount(owners, sums * sums, len(counts)), counts)
        among_all = mean_similarity(np.square(np.bincount(terms, weights)).sum(), np.diff(bounds).astype(bool).sum())
        return among_carriers >= np.maximum(ALIKE, ALIKE_LIFT * among_all)


def _site_names(tokens: Tokens, row_count: int) -> Mask:
    """The name in which most documents end a field, if it stands hardly anywhere else: "Tote bags at Acme"."""
    lasts = np.append(((tokens.row[1:] != tokens.row[:-1]) | (tokens.field[1:] != tokens.field[:-1])).nonzero()[0], -1)
    frequency = np.bincount(tokens.term)
    found = np.zeros(len(tokens), dtype=bool)
    while len(lasts := lasts[has(tokens.traits.take(lasts), CONTENT | CAPITAL)]):
        counts = np.bincount(tokens.term.take(lasts))
        term = counts.argmax()
        if counts[term] < max(SITE_SHARE * row_count, 0.8 * frequency[term], FEWEST_CARRIERS):
            break
        lasts = lasts[tokens.term.take(lasts) == term]
        found[lasts] = True
        if 2 * np.count_nonzero(tokens.traits_before.take(lasts) & PREPOSITION) > len(lasts):
            return found
        lasts = lasts[tokens.traits_before.take(lasts) & CONTENT > 0] - 1
    return np.zeros_like(found)


def _sources(tokens: Tokens, is_boilerplate: Mask) -> Mask:
    """The publisher's own name, which the documents cite ("told the Gazette") and have in their boilerplate."""
    places = (tokens.traits_before & CITES > 0).nonzero()[0]
    places = places + ((tokens.traits.take(places) & DETERMINER > 0) & (places + 1 < len(tokens)))
    places = places[has(tokens.traits.take(places), CONTENT | CAPITAL)]
    if len(places) < FEWEST_CARRIERS:
        return is_boilerplate
    cited = np.bincount(tokens.term.take(places))
    is_name: Mask = tokens.term == cited.argmax()
    in_frames = cited.max() + np.count_nonzero(is_name & is_boilerplate)
    is_source = cited.max() >= FEWEST_CARRIERS and in_frames >= SOURCE_SHARE * np.count_nonzero(is_name)
    return is_name & is_source


def _scrambled(terms: Ints) -> Ints:
    """Numbers whose sum tells one set of terms from another."""
    mixed = (terms + 1).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    scrambled: Ints = mixed * (mixed >> np.uint64(29))
    return scrambled
