"""Names for the words that are none alone: "lost" is completed by what the whole list is about, to "lost parcel"."""

from collections import Counter, defaultdict
from functools import cache

from es_topiclabel.analysis.languages import word_table
from es_topiclabel.analysis.splitting import join
from es_topiclabel.analysis.tokens import Tokens
from es_topiclabel.analysis.traits import (
    BASE_VERB,
    CONTENT,
    DETERMINER,
    NEGATION,
    NOMINAL,
    NOUN,
    OPENS,
    PARTICIPLE,
    PREPOSITION,
    TROUBLE,
    has,
    has_any,
)
from es_topiclabel.base.arrays import Mask

REACH = 3
"""As in "add to my list"."""


def completions(tokens: Tokens, words: tuple[str, ...], is_shared: Mask, is_wanted: Mask) -> dict[int, str]:
    """For each wanted term that stands by a shared noun somewhere, their commonest phrase, without its determiner."""
    terms, traits, segments = tokens.term, tokens.traits, tokens.segment
    is_head = is_shared[terms] & has(traits, CONTENT | NOUN) & ~has(tokens.traits_after, CONTENT | NOUN)
    is_dependent = is_wanted[terms] & has(traits, CONTENT | OPENS) & ~has(tokens.traits_before, NEGATION)
    spellings: defaultdict[int, Counter[str]] = defaultdict(Counter)

    def count(term: int, places: list[int], votes: float) -> None:
        spellings[term][join(words[tokens.word[at]] for at in places)] += votes  # type: ignore[assignment]

    for distance in range(1, REACH + 1):
        is_unbroken = segments[:-distance] == segments[distance:]
        for first in (is_dependent[:-distance] & is_head[distance:] & is_unbroken).nonzero()[0].tolist():
            between = range(first + 1, first + distance)
            may_govern = traits[first] & (BASE_VERB | PARTICIPLE if between else BASE_VERB | NOMINAL)
            if may_govern and all(traits[at] & (DETERMINER | PREPOSITION) for at in between):
                kept = [at for at in between if not traits[at] & DETERMINER]
                count(terms.item(first), [first, *kept, first + distance], 1 / (1 + len(kept)))
    is_outcome = is_dependent & has_any(traits, PARTICIPLE | TROUBLE)
    for first in (is_head[:-1] & is_outcome[1:] & (segments[:-1] == segments[1:])).nonzero()[0].tolist():
        count(terms.item(first + 1), [first, first + 1], 0.5)
    # A verb that no shared noun stands by is named by its own: "encolheu" by "encolhimento".
    for at in is_outcome.nonzero()[0].tolist():
        if noun := _nouns_of_verbs().get(words[tokens.word[at]].lower()):
            spellings[terms.item(at)][noun] = 0
    return {term: own.most_common(1)[0][0] for term, own in spellings.items()}


@cache
def _nouns_of_verbs() -> dict[str, str]:
    tables = word_table("verb_nouns").values()
    return {verb: noun for table in tables for noun, verbs in table.items() for verb in verbs.split()}
