"""Static word vectors: meaning at the price of a table look-up."""

from collections.abc import Sequence
from functools import cache
from importlib.metadata import distribution
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from es_topiclabel.plugin import Corpus, Embedder, Floats, Ints, unit_rows

SEPARATOR, WORD_START = "|", "▁"


class StaticEmbedder(Embedder):
    """WordLlama's 256-dimensional word-piece vectors, summed. They ship in a package: nothing is downloaded."""

    name = "static"

    def embed(self, texts: Sequence[str]) -> Floats:
        pieces, bounds = _pieces([text.replace(SEPARATOR, " ") for text in texts])
        return _sum_pieces(pieces, np.ones(len(pieces), dtype=np.float32), bounds)

    def embed_corpus(self, corpus: Corpus) -> Floats:
        return static_vectors(corpus).documents


class StaticVectors:
    """The vectors of a corpus's documents and phrases, from the pieces of each term's commonest spelling."""

    def __init__(self, corpus: Corpus) -> None:
        tfidf = corpus.tfidf
        used = np.bincount(tfidf.indices).nonzero()[0]
        self._pieces, bounds = _pieces(_spellings(corpus, used))
        self._starts, self._counts = np.zeros((2, tfidf.shape[1]), dtype=np.intp)
        self._starts[used], self._counts[used] = bounds[:-1], bounds[1:] - bounds[:-1]
        # A vector's length already says how telling a word is, so the IDF is taken out again.
        self.documents = self.of_term_lists(tfidf.indices, tfidf.data / corpus.rarity.take(tfidf.indices), tfidf.indptr)
        if len(set(corpus.languages)) > 1:
            self.documents = _without_languages(self.documents, np.array(corpus.languages))

    def of_term_lists(self, terms: Ints, weights: Floats, bounds: Ints) -> Floats:
        """A unit vector for each stretch of `terms` between two bounds."""
        counts = self._counts.take(terms)
        ends = np.append(0, counts.cumsum())
        pieces = self._pieces[(self._starts.take(terms) - ends[:-1]).repeat(counts) + np.arange(ends[-1])]
        return unit_rows(_sum_pieces(pieces, weights.repeat(counts), ends[bounds]))


_of_live_corpora: WeakKeyDictionary[Corpus, StaticVectors] = WeakKeyDictionary()


def static_vectors(corpus: Corpus) -> StaticVectors:
    if corpus not in _of_live_corpora:
        _of_live_corpora[corpus] = StaticVectors(corpus)
    return _of_live_corpora[corpus]


def _spellings(corpus: Corpus, terms: Ints) -> list[str]:
    tokens, word_count = corpus.tokens, len(corpus.words)
    commonest = np.zeros(len(corpus.stems), dtype=np.int64)
    np.maximum.at(commonest, tokens.term, np.bincount(tokens.word)[tokens.word] * word_count + tokens.word)
    return list(map(corpus.words.__getitem__, (commonest[terms] % word_count).tolist()))


def _without_languages(vectors: Floats, languages: NDArray[np.str_]) -> Floats:
    """A language is no topic, so each is moved to the common centre."""
    moved, centre = vectors.copy(), vectors.mean(axis=0)
    for language in np.unique(languages):
        moved[languages == language] += centre - vectors[languages == language].mean(axis=0)
    return unit_rows(moved * vectors.any(axis=1, keepdims=True))


def _pieces(texts: Sequence[str]) -> tuple[Ints, Ints]:
    """The pieces of all texts, and their bounds. One string goes through the tokenizer faster than a batch."""
    tokenizer, _, separator = _model()
    joined = f" {SEPARATOR} ".join([*texts, ""]).rstrip().replace("’", "'")
    pieces = np.from_dlpack(tokenizer.encode(joined, add_special_tokens=False).ids_dlpack)
    is_end = pieces == separator
    return pieces[~is_end].astype(np.int32), np.append(0, is_end.nonzero()[0] - np.arange(len(texts)))


def _sum_pieces(pieces: Ints, weights: Floats, bounds: Ints) -> Floats:
    table = _model()[1]
    sums: Floats = csr_array((weights, pieces, bounds.astype(np.int32)), shape=(len(bounds) - 1, len(table))) @ table
    return sums


@cache
def _model() -> tuple[Any, Floats, int]:
    """The files are read in place, as importing wordllama reconfigures the application's logging."""
    from safetensors.numpy import load_file
    from tokenizers import Tokenizer, piece_normalizers, pre_tokenizers

    package = distribution("wordllama")
    tokenizer = Tokenizer.from_file(str(package.locate_file("wordllama/tokenizers/l2_supercat_tokenizer_config.json")))
    # Word by word, the pieces are the same and come in half the time. Longest match would be faster still, but it
    # reads "Wine" as "Win" and "pastry" as "past".
    tokenizer.normalizer = None
    tokenizer.piece_normalizer = piece_normalizers.Metaspace(WORD_START, whitespace_match="any_unicode")
    tokenizer.pre_tokenizer = pre_tokenizers.Split(WORD_START, "merged_with_next")
    compiled = tokenizer.compile()
    weights = load_file(str(package.locate_file("wordllama/weights/l2_supercat_256.safetensors")))
    [separator] = compiled.encode(SEPARATOR, add_special_tokens=False).ids
    return compiled, weights["embedding.weight"].astype(np.float32), separator
