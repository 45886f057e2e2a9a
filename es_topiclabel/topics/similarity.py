"""How similar a document is to a kept topic. Nothing here looks at the other documents."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array

from es_topiclabel import limits
from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.analysis.dictionary import Dictionary
from es_topiclabel.analysis.traits import PUNCTUATION
from es_topiclabel.arrays import Floats, Ints, Sparse, unit_rows
from es_topiclabel.contract.methods import Embedder
from es_topiclabel.contract.request import Request
from es_topiclabel.options import Options
from es_topiclabel.topic_set import Topic

WORD_SHARE = 0.35
"""Of the similarity; the rest is the cosine with the centre."""
PROBE = "A small boat, a violin and two cups of coffee."


def own_vectors(corpus: Corpus, request: Request) -> Floats | None:
    """A vector for each row. An embedder's own `embed_corpus` may learn from the whole list, so it is passed over."""
    embedder = request.embedder
    if embedder and len(corpus) and type(embedder).embed_corpus is not Embedder.embed_corpus:
        return request.embed(corpus.texts)
    return corpus.vectors if len(corpus) else None


def seen_from(origin: Floats, vectors: Floats) -> Floats:
    """In double precision, so that the size of a batch cannot change a result by its rounding."""
    return unit_rows((vectors.astype(np.float64) - origin) * vectors.any(axis=1, keepdims=True))


def similarity(word_sums: Floats, cosines: Floats | None) -> Floats:
    by_words = np.tanh(word_sums)
    return by_words if cosines is None else WORD_SHARE * by_words + (1 - WORD_SHARE) * cosines


def word_matches(corpus: Corpus, topics: Sequence[Topic], options: Options) -> tuple[Sparse, Sparse]:
    """Rows × words: which words a row has, in any form. And words × topics: their weights."""
    term_of_stem, term_count = corpus.vocabulary.term_of_stem, len(corpus.stems)
    stems_of = _stemmer(corpus.language, options.synonyms)
    phrases: dict[str, int] = {}
    weights: list[float] = []
    columns, words, owners = [], [], []
    for owner, topic in enumerate(topics):
        for forms, weight in topic.weighted_forms():
            for form in forms:
                stems = stems_of(form)
                if stems and all(stem in term_of_stem for stem in stems):
                    is_phrase = len(stems) > 1
                    columns.append(
                        term_count + phrases.setdefault(form, len(phrases)) if is_phrase else term_of_stem[stems[0]]
                    )
                    words.append(len(weights))
            owners.append(owner)
            weights.append(weight)

    rows, found = corpus.tokens.row, corpus.tokens.term
    if phrases:
        which, phrase_rows = corpus.occurrences(list(phrases))
        rows, found = np.append(rows, phrase_rows), np.append(found, term_count + which)
    width = term_count + len(phrases)
    has = _ones(rows, found, (len(corpus), width)) @ _ones(columns, words, (width, len(weights)))
    has.data[:] = 1
    return has, csr_array((weights, (np.arange(len(weights)), owners)), shape=(len(weights), len(topics)), dtype=float)


def _ones(rows: Ints | list[int], columns: Ints | list[int], shape: tuple[int, int]) -> Sparse:
    return csr_array((np.ones(len(rows)), (rows, columns)), shape=shape)


@lru_cache(maxsize=4)
def _stemmer(language: str, synonyms: tuple[str, ...]) -> Callable[[str], tuple[str, ...]]:
    """It remembers, as a large set has more words than a batch of documents."""
    dictionary = Dictionary(language, Options(synonyms=synonyms), ())

    @lru_cache(maxsize=limits.MAX_TOPIC_SET_WORDS)
    def stems_of(form: str) -> tuple[str, ...]:
        return tuple(stem for stem, traits in dictionary.look_up(dictionary.split(form)) if not traits & PUNCTUATION)

    return stems_of
