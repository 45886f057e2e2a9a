"""A corpus's vectors: stored in the documents, or made by the embedder."""

import struct
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.base.arrays import Floats, unit_rows
from es_topiclabel.contract.methods import Embedder, Request
from es_topiclabel.pipeline.guards import blaming
from es_topiclabel.sources.fields import resolve_field
from es_topiclabel.sources.records import Record


def corpus_vectors(
    records: Sequence[Record], request: Request, known: dict[str, Floats], corpus: Corpus
) -> Floats | None:
    """`known` spares a slow model the texts that the request has embedded already."""
    if field := request.options.vector_field:
        paths = resolve_field(records, field, request.warn)
        return _stored_vectors(corpus, paths[0] if paths else field, request)
    if (embedder := request.embedder) is None:
        return None
    if len(corpus) and type(embedder).embed_corpus is Embedder.embed_corpus:
        if new := [text for text in dict.fromkeys(corpus.texts) if text not in known]:
            known.update(zip(new, embed_texts(embedder, new), strict=True))
        return np.array([known[text] for text in corpus.texts])
    with blaming(embedder):
        vectors = embedder.embed_corpus(corpus)
        return None if vectors is None else _checked(vectors, len(corpus))


def embed_texts(embedder: Embedder, texts: Sequence[str]) -> Floats:
    with blaming(embedder):
        return _checked(embedder.embed(texts), len(texts))


def _checked(vectors: Any, count: int) -> Floats:
    matrix = np.asarray(vectors, dtype=np.float32)
    if matrix.ndim != 2 or len(matrix) != count or not np.isfinite(matrix.sum()):
        raise ValueError(f"expected {count} rows of finite numbers, not an array of shape {matrix.shape}")
    return unit_rows(matrix)


def _stored_vectors(corpus: Corpus, field: str, request: Request) -> Floats | None:
    stored = corpus.values(field)
    widths = Counter(len(values) for values in stored if values and not isinstance(values[0], str))
    matrix = np.zeros((len(stored), max(widths, key=widths.__getitem__, default=0)), np.float32)
    # This turns Python's floats into an array almost three times as fast as NumPy does.
    pack = struct.Struct(f"{matrix.shape[1]}f").pack
    for row, values in enumerate(stored):
        with suppress(struct.error, OverflowError):
            matrix[row] = np.frombuffer(pack(*values), np.float32)
    with np.errstate(over="ignore", invalid="ignore"):
        squares = np.vecdot(matrix, matrix)
    usable = np.isfinite(squares) & (squares > 0)
    if not usable.any():
        request.warn(f"No document has a vector in {field!r}; the words alone were used.", "missing_vectors")
        return None
    if not usable.all():
        lacking = f"{np.count_nonzero(~usable):,} of {len(corpus):,} documents"
        request.warn(f"{lacking} lack a usable vector in {field!r}.", "missing_vectors")
        matrix[~usable] = 0
    return unit_rows(matrix)
