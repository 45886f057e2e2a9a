"""Static word vectors: meaning at the price of a table look-up."""

from collections.abc import Sequence
from functools import cache
from importlib.metadata import distribution
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from es_topiclabel.plugin import Corpus, Embedder, Floats
from es_topiclabel_semantic.terms import Terms

SEPARATOR = "|"


class StaticEmbedder(Embedder):
    """WordLlama's 256-dimensional word-piece vectors, summed. They ship in a package: nothing is downloaded."""

    name = "static"

    def embed(self, texts: Sequence[str]) -> Floats:
        return sum_pieces([text.replace(SEPARATOR, " ").strip() or "." for text in texts])

    def embed_corpus(self, corpus: Corpus) -> Floats:
        return document_vectors(corpus, sum_pieces(Terms(corpus).spellings))


def document_vectors(corpus: Corpus, term_vectors: Floats) -> Floats:
    """The sum of each document's terms. A vector's length already says how telling a word is, so IDF is undone."""
    tfidf = corpus.tfidf
    rarity = 1 + np.log((1 + len(corpus)) / (1 + np.bincount(tfidf.indices, minlength=tfidf.shape[1])))
    vectors: Floats = tfidf @ (term_vectors / rarity[:, None].astype(np.float32))
    return vectors


def sum_pieces(texts: Sequence[str]) -> Floats:
    """All texts go through the tokenizer as one string, which halves its time."""
    tokenizer, table, separator = _model()
    joined = "".join([f"{text} {SEPARATOR} " for text in texts]).rstrip()
    pieces = np.from_dlpack(tokenizer.encode(joined, add_special_tokens=False).ids_dlpack)
    is_end = pieces == separator
    bounds = np.append(0, is_end.nonzero()[0] - np.arange(len(texts)))
    counts = csr_array((np.ones(bounds[-1], np.float32), pieces[~is_end], bounds), shape=(len(texts), len(table)))
    vectors: Floats = counts @ table
    return vectors


@cache
def _model() -> tuple[Any, Floats, int]:
    """The files are read in place, as importing wordllama reconfigures the application's logging."""
    from safetensors.numpy import load_file
    from tokenizers import Tokenizer

    package = distribution("wordllama")
    path = package.locate_file("wordllama/tokenizers/l2_supercat_tokenizer_config.json")
    tokenizer = Tokenizer.from_file(str(path)).compile()
    weights = load_file(str(package.locate_file("wordllama/weights/l2_supercat_256.safetensors")))
    [separator] = tokenizer.encode(SEPARATOR, add_special_tokens=False).ids
    return tokenizer, weights["embedding.weight"].astype(np.float32), separator
