"""Text that many documents repeat and that is about none of them."""

import numpy as np

from es_topiclabel.analysis.passages import FEWEST_CARRIERS, Segments
from es_topiclabel.analysis.tokens import Tokens
from es_topiclabel.analysis.traits import CAPITAL, CITES, CONTENT, DASH, DETERMINER, PREPOSITION, has
from es_topiclabel.base.arrays import Mask

SITE_SHARE = 0.6
"""A site's name ends a field in this share of the documents."""
SOURCE_SHARE = 0.15
"""The name that is cited most is the publisher's if this share of its occurrences are citations or boilerplate."""
ARTICLE_WORDS, LONGEST_DATELINE, DATELINE_SHARE = 60, 3, 0.25
FEWEST_OTHER_WORDS = 3
"""A document keeps its repeated text if it would have fewer words than this without it."""


def find_boilerplate(tokens: Tokens, is_original: Mask) -> Mask:
    """Which tokens are boilerplate."""
    is_content = has(tokens.traits, CONTENT)
    if not is_content.any():
        return is_content
    found = _site_name(tokens, len(is_original))
    places = (is_content & ~found).nonzero()[0]
    if len(places):
        segments = Segments(tokens, places, is_original)
        found[places] = segments.are_boilerplate().repeat(segments.lengths)
    found |= _publisher(tokens, found) | _datelines(tokens, len(is_original))
    if found.any():
        found &= (np.bincount(tokens.row, is_content & ~found) >= FEWEST_OTHER_WORDS).take(tokens.row)
    return found


def _site_name(tokens: Tokens, row_count: int) -> Mask:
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
        lasts = lasts[has(tokens.traits_before.take(lasts), CONTENT)] - 1
    return np.zeros_like(found)


def _datelines(tokens: Tokens, row_count: int) -> Mask:
    """The place that stands before a dash in an article: "Vienna – "."""
    lengths = np.bincount(tokens.segment)
    is_dateline = (np.bincount(tokens.segment, has(tokens.traits, DASH | CAPITAL)) > 0) & (lengths <= LONGEST_DATELINE)
    found: Mask = is_dateline[tokens.segment] & (np.bincount(tokens.row) >= ARTICLE_WORDS)[tokens.row]
    return found & (len(np.unique(tokens.row[found])) >= max(DATELINE_SHARE * row_count, FEWEST_CARRIERS))


def _publisher(tokens: Tokens, is_boilerplate: Mask) -> Mask:
    """The publisher's own name, which the documents cite ("told the Gazette") and have in their boilerplate."""
    places = has(tokens.traits_before, CITES).nonzero()[0]
    if len(places) < FEWEST_CARRIERS:
        return np.zeros_like(is_boilerplate)
    places = places + (has(tokens.traits.take(places), DETERMINER) & (places + 1 < len(tokens)))
    places = places[has(tokens.traits.take(places), CONTENT | CAPITAL)]
    cited = np.bincount(tokens.term.take(places), minlength=1)
    is_name: Mask = tokens.term == cited.argmax()
    in_frames = cited.max() + np.count_nonzero(is_name & is_boilerplate)
    is_source = cited.max() >= FEWEST_CARRIERS and in_frames >= SOURCE_SHARE * np.count_nonzero(is_name)
    return is_name if is_source else np.zeros_like(is_name)
