"""Static word vectors: meaning at the price of a table look-up."""

from collections.abc import Sequence
from functools import cache
from importlib.metadata import distribution
from itertools import chain
from typing import Any

import numpy as np

from es_topiclabel.plugin import Corpus, Embedder, Floats, Ints, Sparse, tally


class StaticEmbedder(Embedder):
    """WordLlama's 256-dimensional word-piece vectors, summed. They ship in a package: nothing is downloaded."""

    name = "static"

    def embed(self, texts: Sequence[str]) -> Floats:
        vectors: Floats = _piece_counts(texts) @ _model()[1]
        return vectors

    def embed_corpus(self, corpus: Corpus) -> Floats:
        kept = corpus.token_weights > 0
        tokens = corpus.tokens
        words = tally(tokens.row[kept], tokens.word[kept], (len(corpus), len(corpus.words)), corpus.token_weights[kept])
        vectors: Floats = (words @ _piece_counts([word.lower() for word in corpus.words])) @ _model()[1]
        return vectors


def _piece_counts(texts: Sequence[str]) -> Sparse:
    tokenizer, table = _model()
    pieces = [encoding.ids for encoding in tokenizer.encode_batch(list(texts), add_special_tokens=False)]
    owners: Ints = np.arange(len(pieces)).repeat(np.fromiter(map(len, pieces), int))
    return tally(owners, np.fromiter(chain.from_iterable(pieces), int), (len(texts), len(table)))


@cache
def _model() -> tuple[Any, Floats]:
    """The files are read in place, as importing wordllama reconfigures the application's logging."""
    from safetensors.numpy import load_file
    from tokenizers import Tokenizer

    package = distribution("wordllama")
    tokenizer = Tokenizer.from_file(str(package.locate_file("wordllama/tokenizers/l2_supercat_tokenizer_config.json")))
    weights = load_file(str(package.locate_file("wordllama/weights/l2_supercat_256.safetensors")))
    return tokenizer.compile(), weights["embedding.weight"].astype(np.float32)
