"""A name that denies something, as "not waterproof" does, is untrue of the documents that affirm it."""

from collections.abc import Sequence

import numpy as np

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.analysis.traits import CONTENT, NEGATION, TROUBLE, has_any
from es_topiclabel.base.arrays import Mask


def contradictions(corpus: Corpus, names: Sequence[str]) -> Mask:
    """Names × rows: the row has the word that the name denies, but never beside a negation or a report of a fault."""
    found, tokens = np.zeros((len(names), len(corpus)), dtype=bool), corpus.tokens
    for own, name in zip(found, names, strict=True):
        if (term := _denied_term(corpus, name)) is not None:
            places = (tokens.term == term).nonzero()[0]
            is_denied = np.isin(tokens.segment[places], tokens.segment[has_any(tokens.traits, NEGATION | TROUBLE)])
            own[tokens.row[places]] = True
            own[tokens.row[places[is_denied]]] = False
    return found


def _denied_term(corpus: Corpus, name: str) -> int | None:
    """The first content word after a negation."""
    reading, is_negated = corpus.reader.read(name), False
    for term, traits in zip(reading.terms, reading.traits, strict=True):
        if is_negated and traits & CONTENT:
            return term
        is_negated |= bool(traits & NEGATION)
    return None
