"""How similar a document is to a kept topic. Nothing here looks at the other documents."""

import numpy as np

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.base.arrays import Floats, unit_rows
from es_topiclabel.contract.methods import Embedder, Request

WORD_SHARE = 0.35
"""Of the similarity; the rest is the cosine with the centre."""
ORIGIN_SHARE = 0.8
"""How much of the mean is taken from each vector. With all of it, a set's only topic would have no centre."""
PROBE = "A small boat, a violin and two cups of coffee."


def own_vectors(corpus: Corpus, request: Request) -> Floats | None:
    """A vector for each row. An embedder's own `embed_corpus` may learn from the whole list, so it is passed over."""
    embedder = request.embedder
    if embedder and len(corpus) and works_by_words(embedder):
        return request.embed(corpus.texts)
    return corpus.vectors if len(corpus) else None


def works_by_words(embedder: Embedder) -> bool:
    """An embedder that reads a corpus in its own way builds on the words, and is quick at single ones."""
    return type(embedder).embed_corpus is not Embedder.embed_corpus


def seen_from(origin: Floats, vectors: Floats) -> Floats:
    """In double precision, so that the size of a batch cannot change a result by its rounding."""
    return unit_rows((vectors.astype(np.float64) - origin) * vectors.any(axis=1, keepdims=True))


def similarity(word_sums: Floats, cosines: Floats | None) -> Floats:
    by_words = np.tanh(word_sums)
    return by_words if cosines is None else WORD_SHARE * by_words + (1 - WORD_SHARE) * cosines
