"""A corpus's vectors: stored in the documents, or made by the embedder."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.arrays import Floats, unit_rows
from es_topiclabel.contract.methods import Embedder
from es_topiclabel.contract.request import Request
from es_topiclabel.pipeline.guards import blaming
from es_topiclabel.sources.fields import resolve_field
from es_topiclabel.sources.records import Record


def corpus_vectors(records: Sequence[Record], request: Request, corpus: Corpus) -> Floats | None:
    if field := request.options.vector_field:
        paths = resolve_field(records, field, request.warn)
        return _stored_vectors(corpus, paths[0] if paths else field, request)
    if (embedder := request.embedder) is None:
        return None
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
    stored = [_as_vector(values) for values in corpus.values(field)]
    widths = Counter(len(vector) for vector in stored if len(vector))
    if not widths:
        request.warn(f"No document has a vector in {field!r}; the words alone were used.", "missing_vectors")
        return None
    width, count = widths.most_common(1)[0]
    if count < len(corpus):
        lacking = f"{len(corpus) - count:,} of {len(corpus):,} documents"
        request.warn(f"{lacking} lack a usable vector in {field!r}.", "missing_vectors")
    return unit_rows(np.array([vector if len(vector) == width else np.zeros(width) for vector in stored], np.float32))


def _as_vector(values: list[Any]) -> Floats:
    vector = np.array(values)
    return vector if vector.dtype.kind in "iuf" and (np.abs(vector) < 1e15).all() else np.zeros(0)
